package dev.berth.formats.traces;

import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.Words;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Texts;
import dev.berth.placement.request.Request;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Slurm's accounting, or Berth's, as {@code sacct} prints it with any columns in any order. */
final class SacctJobs {
    static final String COMMAND =
            "sacct -aXP -S now-30days -o"
                + " JobID,User,Partition,Submit,Eligible,Start,End,Elapsed,Timelimit,ReqTRES,AllocTRES";
    static final String NEVER_STARTED = "never started, so its length is unknown";
    static final String UNFINISHED = "still running, and replayed for its time so far";

    private static final Set<String> UNSET = Set.of("", "unknown", "none", "n/a");
    private static final Set<String> NO_LIMIT = Set.of("partition_limit", "partition+", "invalid");

    private final Sheet sheet;
    private final Traces.Target target;
    private final ZoneId zone;
    private final Function<String, Request> requests;
    private final Omissions omissions;
    private final Set<List<Object>> seen = new HashSet<>();

    SacctJobs(
            Sheet sheet,
            Traces.Target target,
            ZoneId zone,
            Function<String, Request> requests,
            Omissions omissions) {
        this.sheet = sheet;
        this.target = target;
        this.zone = zone;
        this.requests = requests;
        this.omissions = omissions;
    }

    static boolean recognises(Sheet sheet) {
        return sheet.hasAny("JobID", "JobIDRaw", "AllocTRES", "ReqTRES", "Submit");
    }

    void read(String name) {
        List<String> lacking = new ArrayList<>();
        if (!sheet.hasAny("JobID", "JobIDRaw")) {
            lacking.add("JobID");
        }
        if (!sheet.hasAny("Submit", "Eligible")) {
            lacking.add("Submit");
        }
        if (!sheet.hasAny("Elapsed", "ElapsedRaw")
                && !(sheet.hasAny("Start") && sheet.hasAny("End"))) {
            lacking.add("Elapsed");
        }
        boolean hasDevices = sheet.hasAny("AllocTRES", "ReqTRES", "AllocGRES", "ReqGRES");
        if (!hasDevices && !sheet.hasAny("AllocCPUS", "NCPUS", "ReqCPUS")) {
            lacking.add("AllocTRES");
        }
        if (!lacking.isEmpty()) {
            throw new BadInputException(
                    name
                            + ": this sacct output lacks "
                            + Words.some(lacking, lacking.size(), "and")
                            + ". Make it with:\n"
                            + COMMAND);
        }
        if (!hasDevices) {
            omissions.remark("no column tells of GPUs, so no job asks for any; use " + COMMAND);
        }
        sheet.read(omissions, this::job);
    }

    private Optional<Arrival> job(Sheet.Row row) {
        String id = row.text(sheet.hasAny("JobID") ? "JobID" : "JobIDRaw");
        if (id.contains(".")) {
            return omissions.leaveOut(row.line(), "a step, which its job covers");
        }
        Optional<Instant> started = time(row, "Start");
        if ((sheet.hasAny("Start") && started.isEmpty())
                || id.contains("[")
                || row.text("State").startsWith("PENDING")
                || row.text("NodeList").startsWith("None assig")
                || (sheet.hasAny("AllocTRES") && row.text("AllocTRES").isEmpty())) {
            return omissions.leaveOut(row.line(), NEVER_STARTED);
        }
        if (SacctRequest.isCutShort(row)) {
            return omissions.leaveOut(
                    row.line(), "cut short by sacct's column widths; run it with -P");
        }
        // A job that was held or had dependencies joined the queue when it became eligible.
        Instant submitted =
                time(row, "Eligible")
                        .or(() -> time(row, "Submit"))
                        .orElseThrow(() -> new BadInputException("Submit is empty"));
        Optional<Instant> ended = time(row, "End");
        Optional<Duration> ran =
                elapsed(row)
                        .or(
                                () ->
                                        started.flatMap(
                                                start ->
                                                        ended.map(
                                                                end ->
                                                                        Duration.between(
                                                                                start, end))));
        if (ran.isEmpty() || ran.get().isNegative()) {
            return omissions.leaveOut(row.line(), "no length; add the column Elapsed");
        }
        Optional<Duration> limit = limit(row);
        Request request = requests.apply(SacctRequest.flags(row) + partition(row));
        if (!id.endsWith("+") && !seen.add(List.of(row.text("Cluster"), id, submitted))) {
            return omissions.leaveOut(row.line(), "repeats an earlier row's job");
        }
        if (row.text("State").equals("RUNNING") || (sheet.hasAny("End") && ended.isEmpty())) {
            omissions.change(row.line(), UNFINISHED);
        }
        return Optional.of(
                new Arrival(
                        id,
                        row.text(sheet.hasAny("User") ? "User" : "UID"),
                        Optional.of(submitted),
                        ran,
                        limit,
                        request));
    }

    private String partition(Sheet.Row row) {
        String name = row.text("Partition");
        if (target.partitions().contains(name)) {
            return " --partition=" + ShellWords.quote(name);
        }
        if (!name.isEmpty() && !target.partitions().isEmpty()) {
            omissions.change(
                    row.line(),
                    "the cluster has no partition "
                            + Texts.quote(name)
                            + ", so the default is used");
        }
        return "";
    }

    private Optional<Instant> time(Sheet.Row row, String column) {
        return given(row, column, text -> Cells.time(text, zone));
    }

    private static Optional<Duration> elapsed(Sheet.Row row) {
        return given(row, "ElapsedRaw", Cells::seconds)
                .or(() -> given(row, "Elapsed", Durations::parse));
    }

    /** A bare number is minutes in both. Fixed columns cut the second's heading short. */
    private static Optional<Duration> limit(Sheet.Row row) {
        return Stream.of("Timelimit", "TimelimitRaw", "TimelimitR")
                .filter(column -> !NO_LIMIT.contains(row.text(column).toLowerCase(Locale.ROOT)))
                .flatMap(
                        column ->
                                given(row, column, Durations::parseLimit)
                                        .flatMap(limit -> limit)
                                        .stream())
                .findFirst();
    }

    static <T> Optional<T> given(Sheet.Row row, String column, Function<String, T> reader) {
        return UNSET.contains(row.text(column).toLowerCase(Locale.ROOT))
                ? Optional.empty()
                : Optional.of(row.read(column, reader));
    }
}
