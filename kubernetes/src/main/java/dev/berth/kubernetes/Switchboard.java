package dev.berth.kubernetes;

import com.google.common.util.concurrent.MoreExecutors;

import dev.berth.controller.Desk;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Passes news from the watches and from the scheduler to whichever worker it concerns. */
final class Switchboard implements AutoCloseable {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration BETWEEN_PROBES = Duration.ofSeconds(3);
    private static final Duration BETWEEN_RETRIES = Duration.ofSeconds(5);

    private final Parts parts;
    private final PodQueue queue;
    private final PodExplainer explainer;
    private final ExecutorService threads =
            Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("kubernetes").factory());
    private final Map<StepId, Run> runs = new ConcurrentHashMap<>();
    private final Set<StepId> begun = ConcurrentHashMap.newKeySet();
    private final Chore telling =
            new Chore("tell the scheduler of Kubernetes", Duration.ofMillis(20), SECOND);
    private final Chore sweeping =
            new Chore("clear up after jobs", Duration.ofMillis(50), BETWEEN_RETRIES);
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final AtomicBoolean rulesChanged = new AtomicBoolean(true);
    private volatile boolean answers = true;
    private boolean isWatched;
    private Instant nextRetry = Instant.EPOCH;

    Switchboard(Desk desk, KubernetesClient client, String nodeSelector, String instance) {
        Mirror mirror = new Mirror(client, nodeSelector);
        Writes writes = new Writes(client, mirror);
        Owners owners = new Owners(desk, mirror, instance);
        NodeBook nodeBook = new NodeBook(desk, mirror, owners);
        parts =
                new Parts(
                        desk,
                        mirror,
                        writes,
                        owners,
                        nodeBook,
                        new Starter(mirror, writes, nodeBook));
        explainer = new PodExplainer(parts);
        queue = new PodQueue(parts, explainer);
    }

    /** Completes once the scheduler knows the nodes. */
    CompletableFuture<Void> start() {
        Mirror mirror = parts.mirror();
        NodeBook nodeBook = parts.nodeBook();
        listen(mirror.nodes, node -> nodeBook.nodeChanged(node.getMetadata().getName()));
        listen(mirror.chosen, node -> nodeBook.nodeChanged(node.getMetadata().getName()));
        listen(mirror.slices, slice -> nodeBook.nodeChanged(slice.getSpec().getNodeName()));
        listen(mirror.templates, _ -> nodeBook.everyNodeChanged());
        listen(mirror.classes, _ -> rulesChanged.set(true));
        listen(mirror.pods, this::changed);
        listen(
                mirror.claims,
                claim -> {
                    nodeBook.useChanged(claim);
                    mirror.podsOf(claim).forEach(queue::podChanged);
                });
        parts.desk().state().jobs().forEach(parts.owners()::learn);
        spawn(
                () -> {
                    // Until all is listed, a pod that is missing would seem to have been deleted.
                    for (CompletableFuture<Void> listed = mirror.start(); !listed.isDone(); ) {
                        Thread.sleep(10);
                    }
                    spawn(
                            () ->
                                    new Chore("reach Kubernetes", BETWEEN_PROBES, Duration.ZERO)
                                            .repeat(this::probe));
                    spawn(
                            () ->
                                    new Chore(
                                                    "explain to pods",
                                                    Duration.ofMillis(250),
                                                    Duration.ZERO)
                                            .repeat(explainer::round));
                    spawn(() -> sweeping.repeat(() -> Sweeper.sweep(parts)));
                    telling.repeat(this::tell);
                });
        return ready;
    }

    private <T extends HasMetadata> void listen(Watched<T> kind, Consumer<T> listener) {
        kind.listen(
                object -> {
                    listener.accept(object);
                    telling.ask();
                });
    }

    private void changed(Pod pod) {
        parts.nodeBook().useChanged(Pods.node(pod));
        queue.podChanged(pod);
        if (Mirror.repelsAny(pod)) {
            rulesChanged.set(true);
        }
        parts.owners()
                .of(pod)
                .map(job -> runs.get(job.mainStep()))
                .ifPresentOrElse(
                        Run::wake,
                        () -> {
                            if (parts.owners().isOwn(pod)) {
                                sweeping.ask();
                            }
                        });
    }

    /** A watch reconnects by itself, and does not say that it has to. */
    private void probe() {
        try {
            var _ = parts.writes().client().raw("/version");
            answers = true;
        } catch (KubernetesClientException failure) {
            answers = false;
            throw failure;
        }
    }

    private void tell() throws InterruptedException {
        Desk desk = parts.desk();
        if (!answers || !parts.mirror().isWatching()) {
            if (isWatched) {
                desk.send(new Input.NodesUnwatched()).join();
            }
            isWatched = false;
            return;
        }
        if (!isWatched) {
            parts.nodeBook().everyNodeChanged();
            isWatched = true;
        }
        boolean nodesDiffer = parts.nodeBook().read();
        if (rulesChanged.getAndSet(false) || nodesDiffer) {
            queue.everyPodChanged();
            // A waiting pod must be kept off a new node before the scheduler hears of that node.
            queue.review(false);
        }
        parts.nodeBook().tell();
        if (ready.complete(null)) {
            desk.state().jobs().forEach(this::changed);
        }
        if (desk.now().isAfter(nextRetry)) {
            nextRetry = desk.now().plus(BETWEEN_RETRIES);
            queue.retryRefused();
        }
        queue.review(true);
    }

    void committed(Event event) {
        if (event instanceof Event.JobChanged(Job job)) {
            parts.owners().learn(job);
            if (ready.isDone()) {
                changed(job);
            }
        } else if (event instanceof Event.StepChanged(Step step)) {
            run(step.id()).ifPresent(Run::wake);
        }
    }

    Optional<Run> run(StepId step) {
        return Optional.ofNullable(runs.get(step));
    }

    private void changed(Job job) {
        SchedulerState state = parts.desk().state();
        List<String> nodes =
                job.placement().map(Placement::hostNames).orElse(List.of()).stream()
                        .filter(state::isNode)
                        .toList();
        if (nodes.isEmpty() && Owners.podUid(job).isEmpty()) {
            return;
        }
        queue.jobChanged(job);
        nodes.forEach(parts.nodeBook()::useChanged);
        telling.ask();
        run(job.mainStep()).ifPresent(Run::wake);
        if (!nodes.isEmpty() && state.step(job.mainStep()).isPresent()) {
            begin(job, nodes);
        }
    }

    private void begin(Job job, List<String> nodes) {
        StepId step = job.mainStep();
        boolean isBatch = Owners.podUid(job).isEmpty();
        if (begun.add(step)) {
            spawn(
                    () -> {
                        try {
                            Run run = isBatch ? new BatchRun(parts, job) : new PodRun(parts, job);
                            runs.put(step, run);
                            run.run();
                        } finally {
                            runs.remove(step);
                            begun.remove(step);
                            nodes.forEach(parts.nodeBook()::useChanged);
                            telling.ask();
                            if (isBatch) {
                                sweeping.ask();
                            }
                        }
                    });
        }
    }

    private void spawn(Chore.Work work) {
        try {
            threads.execute(
                    () -> {
                        try {
                            work.run();
                        } catch (InterruptedException _) {
                            // The controller is stopping, and the next one goes on from here.
                        }
                    });
        } catch (RejectedExecutionException _) {
            // As above.
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        parts.mirror().close();
        parts.writes().close();
        MoreExecutors.shutdownAndAwaitTermination(threads, BETWEEN_RETRIES);
    }
}
