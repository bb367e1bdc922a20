package dev.berth.kubernetes;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;

import dev.berth.controller.Desk;
import dev.berth.controller.store.Content;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.job.User;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a waiting job for each pod that waits for Berth and could ever run. */
final class PodQueue {
    /** No user's name has a slash, so a namespace cannot pass for a project's member. */
    private static final String USER_PREFIX = "kube/";

    /** A pod's job is a batch job, so that it holds its hardware until the pod has really gone. */
    private static final Content SCRIPT =
            Content.of(
                    ByteString.copyFromUtf8(
                            "#!/bin/sh\n# This job stands for a Kubernetes pod.\n"));

    private static final Streams SILENT =
            new Streams("/dev/null", "/dev/null", "/dev/null", false, false);
    private static final Logger LOG = LoggerFactory.getLogger(PodQueue.class);

    private final Parts parts;
    private final Desk desk;
    private final PodExplainer explainer;
    private final Pending changed = new Pending();

    /**
     * By uid: the pods that have no job, and might if the nodes, the projects or the time changed.
     */
    private final Set<String> refused = ConcurrentHashMap.newKeySet();

    private final Set<String> cancelled = ConcurrentHashMap.newKeySet();

    PodQueue(Parts parts, PodExplainer explainer) {
        this.parts = parts;
        this.desk = parts.desk();
        this.explainer = explainer;
    }

    void podChanged(Pod pod) {
        if (Pods.SCHEDULER.equals(pod.getSpec().getSchedulerName())) {
            changed.add(Pods.uid(pod));
        }
    }

    void jobChanged(Job job) {
        String uid = Owners.podUid(job);
        if (!uid.isEmpty()) {
            if (job.state() == State.CANCELLED) {
                cancelled.add(uid);
            }
            changed.add(uid);
        }
    }

    void everyPodChanged() {
        parts.mirror().pods.all().stream().filter(Pods::awaitsBerth).forEach(this::podChanged);
    }

    void retryRefused() {
        changed.addAll(List.copyOf(refused));
    }

    /**
     * Brings the jobs of the pods that have changed up to date. For one thread.
     *
     * @param submits false to change only the jobs that there are, and keep the rest for later
     */
    void review(boolean submits) throws InterruptedException {
        List<String> uids = changed.take();
        if (uids.isEmpty()) {
            return;
        }
        PodReader reader = new PodReader(parts.mirror(), parts.nodeBook().stock());
        List<CompletableFuture<?>> replies = new ArrayList<>();
        for (String uid : oldestFirst(uids)) {
            try {
                if (submits || parts.owners().ofPod(uid).isPresent()) {
                    refused.remove(uid);
                    replies.add(
                            review(uid, reader)
                                    .exceptionally(
                                            _ -> {
                                                refused.add(uid);
                                                return null;
                                            }));
                } else {
                    changed.add(uid);
                }
            } catch (RuntimeException failure) {
                refused.add(uid);
                if (!(failure instanceof KubernetesClientException)) {
                    LOG.error("Cannot read pod {}", uid, failure);
                    explainer.state(uid, "Berth cannot read this pod: " + Failures.words(failure));
                }
            }
        }
        replies.forEach(CompletableFuture::join);
    }

    private List<String> oldestFirst(List<String> uids) {
        Map<String, String> created =
                Maps.toMap(
                        uids,
                        uid ->
                                parts.mirror()
                                        .pod(uid)
                                        .map(pod -> pod.getMetadata().getCreationTimestamp())
                                        .orElse(""));
        return uids.stream()
                .sorted(Comparator.comparing(uid -> requireNonNull(created.get(uid))))
                .toList();
    }

    private CompletableFuture<?> review(String uid, PodReader reader) throws InterruptedException {
        Optional<Job> job = parts.owners().ofPod(uid);
        Optional<Pod> found = parts.mirror().pod(uid);
        if (job.isPresent() && job.get().state() != State.PENDING) {
            return forget(uid);
        } else if (found.filter(Pods::awaitsBerth).isEmpty()) {
            cancelled.remove(uid);
            explainer.forget(uid);
            return job.isEmpty() ? forget(uid) : desk.send(cancellation(job.get()));
        }
        Pod pod = found.orElseThrow();
        if (cancelled.contains(uid)) {
            // Left pending, it would only be queued again.
            parts.writes().delete(pod);
            return forget(uid);
        }
        if (job.isEmpty()
                && parts.mirror().reservedFor(uid).stream()
                        .anyMatch(claim -> ClaimStatus.isAllocatedFor(claim, pod))) {
            // A start that was given up left this, and the ledger does not have it.
            parts.writes()
                    .holdBack(
                            pod,
                            "An earlier start was not finished, so it is placed afresh.",
                            desk.now());
            parts.writes().release(uid);
            changed.add(uid);
            return forget(uid);
        }
        return switch (reader.read(pod)) {
            case PodReader.Unmet(String reason) -> {
                explainer.state(uid, reason);
                yield job.isEmpty()
                        ? CompletableFuture.completedFuture(null)
                        : desk.send(new Input.Fail(job.get().id(), reason));
            }
            case PodReader.Ready ready ->
                    job.isEmpty() ? submit(pod, ready) : update(uid, job.get(), ready);
        };
    }

    private CompletableFuture<?> forget(String uid) {
        explainer.forget(uid);
        return CompletableFuture.completedFuture(null);
    }

    static Input cancellation(Job job) {
        return new Input.Cancel(
                job.user(), new JobTarget.One(job.id()), OptionalInt.empty(), Signals.TERMINATE);
    }

    private CompletableFuture<?> submit(Pod pod, PodReader.Ready ready) {
        long owner = desk.audience().ownerUid();
        JobSpec spec =
                new JobSpec(
                        pod.getMetadata().getName(),
                        ready.request(),
                        Optional.ofNullable(pod.getSpec().getActiveDeadlineSeconds())
                                .map(Duration::ofSeconds),
                        new Program(List.of("pod"), SCRIPT.hash(), "", "/", 0, SILENT, false),
                        Map.of(JobSpec.Label.POD, Pods.reference(pod)));
        String uid = Pods.uid(pod);
        return desk.submit(
                        new User(owner, owner, USER_PREFIX + pod.getMetadata().getNamespace()),
                        spec,
                        SCRIPT)
                .thenAccept(
                        reply -> {
                            if (reply instanceof Reply.JobAccepted(Job job)) {
                                explainer.queued(uid, job.id(), ready.note());
                            } else {
                                explainer.refused(uid, reply, ready.note());
                                if (reply instanceof Reply.Refused) {
                                    refused.add(uid);
                                }
                            }
                        });
    }

    private CompletableFuture<?> update(String uid, Job job, PodReader.Ready ready) {
        explainer.queued(uid, job.id(), ready.note());
        if (ready.request().shape().equals(job.spec().request().shape())) {
            return CompletableFuture.completedFuture(null);
        }
        return desk.send(
                        new Input.Edit(
                                new JobTarget.One(job.id()), JobEdit.asking(ready.request())))
                .thenCompose(
                        reply ->
                                reply instanceof Reply.Refused refusal
                                                && refusal.reason() != Refusal.NOT_WAITING
                                        ? desk.send(
                                                new Input.Fail(
                                                        job.id(),
                                                        "its pod can no longer be placed"))
                                        : CompletableFuture.completedFuture(reply));
    }
}
