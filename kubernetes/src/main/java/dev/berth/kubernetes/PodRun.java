package dev.berth.kubernetes;

import dev.berth.kubernetes.batch.PodEnds;
import dev.berth.placement.view.HostPlacement;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.client.KubernetesClientException;

import java.util.Optional;

/** The run of a job that stands for a pod which someone else made. */
final class PodRun extends Run {
    private final String uid;
    private final HostPlacement part;

    PodRun(Parts parts, Job job) {
        super(parts, job.mainStep());
        uid = Owners.podUid(job);
        part = job.placement().orElseThrow().hosts().getFirst();
    }

    @Override
    Optional<Report> turn(Job job, Step step) throws InterruptedException {
        if (parts.owners().ofPod(uid).filter(first -> first.id() != job.id()).isPresent()) {
            return Optional.of(failure("its pod has another job"));
        }
        Pod pod = parts.mirror().pod(uid).or(() -> parts.mirror().departed(uid)).orElse(null);
        if (pod == null) {
            parts.writes().release(uid);
            desk.send(PodQueue.cancellation(job)).join();
            return Optional.of(Report.NOTHING);
        }
        if (Pods.hasEnded(pod)) {
            parts.writes().release(uid);
            return PodEnds.of(pod, 0, desk.now());
        }
        if (Pods.node(pod).isEmpty()) {
            return step.state() == State.RUNNING && !pod.isMarkedForDeletion()
                    ? start(job, pod)
                    : abandon(job, step, pod);
        }
        parts.starter().settled(part.host(), uid);
        if (!Pods.node(pod).equals(part.host())) {
            return Optional.of(failure("something else bound its pod to " + Pods.node(pod)));
        }
        if (step.state() == State.COMPLETING) {
            parts.writes().delete(pod);
        }
        return isGivenUp(pod) ? Optional.of(unstopped(pod)) : Optional.empty();
    }

    private Optional<Report> start(Job job, Pod pod) throws InterruptedException {
        switch (new PodReader(parts.mirror(), parts.nodeBook().stock()).read(pod)) {
            case PodReader.Ready ready -> bind(job, pod, ready);
            case PodReader.Unmet(String reason) ->
                    desk.send(new Input.Fail(job.id(), reason)).join();
        }
        return Optional.empty();
    }

    private void bind(Job job, Pod pod, PodReader.Ready ready) throws InterruptedException {
        try {
            if (ready.ruledOut().containsKey(part.host())
                    || (ready.own().isEmpty()
                            && !ready.shared().isEmpty()
                            && !part.resources().devices().isEmpty())) {
                throw new Starter.Obstacle(part.host() + " no longer suits it");
            }
            parts.starter().allocate(pod, ready.own(), part);
            for (ResourceClaim claim : ready.shared()) {
                parts.writes().reserve(claim, pod, claim.getStatus().getAllocation());
            }
            parts.writes().bind(pod, part.host());
            String devices = String.join(", ", part.resources().devices());
            parts.writes()
                    .announce(
                            pod,
                            "Job "
                                    + job.id()
                                    + " has "
                                    + (devices.isEmpty() ? "a place" : devices)
                                    + " on "
                                    + part.host()
                                    + ".",
                            desk.now());
        } catch (Starter.Obstacle obstacle) {
            withdraw(job, ready.request(), obstacle.why());
        } catch (KubernetesClientException failure) {
            if (!Failures.isRefusal(failure)) {
                throw failure;
            }
            withdraw(job, ready.request(), "Kubernetes refused: " + Failures.words(failure));
        }
    }

    private Optional<Report> abandon(Job job, Step step, Pod pod) throws InterruptedException {
        Optional<Outcome> outcome = step.progress().outcome();
        if (outcome.isEmpty()) {
            desk.send(PodQueue.cancellation(job)).join();
            return Optional.empty();
        }
        boolean waitsAgain =
                outcome.get().state() == State.REQUEUED || outcome.get().state() == State.FAILED;
        if (!pod.isMarkedForDeletion() && !waitsAgain) {
            parts.writes().delete(pod);
            return Optional.empty();
        } else if (!pod.isMarkedForDeletion()) {
            String note = outcome.get().note();
            parts.writes()
                    .holdBack(
                            pod,
                            outcome.get().state() == State.FAILED
                                    ? note
                                    : "later: It is placed again"
                                            + (note.isEmpty() ? "." : ", since " + note + "."),
                            desk.now());
        }
        parts.writes().release(uid);
        return Optional.of(Report.NOTHING);
    }

    @Override
    void finish() {
        parts.starter().settled(part.host(), uid);
    }

    @Override
    void say(String line) {
        // A pod of another's making has no output that Berth could add to.
    }
}
