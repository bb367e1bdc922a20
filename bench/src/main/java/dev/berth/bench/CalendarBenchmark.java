package dev.berth.bench;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Decision;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.SlotSearch;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * A search for six hours within 30 days, on 1,000 hosts with 10,000 leases. Each host has ten, of
 * one to all of its GPUs, end to end but for gaps that are too short. It runs as the daemon does,
 * with the quick compiler alone.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgsAppend = {"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"})
@Warmup(iterations = 1, time = 2)
@Measurement(iterations = 2, time = 3)
public class CalendarBenchmark {
    private static final Instant NOW = Instant.parse("2027-01-04T00:00:00Z");
    private static final User USER = new User(1, 1, "user");
    private static final int LEASES_PER_HOST = 10;

    /**
     * The first fits at once. The others fit only after the 30 days, so the whole calendar is
     * searched.
     */
    @Param({"--gpus=1", "--gres=gpu:8,nic:1 -c8", "-N4 --gpus-per-node=8"})
    public String flags = "";

    private final Allocator allocator = new Allocator();
    private final SchedulerState state = booked();

    private static SchedulerState booked() {
        ClusterView view = ClusterView.empty(Machines.cluster(1000));
        SchedulerState state = SchedulerState.empty(view, 0);
        Placer placer = new Placer();
        Random random = new Random(1);
        long id = 0;
        for (Host host : view.cluster().hosts()) {
            ClusterView alone = ClusterView.empty(Cluster.of(List.of(host)));
            Instant start = NOW;
            for (int turn = 1; turn <= LEASES_PER_HOST; turn++) {
                Request request =
                        RequestFlags.parse(
                                "--cpus-per-gpu=4 --mem-per-gpu=32G --gpus="
                                        + (1 + random.nextInt(8)));
                Instant end =
                        NOW.plus(Duration.ofHours(73L * turn)).plusSeconds(random.nextInt(86_400));
                Slot slot =
                        new Slot(
                                start,
                                end,
                                List.of(
                                        ((Decision.Placed) placer.place(alone, request))
                                                .placement()));
                id++;
                state =
                        state.apply(
                                new Event.LeaseChanged(
                                        Lease.waiting(id, USER, spec("lease" + id, request), NOW)
                                                .with(slot)
                                                .in(
                                                        turn == 1
                                                                ? Lease.Phase.ACTIVE
                                                                : Lease.Phase.BOOKED)));
                start = end.plusSeconds(60 + random.nextInt(18_000));
            }
        }
        return state;
    }

    private static LeaseSpec spec(String name, Request request) {
        return new LeaseSpec(
                name,
                List.of(LeasePart.of(request)),
                new Timing(
                        Duration.ofHours(6),
                        Optional.empty(),
                        Optional.of(NOW.plus(Duration.ofDays(30)))),
                false,
                false,
                Set.of(),
                Map.of());
    }

    @Benchmark
    public SlotSearch.Result when() {
        return allocator.slots(state, USER, spec("", RequestFlags.parse(flags)), NOW, 3);
    }
}
