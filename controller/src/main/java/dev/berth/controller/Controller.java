package dev.berth.controller;

import dev.berth.controller.eventlog.EventLogs;
import dev.berth.controller.notify.Notifier;
import dev.berth.controller.store.History;
import dev.berth.controller.store.Registry;
import dev.berth.controller.store.Store;
import dev.berth.formats.condor.CardPredicates;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ListJobs;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Member;
import dev.berth.scheduler.Scheduler;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;

import io.grpc.ServerServiceDefinition;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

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
    private final Optional<Platform> platform;
    private final Function<Registry, Desk> desk;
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
        this(store, history, cluster, audience, clock, Optional.empty());
    }

    /** As the other. The platform is closed with it. */
    public Controller(
            Store store,
            History history,
            ClusterView cluster,
            Audience audience,
            InstantSource clock,
            Optional<Platform> platform) {
        this.platform = platform;
        Allocator allocator =
                new Allocator(
                        platform.map(other -> other.predicates(CardPredicates.INSTANCE))
                                .orElse(CardPredicates.INSTANCE));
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
                        new Queries(loop, history),
                        waiters,
                        use,
                        new Intake(loop, allocator, eventLogs, gate, history));
        OverviewService overview = new OverviewService(loop, history);
        services =
                List.of(
                        agents.bindService(),
                        gate.before(overview.bindService()),
                        gate.before(new UsageService(loop, history).bindService()),
                        gate.before(ListJobs.servedBy(commands::list, commands.bindService())),
                        gate.before(new QuestionService(loop, allocator).bindService()),
                        gate.before(new StreamService(agents).bindService()),
                        gate.before(new SurveyService(loop, allocator, use).bindService()),
                        gate.before(new LeaseService(loop, allocator, history).bindService()),
                        gate.before(
                                new PolicyService(loop, allocator, history, loop.meter())
                                        .bindService()));
        SchedulerState inherited = loop.snapshot();
        notifier = new Notifier(inherited, history);
        desk = registry -> new Desk(loop, history, allocator, audience, registry);
        loop.connect(
                action -> launcherFor(action.host()).perform(action),
                event -> {
                    waiters.committed(event);
                    agents.committed(event);
                    overview.committed(event);
                    platform.ifPresent(other -> other.committed(event));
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

    private Launcher launcherFor(String host) {
        return platform.isPresent() && loop.acting().isNode(host) ? platform.get() : agents;
    }

    /** Without a platform, it lets go of the nodes that an earlier controller had. */
    public void startPlatform(Registry registry) {
        if (platform.isPresent()) {
            platform.get().start(desk.apply(registry));
            return;
        }
        SchedulerState state = loop.snapshot();
        List<String> nodes =
                state.members().stream().filter(Member::isNode).map(Member::name).toList();
        if (!nodes.isEmpty()) {
            for (Job job : state.jobs()) {
                if (!job.spec().label(JobSpec.Label.POD).isEmpty()) {
                    var _ =
                            loop.send(
                                    new Input.Fail(
                                            job.id(), "the instance no longer uses Kubernetes"));
                }
            }
            loop.send(new Input.NodesChanged(List.of(), nodes)).join();
        }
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
        return new Reception(loop, gate, services, site, agents::version);
    }

    /** Leaves no thread, timer or waiting call behind. */
    @Override
    public void close() {
        ticker.close();
        platform.ifPresent(Platform::close);
        loop.close();
        agents.close();
        waiters.close();
        notifier.close();
        eventLogs.close();
    }
}
