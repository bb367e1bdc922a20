package dev.berth.scheduler.job;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A set of array indices, kept as evenly spaced runs so that a million cost no more than one.
 *
 * @param runs ascending, and each ends before the next begins
 */
public record Indices(List<Run> runs) {
    /** The highest index, as in Slurm at its most generous. */
    public static final int MAX = 4_000_000;

    public static final Indices NONE = new Indices(List.of());

    /**
     * {@code first}, {@code first + step} and so on. {@code last} is lowered to the last of those.
     */
    public record Run(int first, int last, int step) {
        public Run {
            if (first < 0 || last < first || last > MAX || step < 1) {
                throw new IllegalArgumentException(
                        "not a run of indices: " + first + "-" + last + ":" + step);
            }
            last -= (last - first) % step;
            step = first == last ? 1 : step;
        }

        public int size() {
            return (last - first) / step + 1;
        }

        boolean contains(int index) {
            return index >= first && index <= last && (index - first) % step == 0;
        }

        /** Its members from {@code low} to {@code high}. */
        Optional<Run> between(int low, int high) {
            long start = first + (long) Math.ceilDiv(Math.max(0, low - first), step) * step;
            int end = Math.min(last, high);
            return start > end ? Optional.empty() : Optional.of(new Run((int) start, end, step));
        }
    }

    public Indices {
        runs = List.copyOf(runs);
        for (int at = 1; at < runs.size(); at++) {
            if (runs.get(at - 1).last() >= runs.get(at).first()) {
                throw new IllegalArgumentException("runs of indices must ascend");
            }
        }
    }

    public static Indices of(int index) {
        return range(index, index, 1);
    }

    public static Indices range(int first, int last, int step) {
        return new Indices(List.of(new Run(first, last, step)));
    }

    /** The members of runs in any order, which may overlap. */
    public static Indices union(Collection<Run> runs) {
        List<Run> sorted =
                runs.stream().distinct().sorted(Comparator.comparingInt(Run::first)).toList();
        List<Run> joined = new ArrayList<>();
        for (Run run : sorted) {
            if (!joined.isEmpty() && joined.getLast().last() >= run.first()) {
                return oneByOne(sorted);
            }
            append(joined, run);
        }
        return new Indices(joined);
    }

    private static Indices oneByOne(List<Run> runs) {
        BitSet members = new BitSet();
        for (Run run : runs) {
            if (run.step() == 1) {
                members.set(run.first(), run.last() + 1);
            } else {
                members(run).forEach(members::set);
            }
        }
        List<Run> joined = new ArrayList<>();
        members.stream().forEach(index -> append(joined, new Run(index, index, 1)));
        return new Indices(joined);
    }

    /** Joins neighbours, as Slurm prints them. A lone index sets no spacing of its own. */
    private static void append(List<Run> runs, Run next) {
        if (!runs.isEmpty()) {
            Run last = runs.getLast();
            int step = last.size() > 1 ? last.step() : next.step();
            if (next.first() - last.last() == step && (next.size() == 1 || next.step() == step)) {
                runs.set(runs.size() - 1, new Run(last.first(), next.last(), step));
                return;
            }
        }
        runs.add(next);
    }

    private static IntStream members(Run run) {
        return IntStream.range(0, run.size()).map(at -> run.first() + at * run.step());
    }

    public IntStream stream() {
        return runs.stream().flatMapToInt(Indices::members);
    }

    public boolean isEmpty() {
        return runs.isEmpty();
    }

    public int size() {
        return runs.stream().mapToInt(Run::size).sum();
    }

    public int first() {
        return runs.getFirst().first();
    }

    public int last() {
        return runs.getLast().last();
    }

    public boolean contains(int index) {
        return runs.stream().anyMatch(run -> run.contains(index));
    }

    public Indices minus(Indices other) {
        List<Run> kept = new ArrayList<>();
        int next = 0;
        for (Run run : runs) {
            int from = run.first();
            while (next < other.runs.size() && other.runs.get(next).last() < from) {
                next++;
            }
            for (int at = next;
                    at < other.runs.size() && other.runs.get(at).first() <= run.last();
                    at++) {
                Run cut = other.runs.get(at);
                run.between(from, cut.first() - 1).ifPresent(before -> append(kept, before));
                run.between(cut.first(), cut.last())
                        .ifPresent(overlap -> keepOthers(kept, overlap, cut));
                from = cut.last() + 1;
            }
            run.between(from, run.last()).ifPresent(rest -> append(kept, rest));
        }
        return new Indices(kept);
    }

    private static void keepOthers(List<Run> kept, Run overlap, Run cut) {
        if (overlap.step() % cut.step() != 0) {
            members(overlap)
                    .filter(index -> !cut.contains(index))
                    .forEach(index -> append(kept, new Run(index, index, 1)));
        } else if (!cut.contains(overlap.first())) {
            append(kept, overlap);
        }
    }

    public Indices intersection(Indices other) {
        return minus(minus(other));
    }
}
