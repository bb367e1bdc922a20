package dev.berth.agent;

import dev.berth.cli.simulation.Actor;
import dev.berth.cli.simulation.Fault;
import dev.berth.cli.simulation.Runs;
import dev.berth.cli.simulation.World;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.HostWire;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.HelloMessage;
import dev.berth.protocol.wire.LaunchMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.StepEndedMessage;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Signals;

import io.grpc.stub.StreamObserver;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A machine with a spool and processes that are only records, under the real {@link Session}. */
public final class SimulatedHost {
    /** Opens a stream from an agent to whichever controller it finds. */
    public interface Dialer {
        StreamObserver<AgentMessage> dial(
                SimulatedHost host, Actor agent, StreamObserver<OrderMessage> orders);
    }

    private final World world;
    private final Host host;
    private final Runs runs;
    private final Dialer dialer;

    /** The spool. A step without a report is running. */
    private final Map<StepPart, Optional<Report>> records = new LinkedHashMap<>();

    private long epoch;
    private int spool;
    private int boot;
    private long cutUntil;
    private long fullUntil;
    private Running agent;

    public SimulatedHost(World world, Host host, Runs runs, Dialer dialer) {
        this.world = world;
        this.host = host;
        this.runs = runs;
        this.dialer = dialer;
        agent = new Running();
    }

    public String name() {
        return host.name();
    }

    public boolean isCutOff() {
        return world.millis() < cutUntil;
    }

    public boolean isSpoolEmpty() {
        return records.isEmpty();
    }

    /** To be called once a second. */
    public void tempt() {
        if (world.strikes(Fault.PARTITION, 120, name())) {
            cutUntil = world.millis() + world.below(60_000);
        } else if (world.strikes(Fault.FULL_DISK, 200, name())) {
            fullUntil = world.millis() + world.below(10_000);
        } else if (agent.isDead()) {
            return;
        } else if (world.strikes(Fault.AGENT_PAUSE, 150, name())) {
            agent.pause(world.below(50_000));
        } else if (world.strikes(Fault.AGENT_CRASH, 80, name())) {
            restartAgent();
        } else if (world.strikes(Fault.REBOOT, 200, name())) {
            restartAgent();
            boot++;
            // The power may have been cut, or the processes told to stop.
            Report cut =
                    world.oneIn(2)
                            ? Report.lost("the host restarted", world.instant())
                            : report(Signals.TERMINATE);
            List.copyOf(records.keySet()).forEach(part -> end(part, cut));
        } else if (!records.containsValue(Optional.<Report>empty())
                && world.strikes(Fault.LOST_SPOOL, 100, name())) {
            restartAgent();
            spool++;
            records.clear();
            epoch = 0;
        }
    }

    private void restartAgent() {
        agent.kill();
        world.after(world.below(world.oneIn(4) ? 40_000 : 2000), () -> agent = new Running());
    }

    private Report report(int signal) {
        return new Report(
                signal == 0 ? List.of() : List.of(new Report.TaskFailure(0, new Exit(0, signal))),
                Duration.ZERO,
                0,
                "",
                false,
                false,
                world.instant());
    }

    private void end(StepPart part, Report report) {
        if (records.replace(part, Optional.empty(), Optional.of(report))) {
            runs.end(part.step(), name(), report.exit().isSuccess());
            Running watching = agent;
            watching.after(world.below(20), () -> watching.tell(part, report));
        }
    }

    private final class Running extends Actor implements Steps, Session.Timer {
        private final Set<StepPart> known = new LinkedHashSet<>(records.keySet());
        private final Session session =
                new Session(
                        this,
                        orders -> dialer.dial(SimulatedHost.this, this, orders),
                        this,
                        Optional.empty());
        private long newestEpoch = epoch;

        Running() {
            super(SimulatedHost.this.world, host.name());
            records.forEach((part, end) -> end.ifPresent(report -> tell(part, report)));
            after(0, session::connect);
        }

        void tell(StepPart part, Report report) {
            session.send(
                    AgentMessage.newBuilder()
                            .setStepEnded(
                                    StepEndedMessage.newBuilder()
                                            .setPart(part.message())
                                            .setReport(StepWire.encode(report)))
                            .build());
        }

        @Override
        public long millis() {
            return world.millis();
        }

        @Override
        public boolean admit(long orderEpoch) {
            newestEpoch = Math.max(newestEpoch, orderEpoch);
            epoch = world.millis() < fullUntil ? epoch : newestEpoch;
            return orderEpoch == newestEpoch;
        }

        @Override
        public HelloMessage.Builder introduce() {
            return HelloMessage.newBuilder()
                    .addHosts(name())
                    .setSpoolId("spool" + spool)
                    .setBootId("boot" + boot)
                    .setJoining(HostWire.encode(List.of(HostView.empty(host))));
        }

        @Override
        public Set<StepPart> claimed() {
            return known;
        }

        @Override
        public void launch(StepPart part, LaunchMessage launch) {
            known.add(part);
            if (world.millis() < fullUntil) {
                after(
                        1,
                        () -> tell(part, Report.failedLaunch("the disk is full", world.instant())));
                return;
            }
            records.put(part, Optional.empty());
            runs.start(
                    part.step(),
                    name(),
                    JobWire.decode(launch.getJob())
                            .placement()
                            .orElseThrow()
                            .on(name())
                            .orElseThrow()
                            .resources());
            int millis = part.step().isSiteScript() ? 1000 : world.oneIn(4) ? 90_000 : 8000;
            world.after(world.below(millis), () -> end(part, report(0)));
        }

        @Override
        public void forget(StepPart part) {
            known.remove(part);
            if (Optional.empty().equals(records.remove(part))) {
                throw new AssertionError(part + " was forgotten while it ran");
            }
        }

        @Override
        public void obey(OrderMessage order) {
            if (order.hasStop()) {
                int signal = order.getStop().getSignal();
                world.after(
                        world.below(signal == Signals.KILL ? 1000 : 10_000),
                        () -> end(StepPart.of(order.getStop().getPart()), report(signal)));
            }
        }
    }
}
