package dev.berth.bench;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;

import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.State;

import io.grpc.Channel;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The driver of {@code bench/scale}: it plays the users and the agents of a real daemon. */
public final class ScaleDriver {
    private static final int HOSTS = 10_000;
    private static final int STREAMS = 4;
    private static final int BATCH = 250;
    private static final int QUEUE_BATCH = 10_000;

    /** Submitted and not yet ended. With jobs of a second, this caps the rate at as many. */
    private static final int IN_FLIGHT = 10_000;

    private static final Duration RUN_TIME = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int JOBS_BETWEEN_READINGS = 250_000;

    private final LiveDaemon daemon;
    private final Semaphore room = new Semaphore(IN_FLIGHT);
    private final JobMix mix = new JobMix();

    private ScaleDriver(LiveDaemon daemon) {
        this.daemon = daemon;
    }

    public static void main(String[] words) throws Exception {
        OptionalInt jobs =
                words.length > 1 ? OptionalInt.of(Integer.parseInt(words[1])) : OptionalInt.empty();
        try (LiveDaemon daemon = new LiveDaemon(Path.of(System.getenv("BERTH_HOME")))) {
            ScaleDriver scale = new ScaleDriver(daemon);
            switch (words[0]) {
                case "throughput" -> scale.throughput(jobs.orElse(100_000));
                case "restart" -> scale.restart(jobs.orElse(1_000_000));
                case "memory" -> scale.memory(jobs.orElse(5_000_000));
                default ->
                        throw new IllegalArgumentException(
                                "the modes are throughput, restart and memory");
            }
        }
    }

    private void connectHosts(Optional<Duration> runTime) throws Exception {
        List<HostView> hosts = ClusterView.empty(Machines.cluster(HOSTS)).hosts();
        for (List<HostView> some : Lists.partition(hosts, HOSTS / STREAMS)) {
            new SimulatedAgent(daemon.connect(), some, runTime, room::release)
                    .welcomed()
                    .get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
    }

    private void throughput(int jobs) throws Exception {
        daemon.up("");
        connectHosts(Optional.of(RUN_TIME));
        System.out.printf("First %,d jobs after berth up: %s%n", jobs, run(jobs));
        System.out.printf("Next %,d jobs: %s (target: 3,000 jobs/s)%n", jobs, run(jobs));
    }

    private void memory(int jobs) throws Exception {
        daemon.up("");
        connectHosts(Optional.of(RUN_TIME));
        for (int done = 0; done < jobs; ) {
            int more = Math.min(Math.clamp(jobs / 4, 1, JOBS_BETWEEN_READINGS), jobs - done);
            String rate = run(more);
            done += more;
            System.out.printf(
                    "%,9d finished: live heap %.1f MB (target: flat), database %,d MB, %s%n",
                    done, daemon.liveHeapBytes() / 1e6, daemon.databaseBytes() / 1_000_000, rate);
        }
    }

    /** From the first submission until the last end is acknowledged, which follows its commit. */
    private String run(int jobs) throws Exception {
        Channel channel = daemon.connect();
        long endedBefore = daemon.endedJobs();
        Duration controllerBefore = daemon.cpuTime();
        Duration driverBefore = LiveDaemon.cpuTime(ProcessHandle.current());
        Stopwatch wall = Stopwatch.createStarted();
        List<Future<?>> calls = new ArrayList<>();
        try (ExecutorService users = Executors.newCachedThreadPool()) {
            for (int left = jobs; left > 0; left -= BATCH) {
                int size = Math.min(BATCH, left);
                awaitRoom(size);
                JobMix.Batch batch = mix.next(size);
                calls.add(users.submit(() -> batch.submit(channel)));
            }
        }
        for (Future<?> call : calls) {
            call.get();
        }
        awaitRoom(IN_FLIGHT);
        double seconds = seconds(wall);
        long controller = daemon.cpuTime().minus(controllerBefore).toNanos();
        long driver = LiveDaemon.cpuTime(ProcessHandle.current()).minus(driverBefore).toNanos();
        room.release(IN_FLIGHT);
        long ended = daemon.endedJobs() - endedBefore;
        checkState(ended == jobs, "the store has %s ends of %s jobs", ended, jobs);
        return "%,.0f jobs/s; CPU for each job: controller %d us, driver %d us"
                .formatted(ended / seconds, controller / ended / 1000, driver / ended / 1000);
    }

    private void awaitRoom(int jobs) throws InterruptedException {
        checkState(
                room.tryAcquire(jobs, PATIENCE.toSeconds(), TimeUnit.SECONDS),
                "jobs have stopped ending");
    }

    private void restart(int jobs) throws Exception {
        daemon.up("-Xmx2g");
        connectHosts(Optional.empty());
        Channel channel = daemon.connect();
        mix.wholeHosts(HOSTS).submit(channel);
        Stopwatch filling = Stopwatch.createStarted();
        for (int left = jobs; left > 0; left -= QUEUE_BATCH) {
            mix.next(Math.min(QUEUE_BATCH, left)).submit(channel);
        }
        double rate = jobs / seconds(filling);
        System.out.printf(
                "%,d jobs queued behind %,d running, at %,.0f jobs/s: live heap %,.0f MB (target: 2"
                        + " GB)%n",
                jobs, HOSTS, rate, daemon.liveHeapBytes() / 1e6);
        daemon.kill();

        Stopwatch starting = Stopwatch.createStarted();
        daemon.up("-Xmx2g");
        String last = daemon.run("squeue", "--noheader", "--format=%T", "--jobs=" + (HOSTS + jobs));
        double seconds = seconds(starting);
        Duration cpu = daemon.cpuTime();
        checkState(last.strip().equals("PENDING"), "the last job is %s", last);
        Map<State, Long> found =
                new ControllerClient(daemon.connect(), mix.user(0)).overview().counts().byState();
        checkState(
                found.getOrDefault(State.PENDING, 0L) == jobs
                        && found.getOrDefault(State.RUNNING, 0L) == HOSTS,
                "the jobs are now %s",
                found);
        System.out.printf(
                "Restart after kill -9, until squeue answers: %.1f s (target: 10 s); controller's"
                        + " CPU %.1f s, live heap %,.0f MB%n",
                seconds, cpu.toMillis() / 1e3, daemon.liveHeapBytes() / 1e6);
    }

    private static double seconds(Stopwatch watch) {
        return watch.elapsed().toNanos() / 1e9;
    }
}
