package dev.berth.cli.simulation;

import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One seed's clock, chance, agenda and trace. Everything happens on the caller's thread. */
public final class World implements InstantSource {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private record Task(long time, long order, Runnable work) {}

    private final PriorityQueue<Task> agenda =
            new PriorityQueue<>(
                    Comparator.comparingLong(Task::time).thenComparingLong(Task::order));
    private final SplittableRandom random;
    private final Set<Fault> allowed = EnumSet.noneOf(Fault.class);
    private final Map<String, Long> counts;
    private final Optional<Consumer<String>> trace;
    private long millis;
    private long tasks;

    World(long seed, Map<String, Long> counts, Optional<Consumer<String>> trace) {
        random = new SplittableRandom(seed);
        this.counts = counts;
        this.trace = trace;
        boolean gentle = oneIn(5);
        for (Fault fault : Fault.values()) {
            if (!oneIn(3) && (fault.isHarmless || !gentle)) {
                allowed.add(fault);
            }
        }
    }

    @Override
    public Instant instant() {
        return START.plusMillis(millis);
    }

    @Override
    public long millis() {
        return millis;
    }

    public int below(int bound) {
        return random.nextInt(bound);
    }

    public boolean oneIn(int times) {
        return below(times) == 0;
    }

    boolean isGentle() {
        return allowed.stream().allMatch(fault -> fault.isHarmless);
    }

    public boolean allows(Fault fault) {
        return allowed.contains(fault);
    }

    void endFaults() {
        allowed.clear();
        note(() -> "faults stop");
    }

    /** Decides whether a fault happens here, and counts it. */
    public boolean strikes(Fault fault, int oneIn, Object where) {
        boolean strikes = allows(fault) && oneIn(oneIn);
        if (strikes) {
            count(fault.name());
            note(() -> fault + " " + where);
        }
        return strikes;
    }

    void count(String what) {
        counts.merge(what, 1L, Long::sum);
    }

    public void note(Supplier<String> line) {
        trace.ifPresent(
                lines ->
                        lines.accept(
                                String.format(
                                        Locale.ROOT, "%8.3f %s", millis / 1000.0, line.get())));
    }

    public void after(long delay, Runnable work) {
        agenda.add(new Task(millis + delay, tasks++, work));
    }

    void runFor(long span) {
        long end = millis + span;
        while (!agenda.isEmpty() && agenda.peek().time() <= end) {
            Task next = agenda.remove();
            millis = next.time();
            next.work().run();
        }
        millis = end;
    }
}
