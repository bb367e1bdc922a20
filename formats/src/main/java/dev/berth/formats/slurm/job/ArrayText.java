package dev.berth.formats.slurm.job;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobArray;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The indices of an array, as in {@code 1,4-20:4%2}. */
public final class ArrayText {
    private static final Pattern RUN = Pattern.compile("(\\d+)(?:-(\\d+)(?::(\\d+))?)?");

    /** Overlapping ranges are joined index by index, which must not take long. */
    private static final long MAX_MENTIONS = 2L * Indices.MAX;

    /** Each is stored again whenever an element starts. */
    private static final int MAX_RUNS = 100_000;

    /** A longer run is printed with its step, so that the text stays short. */
    private static final int MAX_SPELT_OUT = 64;

    private ArrayText() {}

    /** The value of --array. An empty one makes no array. */
    public static Optional<JobArray> parse(String text) {
        if (text.isBlank()) {
            return Optional.empty();
        }
        String[] parts = text.replace("[", "").replace("]", "").split("%", 2);
        int throttle =
                parts.length < 2 || parts[1].isBlank()
                        ? 0
                        : Numbers.parse(parts[1], 0, Integer.MAX_VALUE);
        return Optional.of(new JobArray(indices(parts[0]), throttle));
    }

    private static Indices indices(String text) {
        List<Indices.Run> runs = new ArrayList<>();
        long mentions = 0;
        for (String entry : text.split(",", -1)) {
            if (!entry.isBlank()) {
                runs.add(run(entry.strip()));
                mentions += runs.getLast().size();
            }
        }
        if (runs.isEmpty()) {
            throw new BadInputException("no index is given; write a range such as 0-9");
        }
        Indices indices = mentions > MAX_MENTIONS ? Indices.NONE : Indices.union(runs);
        if (indices.isEmpty() || indices.runs().size() > MAX_RUNS) {
            throw new BadInputException(
                    "the ranges overlap too much or are too many; write fewer, each ending before"
                            + " the next starts");
        }
        return indices;
    }

    private static Indices.Run run(String entry) {
        Matcher run = RUN.matcher(entry);
        if (!run.matches()) {
            throw new BadInputException(
                    Texts.quote(entry)
                            + " is not an index or a range; write as in 7, 0-9, 0-90:10, or 0-99%4"
                            + " for four at a time");
        }
        int first = Numbers.parse(run.group(1), 0, Indices.MAX);
        int last = run.group(2) == null ? first : Numbers.parse(run.group(2), 0, Indices.MAX);
        if (last < first) {
            throw new BadInputException(
                    Texts.quote(entry) + " counts down; write " + last + "-" + first);
        }
        return new Indices.Run(
                first,
                last,
                run.group(3) == null ? 1 : Numbers.parse(run.group(3), 1, Integer.MAX_VALUE));
    }

    /** With {@code %N} behind it, unless the throttle is 0. */
    public static String print(Indices indices, int throttle) {
        return print(indices) + (throttle == 0 ? "" : "%" + throttle);
    }

    /** As Slurm does, this shows a step only for a lone run that is long enough. */
    public static String print(Indices indices) {
        StringJoiner text = new StringJoiner(",");
        List<Indices.Run> pieces = new ArrayList<>();
        for (Indices.Run run : indices.runs()) {
            boolean loneAndLong =
                    indices.runs().size() == 1 && run.size() > 5 && run.last() - run.first() > 10;
            if (run.step() == 1 || loneAndLong || run.size() > MAX_SPELT_OUT) {
                join(pieces, run);
            } else {
                for (int index = run.first(); index <= run.last(); index += run.step()) {
                    join(pieces, new Indices.Run(index, index, 1));
                }
            }
        }
        for (Indices.Run piece : pieces) {
            text.add(
                    piece.first()
                            + (piece.size() == 1 ? "" : "-" + piece.last())
                            + (piece.step() == 1 ? "" : ":" + piece.step()));
        }
        return text.toString();
    }

    private static void join(List<Indices.Run> pieces, Indices.Run next) {
        if (!pieces.isEmpty()
                && pieces.getLast().step() == 1
                && next.step() == 1
                && pieces.getLast().last() + 1 == next.first()) {
            pieces.add(new Indices.Run(pieces.removeLast().first(), next.last(), 1));
        } else {
            pieces.add(next);
        }
    }

    /**
     * A record's id as users know it: {@code 12}, {@code 12_3}, or {@code 12_[4-9%2]} for several
     * elements.
     */
    public static String label(Job job) {
        int throttle = job.spec().array().map(JobArray::throttle).orElse(0);
        return job.part()
                .map(
                        part ->
                                part.array()
                                        + "_"
                                        + (part.isOne()
                                                ? print(part.indices())
                                                : "[" + print(part.indices(), throttle) + "]"))
                .orElseGet(() -> Long.toString(job.id()));
    }
}
