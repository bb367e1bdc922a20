package dev.berth.kubernetes;

import com.google.common.primitives.Longs;

import dev.berth.controller.Desk;
import dev.berth.kubernetes.batch.JobPods;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Which pods and claims belong to which jobs. Thread-safe. */
final class Owners {
    private final Desk desk;
    private final Mirror mirror;
    private final String instance;
    private final Map<String, Long> byPodUid = new ConcurrentHashMap<>();

    /** {@code instance} tells this database's pods from those of any other. */
    Owners(Desk desk, Mirror mirror, String instance) {
        this.desk = desk;
        this.mirror = mirror;
        this.instance = instance;
    }

    String instance() {
        return instance;
    }

    /** Empty for a job that stands for no pod. */
    static String podUid(Job job) {
        String reference = job.spec().label(JobSpec.Label.POD);
        return reference.substring(reference.lastIndexOf('/') + 1);
    }

    void learn(Job job) {
        if (job.state().isFinal()) {
            byPodUid.remove(podUid(job), job.id());
        } else if (!podUid(job).isEmpty()) {
            byPodUid.compute(
                    podUid(job),
                    (_, known) ->
                            known != null && desk.state().job(known).isPresent()
                                    ? known
                                    : job.id());
        }
    }

    /** The job that stands for a pod of another's making. */
    Optional<Job> ofPod(String uid) {
        return Optional.ofNullable(byPodUid.get(uid)).flatMap(desk.state()::job);
    }

    /** The job that a pod or a claim was made for, if that run of it has not ended. */
    Optional<Job> ofOwn(HasMetadata object) {
        Map<String, String> labels = object.getMetadata().getLabels();
        return Optional.of(labels)
                .filter(_ -> isOwn(object))
                .map(_ -> Longs.tryParse(labels.getOrDefault(JobPods.JOB, "")))
                .flatMap(desk.state()::job)
                .filter(job -> Integer.toString(job.attempt()).equals(labels.get(JobPods.ATTEMPT)));
    }

    boolean isOwn(HasMetadata object) {
        return mirror.instance(object).contains(instance);
    }

    Optional<Job> of(Pod pod) {
        return ofOwn(pod).or(() -> ofPod(Pods.uid(pod)));
    }

    Optional<Job> of(ResourceClaim claim) {
        return ofOwn(claim)
                .or(() -> ClaimStatus.consumers(claim).stream().findFirst().flatMap(this::ofPod));
    }

    /** What the job holds on a node. */
    static Optional<Resources> held(Job job, String node) {
        return job.placement()
                .flatMap(placement -> placement.on(node))
                .map(HostPlacement::resources);
    }
}
