package dev.berth.formats.traces;

import dev.berth.placement.request.Request;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The Standard Workload Format: 18 numbers to a job, of which -1 is unknown. It has no GPUs. */
final class StandardWorkload {
    private static final int FIELDS = 18;
    private static final int ID = 0;
    private static final int SUBMITTED = 1;
    private static final int RAN = 3;
    private static final int GIVEN_PROCESSORS = 4;
    private static final int ASKED_PROCESSORS = 7;
    private static final int ASKED_TIME = 8;
    private static final int ASKED_KIB_PER_PROCESSOR = 9;
    private static final int STATUS = 10;
    private static final int USER = 11;

    /** A run of a job that was swapped out. Another line sums such runs up. */
    private static final Set<String> PARTIAL = Set.of("2", "3", "4");

    private static final Pattern SPACE = Pattern.compile("\\s+");
    private static final Pattern JOB =
            Pattern.compile("(?:-?[\\d.]++(?:\\s++|$)){" + FIELDS + ",}+");

    private StandardWorkload() {}

    static boolean recognises(List<String> lines) {
        return lines.stream()
                .map(String::strip)
                .filter(StandardWorkload::isData)
                .limit(20)
                .anyMatch(line -> JOB.matcher(line).matches());
    }

    private static boolean isData(String line) {
        return !line.isEmpty() && !line.startsWith(";");
    }

    static void read(List<String> lines, Function<String, Request> requests, Omissions omissions) {
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at).strip();
            int number = at + 1;
            if (isData(line)) {
                omissions.read(
                        number, () -> job(number, SPACE.split(line, -1), requests, omissions));
            }
        }
    }

    private static Optional<Arrival> job(
            int line, String[] fields, Function<String, Request> requests, Omissions omissions) {
        if (fields.length < FIELDS) {
            return omissions.leaveOut(line, "fewer than " + FIELDS + " fields");
        }
        if (PARTIAL.contains(fields[STATUS])) {
            return omissions.leaveOut(line, "part of a job that another line sums up");
        }
        if (Cells.number(fields[SUBMITTED]) < 0 || Cells.number(fields[RAN]) < 0) {
            return omissions.leaveOut(line, "no submit time or run time");
        }
        String processors =
                fields[
                        Cells.number(fields[GIVEN_PROCESSORS]) > 0
                                ? GIVEN_PROCESSORS
                                : ASKED_PROCESSORS];
        if (Cells.number(processors) <= 0) {
            return omissions.leaveOut(line, "no processors");
        }
        long mib = (long) Math.ceil(Cells.number(fields[ASKED_KIB_PER_PROCESSOR]) / 1024);
        return Optional.of(
                new Arrival(
                        fields[ID],
                        fields[USER],
                        Optional.of(Instant.EPOCH.plus(Cells.seconds(fields[SUBMITTED]))),
                        Optional.of(Cells.seconds(fields[RAN])),
                        Optional.of(fields[ASKED_TIME])
                                .filter(text -> Cells.number(text) > 0)
                                .map(Cells::seconds),
                        requests.apply(
                                "--ntasks="
                                        + Cells.count(processors)
                                        + (mib > 0 ? " --mem-per-cpu=" + mib + "M" : ""))));
    }
}
