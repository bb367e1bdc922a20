package dev.berth.bench;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.Action;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Member;
import dev.berth.scheduler.RecentPast;
import dev.berth.scheduler.Scheduler;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.Transition;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Job;

import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The scheduler's speed and size at scale, in process. Arguments name the parts to run; by default,
 * all.
 */
public final class Decisions {
    private static final int[] HOSTS = {100, 1000, 10_000};
    private static final int MILLION = 1_000_000;

    private Decisions() {}

    public static void main(String[] arguments) {
        Map<String, Runnable> parts = new LinkedHashMap<>();
        parts.put("load", Decisions::load);
        parts.put("placer", () -> steadily("placer", Churn.OfPlacer::new, " (target 20,000)"));
        parts.put("scheduler", () -> steadily("scheduler", Churn.OfScheduler::new, ""));
        parts.put("backfill", () -> IntStream.of(100, 1000).forEach(Decisions::backfill));
        parts.put("joins", Decisions::joins);
        if (!parts.keySet().containsAll(List.of(arguments))) {
            System.err.println("usage: decisions [" + String.join(" | ", parts.keySet()) + "]...");
            System.exit(2);
        }
        parts.forEach(
                (name, part) -> {
                    if (arguments.length == 0 || List.of(arguments).contains(name)) {
                        part.run();
                    }
                });
    }

    private static void steadily(String name, IntFunction<Churn<?>> cluster, String target) {
        Churn<?> warming = cluster.apply(300);
        Figure.of(6, () -> warming.run(1000));
        Figure smaller = null;
        for (int hosts : HOSTS) {
            Churn<?> churn = cluster.apply(hosts);
            // Enough to fill it, and then to replace its jobs three times over.
            churn.run(10 * hosts);
            Figure figure = Figure.of(2, () -> churn.run(1000));
            print(
                    "%s, %,d hosts: %,.0f starts a second%s; %.1f µs each with its end, %.1f µs of"
                            + " CPU%s",
                    name,
                    hosts,
                    figure.perSecond(),
                    hosts == 10_000 ? target : "",
                    figure.microseconds(),
                    figure.cpuMicroseconds(),
                    smaller == null
                            ? ""
                            : String.format(
                                    Locale.ROOT,
                                    "; %.2f times that of a tenth the hosts (target 2)",
                                    figure.cpuMicroseconds() / smaller.cpuMicroseconds()));
            smaller = figure;
        }
    }

    /** Jobs of one shape share their request, as they do when read from the store. */
    private static Iterator<Job> waiting(Mix mix, long first, int count) {
        return LongStream.range(first, first + count)
                .mapToObj(
                        id ->
                                Job.submitted(
                                        id,
                                        mix.user(),
                                        mix.spec("job" + id, mix.ask().request()),
                                        Mix.START.plusMillis(id)))
                .iterator();
    }

    private static void load() {
        SchedulerState empty = SchedulerState.empty(ClusterView.empty(Machines.cluster(100)), 0);
        List<SchedulerState> loaded = new ArrayList<>();
        Figure figure =
                Figure.of(
                        0,
                        () -> {
                            loaded.add(empty.withJobs(waiting(new Mix(), 1, MILLION)));
                            return 1;
                        });
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        print(
                "load, %,d waiting jobs: %.1f s, %.1f s of CPU (target 3); %,d MB of heap (target"
                        + " 2,000)",
                loaded.getFirst().jobs().size(),
                figure.microseconds() / 1e6,
                figure.cpuMicroseconds() / 1e6,
                heap / MILLION);
    }

    /** The job that is due first ends, at its limit or before, and the queue fills the gap. */
    private static void backfill(int hosts) {
        Mix mix = new Mix();
        Scheduler scheduler = new Scheduler(new Allocator());
        SchedulerState empty = SchedulerState.empty(ClusterView.empty(Machines.cluster(hosts)), 0);
        record Due(Instant time, Job job) {}
        PriorityQueue<Due> running = new PriorityQueue<>(Comparator.comparing(Due::time));
        Random random = new Random(1);
        ToLongFunction<Transition> started =
                transition -> {
                    int before = running.size();
                    for (Action action : transition.actions()) {
                        if (action instanceof Action.Launch launch) {
                            Job job = launch.job();
                            long limit = job.spec().timeLimit().orElseThrow().toMillis();
                            running.add(
                                    new Due(
                                            job.progress()
                                                    .started()
                                                    .orElseThrow()
                                                    .plusMillis(random.nextLong(limit)),
                                            job));
                        }
                    }
                    return (long) running.size() - before;
                };
        // A held job's arrival asks for a pass over the queue.
        Transition[] last = {
            scheduler.decide(
                    empty.withJobs(waiting(mix, 1, 100_000)),
                    RecentPast.NONE,
                    new Input.Submit(
                            mix.user(),
                            mix.spec("held", Request.EMPTY)
                                    .withConditions(Conditions.NONE.withHeld(true))),
                    Mix.START.plusSeconds(100))
        };
        if (started.applyAsLong(last[0]) == 0) {
            throw new IllegalStateException("no job started on the empty cluster");
        }
        LongSupplier turn =
                () -> {
                    Due due = running.remove();
                    last[0] =
                            scheduler.decide(
                                    last[0].state(),
                                    RecentPast.NONE,
                                    Churn.ending(due.job()),
                                    due.time());
                    return started.applyAsLong(last[0]);
                };
        Figure.of(3, turn);
        Figure figure = Figure.of(3, turn);
        print(
                "backfill, %,d full hosts and 100,000 waiting: %.2f ms a start, %.2f ms of CPU"
                        + " (target 10)",
                hosts, figure.microseconds() / 1e3, figure.cpuMicroseconds() / 1e3);
    }

    private static void joins() {
        Scheduler scheduler = new Scheduler(new Allocator());
        List<Host> hosts = Machines.cluster(10_200).hosts();
        SchedulerState[] state = {
            SchedulerState.empty(ClusterView.empty(Cluster.of(List.of())), 0)
        };
        Consumer<List<Host>> join =
                some ->
                        state[0] =
                                scheduler
                                        .decide(
                                                state[0],
                                                RecentPast.NONE,
                                                new Input.AgentConnected(
                                                        some.stream()
                                                                .collect(
                                                                        Collectors.toMap(
                                                                                Host::name,
                                                                                _ -> Set.of())),
                                                        new Member.Life("spool", "boot"),
                                                        some.stream()
                                                                .map(
                                                                        host ->
                                                                                new Input
                                                                                        .HostReported(
                                                                                        host,
                                                                                        List.of()))
                                                                .toList(),
                                                        List.of()),
                                                Mix.START)
                                        .state();
        join.accept(hosts.subList(0, 10_000));
        Figure figure =
                Figure.of(
                        0,
                        () -> {
                            hosts.subList(10_000, hosts.size())
                                    .forEach(host -> join.accept(List.of(host)));
                            return hosts.size() - 10_000L;
                        });
        print(
                "joins, one host more on 10,000: %.1f ms each, %.1f ms of CPU",
                figure.microseconds() / 1e3, figure.cpuMicroseconds() / 1e3);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
