package dev.berth.bench;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.RecentPast;
import dev.berth.scheduler.Scheduler;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.Transition;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.job.User;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/**
 * The scheduler's whole answer to the end of a job, on 100 full hosts with 100,000 jobs queued by
 * 50 users. It runs as the daemon does, with the quick compiler alone.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgsAppend = {"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"})
@Warmup(iterations = 1, time = 2)
@Measurement(iterations = 2, time = 3)
public class QueueBenchmark {
    private static final Instant NOW = Instant.parse("2027-01-04T00:00:00Z");
    private static final Program SCRIPT =
            new Program(List.of("job"), "script", "", "/", 0, Streams.RELAYED, false);
    private static final int HOSTS = 100;

    /**
     * With more than one, the job at the head is mostly too large for the GPU that comes free, and
     * another is backfilled.
     */
    @Param({"1", "8"})
    public int mostGpus;

    private final Scheduler scheduler = new Scheduler(new Allocator());
    private final Random random = new Random(1);
    private SchedulerState state =
            SchedulerState.empty(ClusterView.empty(Machines.cluster(HOSTS)), 0);
    private List<Step> running = List.of();

    @Setup
    public void fill() {
        for (int job = 0; job < 8 * HOSTS; job++) {
            state =
                    scheduler
                            .decide(state, RecentPast.NONE, new Input.Submit(user(), spec(1)), NOW)
                            .state();
        }
        running = List.copyOf(state.steps());
        for (int job = 1; job <= 100_000; job++) {
            state =
                    state.apply(
                            new Event.JobChanged(
                                    Job.submitted(
                                            running.size() + job,
                                            user(),
                                            spec(1 + random.nextInt(mostGpus)),
                                            NOW)));
        }
    }

    private User user() {
        int number = random.nextInt(50);
        return new User(number, number, "user" + number);
    }

    private JobSpec spec(int gpus) {
        return new JobSpec(
                "job",
                RequestFlags.parse("--cpus-per-gpu=4 --gpus=" + gpus),
                Optional.of(Duration.ofHours(1 + random.nextInt(12))),
                SCRIPT,
                Map.of());
    }

    @Benchmark
    public Transition freeOneGpu() {
        Step step = running.get(random.nextInt(running.size()));
        return scheduler.decide(
                state,
                RecentPast.NONE,
                new Input.StepEnded(
                        step.id(), step.activeHosts().iterator().next(), Report.NOTHING),
                NOW.plusSeconds(60));
    }
}
