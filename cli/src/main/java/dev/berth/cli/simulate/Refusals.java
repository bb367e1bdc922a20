package dev.berth.cli.simulate;

import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Durations;
import dev.berth.formats.traces.Arrival;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Reply;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The jobs that the scheduler would not take, gathered by what they asked for. */
final class Refusals {
    /** An explanation costs many searches, so only the commonest requests get one. */
    private static final int MAX_EXPLAINED = 5;

    private static final int MAX_KINDS = 1000;

    /** So many jobs with these flags, of which {@code first} names the earliest. */
    record Group(int jobs, String first, String flags, String why) {}

    private record Kind(int jobs, Arrival first, Reply reply) {}

    private final Allocator allocator;
    private final Map<Object, Kind> kinds = new LinkedHashMap<>();

    Refusals(Allocator allocator) {
        this.allocator = allocator;
    }

    void add(Arrival arrival, Reply reply) {
        Object key = reply instanceof Reply.Refused ? reply : arrival.request().shape();
        if (kinds.size() < MAX_KINDS || kinds.containsKey(key)) {
            kinds.merge(
                    key,
                    new Kind(1, arrival, reply),
                    (kind, _) -> new Kind(kind.jobs() + 1, kind.first(), kind.reply()));
        }
    }

    List<Group> explained() {
        return kinds.values().stream()
                .sorted(Comparator.comparingInt(kind -> -kind.jobs()))
                .limit(MAX_EXPLAINED)
                .map(
                        kind ->
                                new Group(
                                        kind.jobs(),
                                        kind.first().id(),
                                        flags(kind.first()),
                                        why(kind.reply())))
                .toList();
    }

    private String why(Reply reply) {
        return switch (reply) {
            case Reply.Refused refused -> refused.detail();
            case Reply.Unplaceable refusal -> new AnswerText(allocator.assess(refusal)).line();
            default -> throw new IllegalStateException("a submission was answered with " + reply);
        };
    }

    /** The job as a line for {@code berth place --jobs}, which would skip an empty one. */
    static String flags(Arrival arrival) {
        String request = RequestFlags.print(arrival.request());
        return (request.isEmpty() ? "--ntasks=1" : request)
                + arrival.limit().map(limit -> " --time=" + Durations.print(limit)).orElse("");
    }
}
