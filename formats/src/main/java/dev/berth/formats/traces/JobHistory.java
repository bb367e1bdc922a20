package dev.berth.formats.traces;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.tree.Node;
import dev.berth.formats.tree.Trees;
import dev.berth.placement.request.Request;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Berth's own history, as {@code berth jobs --json} and the API give it. */
final class JobHistory {
    private static final Pattern START = Pattern.compile("\\s*+\\{\\s*+\"jobs\"\\s*+:");

    private JobHistory() {}

    static boolean recognises(String text) {
        return START.matcher(text).lookingAt();
    }

    static void read(Source source, Function<String, Request> requests, Omissions omissions) {
        var _ =
                Trees.read(
                        source.text(),
                        source.name(),
                        "jobs",
                        job -> omissions.read(job.line(), () -> job(job, requests, omissions)));
    }

    private static Optional<Arrival> job(
            Node job, Function<String, Request> requests, Omissions omissions) {
        Map<String, Node> fields = new HashMap<>();
        job.entries().forEach(entry -> fields.put(entry.key(), entry));
        Function<String, Optional<String>> optional =
                key -> Optional.ofNullable(fields.get(key)).filter(Node::isScalar).map(Node::text);
        Function<String, String> required =
                key ->
                        optional.apply(key)
                                .orElseThrow(
                                        () ->
                                                new BadInputException(
                                                        key
                                                                + " is missing; use berth jobs"
                                                                + " --all --json"));
        Instant submitted = Cells.time(required.apply("submitted"), ZoneOffset.UTC);
        Optional<Instant> started =
                optional.apply("started").map(text -> Cells.time(text, ZoneOffset.UTC));
        if (started.isEmpty()) {
            return omissions.leaveOut(job.line(), SacctJobs.NEVER_STARTED);
        }
        Optional<Duration> whole =
                optional.apply("ended")
                        .map(
                                text ->
                                        Duration.between(
                                                started.get(), Cells.time(text, ZoneOffset.UTC)))
                        .filter(length -> !length.isNegative());
        Arrival arrival =
                new Arrival(
                        required.apply("id"),
                        optional.apply("user").orElse(""),
                        Optional.of(submitted),
                        Optional.of(
                                whole.orElseGet(
                                        () -> Cells.seconds(required.apply("elapsed_seconds")))),
                        optional.apply("time_limit_seconds")
                                .map(Cells::seconds)
                                .filter(Duration::isPositive),
                        requests.apply(required.apply("flags")));
        if (whole.isEmpty()) {
            omissions.change(job.line(), SacctJobs.UNFINISHED);
        }
        if (fields.containsKey("lease")) {
            omissions.change(job.line(), "ran in a lease, and is replayed outside one");
        }
        return Optional.of(arrival);
    }
}
