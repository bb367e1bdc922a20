package dev.berth.cli.simulation;

import dev.berth.agent.SimulatedHost;
import dev.berth.controller.SimulatedController;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepSpec;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.job.User;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One seed: three hosts, a run of controllers and a stream of jobs, with faults and then without.
 */
final class Simulation {
    private static final int FAULTY_SECONDS = 120;
    private static final int MAX_SETTLING_SECONDS = 1800;
    private static final User USER = new User(1000, 1000, "ana");
    private static final Hardware HARDWARE =
            Hardware.builder()
                    .cores(1, 4, 1)
                    .memoryMib(4096)
                    .device(Device.builder("gpu0", Device.GPU).build())
                    .device(Device.builder("gpu1", Device.GPU).build())
                    .build();
    private static final List<Request> REQUESTS =
            Stream.of("--gres=gpu:1", "--gres=gpu:2", "-N2 --gres=gpu:1", "-c2")
                    .map(RequestFlags::parse)
                    .toList();
    private static final Program SCRIPT =
            new Program(List.of("job.sh"), "hash", "", "/", 0, Streams.RELAYED, false);
    private static final Program COMMAND = SCRIPT.withHashes("", "");

    private final World world;
    private final MemoryStore store;
    private final Runs runs;
    private final ClusterView described;
    private final List<SimulatedHost> hosts = new ArrayList<>();
    private final List<SimulatedController> controllers = new ArrayList<>();
    private final Map<Long, String> acknowledged = new TreeMap<>();
    private boolean isElecting;

    Simulation(long seed, Map<String, Long> counts, Optional<Consumer<String>> trace) {
        world = new World(seed, counts, trace);
        store = new MemoryStore(world);
        runs = new Runs(world);
        Map<String, String> settings =
                new HashMap<>(Map.of("host_timeout", world.oneIn(2) ? "6" : "30"));
        if (world.oneIn(3)) {
            settings.putAll(Map.of("prolog", "/prolog", "epilog", "/epilog"));
        }
        described =
                ClusterView.empty(
                        Cluster.of(List.of()).withSettings(Settings.NONE.withCarried(settings)));
        elect();
        for (String name : List.of("a", "b", "c")) {
            hosts.add(new SimulatedHost(world, Host.of(name, HARDWARE), runs, this::dial));
        }
    }

    /** Throws if any promise is broken. */
    void run() {
        boolean gentle = world.isGentle();
        for (int second = 0; second < FAULTY_SECONDS; second++) {
            hosts.forEach(SimulatedHost::tempt);
            temptLeader();
            world.after(world.below(1000), this::use);
            passSecond();
        }
        world.endFaults();
        for (int second = 0; !isSettled(); second++) {
            if (second == MAX_SETTLING_SECONDS) {
                throw new AssertionError(
                        "it never settles, with jobs "
                                + leader().state().jobs().stream().map(Job::id).toList());
            }
            passSecond();
        }
        acknowledged.forEach((id, name) -> check(store.jobs.get(id), name, gentle));
    }

    private SimulatedController leader() {
        return controllers.getLast();
    }

    private void elect() {
        isElecting = false;
        controllers.add(
                new SimulatedController(
                        world,
                        "controller" + (controllers.size() + 1),
                        store.newTerm(),
                        described));
    }

    private void passSecond() {
        if (leader().isDead() && !isElecting) {
            isElecting = true;
            world.after(world.below(world.oneIn(4) ? 60_000 : 3000), this::elect);
        }
        world.runFor(1000);
    }

    private void temptLeader() {
        SimulatedController leader = leader();
        if (leader.isDead() || leader.isPaused()) {
            return;
        }
        if (world.strikes(Fault.CONTROLLER_CRASH, 100, leader)) {
            leader.kill();
        } else if (world.strikes(Fault.CONTROLLER_PAUSE, 150, leader)) {
            leader.pause(world.below(60_000));
        } else if (world.strikes(Fault.TAKEOVER, 50, leader)) {
            // With orders on their way out.
            use();
            world.runFor(world.below(25));
            int pause = world.below(20_000);
            leader.pause(pause);
            elect();
            world.after(
                    pause,
                    () ->
                            leader.after(
                                    world.below(world.allows(Fault.STALE_LEADER) ? 40_000 : 100),
                                    leader::resign));
        }
    }

    private SimulatedController find() {
        List<SimulatedController> deposed =
                controllers.stream()
                        .filter(other -> !other.isDead() && !other.equals(leader()))
                        .toList();
        return !deposed.isEmpty() && world.strikes(Fault.STALE_LEADER, 2, deposed)
                ? deposed.getLast()
                : leader();
    }

    private StreamObserver<AgentMessage> dial(
            SimulatedHost host, Actor agent, StreamObserver<OrderMessage> orders) {
        SimulatedController controller = find();
        if (controller.isDead()) {
            throw Status.UNAVAILABLE.asRuntimeException();
        }
        Pipe<OrderMessage> down =
                new Pipe<>(world, controller, agent, host::isCutOff, () -> orders);
        AtomicReference<StreamObserver<AgentMessage>> served = new AtomicReference<>();
        Pipe<AgentMessage> up =
                new Pipe<>(
                        world,
                        agent,
                        controller,
                        host::isCutOff,
                        () -> {
                            controller.wake();
                            return served.get();
                        });
        up.carry(() -> served.set(controller.serve(host.name(), down)));
        return up;
    }

    /** What users do. */
    private void use() {
        SimulatedController controller = find();
        if (controller.isDead() || controller.isPaused()) {
            return;
        }
        long recent = Math.max(1, store.jobs.size() - world.below(6));
        if (world.oneIn(4)) {
            submit(controller);
        } else if (world.oneIn(12)) {
            var _ =
                    controller.send(
                            new Input.Cancel(
                                    USER,
                                    new JobTarget.One(recent),
                                    OptionalInt.empty(),
                                    Signals.TERMINATE));
        } else if (world.oneIn(8)) {
            var _ =
                    controller.send(
                            new Input.StartStep(
                                    recent,
                                    new StepSpec(
                                            "step",
                                            Request.EMPTY,
                                            Optional.empty(),
                                            COMMAND,
                                            StepSpec.Sharing.OVERLAP)));
        }
    }

    private void submit(SimulatedController controller) {
        String name = "at" + world.millis();
        JobSpec spec =
                new JobSpec(
                        name,
                        REQUESTS.get(world.below(REQUESTS.size())),
                        world.oneIn(4) ? Optional.of(Duration.ofSeconds(20)) : Optional.empty(),
                        world.oneIn(4) ? COMMAND : SCRIPT,
                        Map.of());
        var _ =
                controller
                        .send(new Input.Submit(USER, spec))
                        .thenAccept(
                                reply -> {
                                    if (reply instanceof Reply.JobAccepted(Job job)) {
                                        // An id that is given twice matches neither job.
                                        acknowledged.merge(job.id(), name, String::concat);
                                    }
                                });
    }

    private boolean isSettled() {
        return !leader().isDead()
                && store.jobs.values().stream().allMatch(job -> job.state().isFinal())
                && !runs.isAnyLive()
                && hosts.stream().allMatch(SimulatedHost::isSpoolEmpty)
                && leader().state().ledger().view().hosts().stream()
                                .filter(host -> host.isInService() && host.taken().isEmpty())
                                .count()
                        == hosts.size();
    }

    private void check(Job job, String name, boolean gentle) {
        if (job == null || !job.spec().name().equals(name)) {
            throw new AssertionError("the acknowledged job " + name + " is lost");
        }
        world.count("jobs acknowledged");
        world.count("jobs " + job.state());
        if (job.attempt() > 0) {
            world.count("jobs requeued");
        }
        if (gentle && (job.attempt() > 0 || job.state() == State.HOST_FAILED)) {
            throw new AssertionError("job " + job.id() + " was harmed, though no host had a fault");
        }
        if (job.state() == State.COMPLETED) {
            List<String> all = job.placement().orElseThrow().hostNames();
            for (String host : job.spec().program().isBatch() ? all.subList(0, 1) : all) {
                if (!runs.hasFinished(job.mainStep(), host)) {
                    throw new AssertionError(
                            "job " + job.id() + " completed without running on " + host);
                }
            }
        }
    }
}
