package dev.berth.controller;

import dev.berth.controller.eventlog.EventLogs;
import dev.berth.controller.notify.Notifier;
import dev.berth.controller.store.History;
import dev.berth.controller.store.Store;
import dev.berth.formats.condor.CardPredicates;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ListJobs;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Scheduler;
import dev.berth.scheduler.SchedulerState;

import io.grpc.ServerServiceDefinition;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * The controller of one instance: the scheduler on its store, behind the services that a gRPC
 * server offers.
 */
public final class Controller implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Controller.class);

    private final EventLoop loop;
    private final Gate gate;
    private final Waiters waiters;
    private final AgentService agents;
    private final ScheduledExecutorService ticker =
            Executors.newSingleThreadScheduledExecutor(
                    Thread.ofPlatform().name("ticker").daemon().factory());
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
        agents = new AgentService(loop, store, use, store.beginEpoch());
        eventLogs =
                new EventLogs(
                        loop.snapshot(),
                        history,
                        loop.now(),
                        audience.accounts(),
                        audience.ownerUid());
        gate = new Gate(audience, loop, history);
        ControllerService commands =
                new ControllerService(
                        loop,
                        allocator,
                        new Queries(loop, history),
                        waiters,
                        agents,
                        use,
                        new Intake(loop, allocator, eventLogs, gate, history));
        OverviewService overview = new OverviewService(loop, history);
        services =
                List.of(
                        agents.bindService(),
                        gate.before(overview.bindService()),
                        gate.before(new UsageService(loop, history).bindService()),
                        gate.before(ListJobs.servedBy(commands::list, commands.bindService())),
                        gate.before(new SurveyService(loop, allocator, use).bindService()),
                        gate.before(new LeaseService(loop, allocator, history).bindService()),
                        gate.before(
                                new PolicyService(loop, allocator, history, loop.meter())
                                        .bindService()));
        SchedulerState inherited = loop.snapshot();
        notifier = new Notifier(inherited, history);
        loop.connect(
                agents,
                event -> {
                    waiters.committed(event);
                    agents.committed(event);
                    overview.committed(event);
                },
                notice -> {
                    notifier.hear(notice, loop.now());
                    eventLogs.hear(notice, loop.now());
                });
        Unattended unattended = new Unattended(loop, waiters, audience.multiUser());
        loop.start();
        // With a fixed delay, a pause of any length counts as one second.
        var _ = ticker.scheduleWithFixedDelay(() -> tick(unattended), 1, 1, TimeUnit.SECONDS);
    }

    private void tick(Unattended unattended) {
        try {
            agents.tick();
            unattended.tick();
        } catch (RuntimeException fault) {
            // Thrown on, it would end the ticking.
            LOG.error("Cannot watch the hosts", fault);
        }
    }

    public List<ServerServiceDefinition> services() {
        return services;
    }

    public Reception receptionFor(Site site) {
        return new Reception(loop, gate, services, site);
    }

    /** Leaves no thread, timer or waiting call behind. */
    @Override
    public void close() {
        ticker.close();
        loop.close();
        agents.close();
        waiters.close();
        notifier.close();
        eventLogs.close();
    }
}
