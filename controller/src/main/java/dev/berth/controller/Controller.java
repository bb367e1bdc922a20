package dev.berth.controller;

import dev.berth.controller.eventlog.EventLogs;
import dev.berth.controller.notify.Notifier;
import dev.berth.controller.store.History;
import dev.berth.controller.store.Store;
import dev.berth.formats.condor.CardPredicates;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ListJobs;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Scheduler;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.StepId;

import io.grpc.ServerServiceDefinition;

import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The controller of one instance: the scheduler on its store, behind the services that a gRPC
 * server offers.
 */
public final class Controller implements AutoCloseable {
    /** After a restart, a command that was showing a step's output has this long to come back. */
    private static final Duration TIME_TO_REATTACH = Duration.ofMinutes(1);

    private final EventLoop loop;
    private final Waiters waiters;
    private final Notifier notifier;
    private final EventLogs eventLogs;
    private final List<ServerServiceDefinition> services;

    /**
     * Loads the state and starts the event loop.
     *
     * @param cluster the hosts with nothing taken
     */
    public Controller(
            Store store,
            History history,
            ClusterView cluster,
            Audience audience,
            InstantSource clock) {
        Allocator allocator = new Allocator(CardPredicates.INSTANCE);
        loop = new EventLoop(new Scheduler(allocator), store, cluster, clock);
        waiters = new Waiters(loop);
        UseWatch use = new UseWatch(loop);
        AgentService agents = new AgentService(loop, store, use, store.beginEpoch());
        eventLogs =
                new EventLogs(
                        loop.snapshot(),
                        history,
                        loop.now(),
                        audience.accounts(),
                        audience.ownerUid());
        Gate gate = new Gate(audience, loop, history);
        ControllerService commands =
                new ControllerService(
                        loop,
                        allocator,
                        new Queries(loop, history),
                        waiters,
                        agents,
                        use,
                        new Intake(loop, allocator, eventLogs, gate));
        services =
                List.of(
                        agents.bindService(),
                        gate.before(new UsageService(loop, history).bindService()),
                        gate.before(ListJobs.servedBy(commands::list, commands.bindService())),
                        gate.before(new LeaseService(loop, allocator, history).bindService()),
                        gate.before(
                                new PolicyService(loop, allocator, history, loop.meter())
                                        .bindService()));
        SchedulerState inherited = loop.snapshot();
        notifier = new Notifier(inherited, history);
        loop.start(
                agents,
                event -> {
                    waiters.committed(event);
                    agents.committed(event);
                },
                notice -> {
                    notifier.hear(notice, loop.now());
                    eventLogs.hear(notice, loop.now());
                });
        CompletableFuture.delayedExecutor(TIME_TO_REATTACH.toSeconds(), TimeUnit.SECONDS)
                .execute(() -> cancelUnattended(inherited));
    }

    public List<ServerServiceDefinition> services() {
        return services;
    }

    /**
     * A foreground command cancels its step when it dies, unless it died while the daemon was away.
     */
    private void cancelUnattended(SchedulerState inherited) {
        for (Job job : inherited.jobs()) {
            Set<StepId> foreground = new HashSet<>();
            inherited.steps(job.id()).forEach(step -> foreground.add(step.id()));
            foreground.add(job.mainStep());
            for (StepId step : foreground) {
                if (step.number() >= 0 && !waiters.isAwaited(step)) {
                    var _ =
                            loop.send(
                                    new Input.Cancel(
                                            job.user(),
                                            new JobTarget.One(job.id()),
                                            OptionalInt.of(step.number()),
                                            Signals.TERMINATE));
                }
            }
        }
    }

    @Override
    public void close() {
        loop.close();
        notifier.close();
        eventLogs.close();
    }
}
