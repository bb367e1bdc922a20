package dev.berth.kubernetes.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Program;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimBuilder;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimSpec;

import java.util.Optional;
import java.util.Set;

/**
 * The objects of one run of a batch job: a pod and a claim for each host, and one Secret. A host is
 * given by its place in the job's placement, which is also its pod's rank.
 */
public final class JobPods {
    public static final String INSTANCE = "berth/instance";
    public static final String JOB = "berth/job";
    public static final String ATTEMPT = "berth/attempt";
    public static final String RANK = "berth/rank";

    /** No scheduler has this name, so these pods wait until Berth binds them. */
    public static final String SCHEDULER = "berth-batch";

    public static final long GRACE_SECONDS = 10;

    static final String CONTAINER = "job";

    /** The headless Service through which a job's pods find each other. */
    private static final String SERVICE = "berth";

    /** What that Service selects, since it cannot ask only that a label exists. */
    private static final String IN_SERVICE = "berth/batch";

    private static final String CLAIM = "devices";
    private static final String SCRIPT_VOLUME = "berth-script";
    private static final String MEMORY_VOLUME = "berth-shared-memory";
    private static final String SHARED_MEMORY = "/dev/shm";
    private static final int READ_AND_EXECUTE = 0555;

    private final String instance;
    private final String namespace;
    private final Job job;
    private final SiteTemplate template;

    /** The instance's name must be fit for a label's value. */
    public JobPods(String instance, String namespace, Job job, Optional<PodTemplateSpec> template) {
        this.instance = instance;
        this.namespace = namespace;
        this.job = job;
        this.template = new SiteTemplate(template);
    }

    /** Of the host's pod and of its claim. It is short enough to be a host name. */
    public String name(int host) {
        return secretName() + "-" + host;
    }

    public String secretName() {
        String mark = Hashing.sha256().hashString(instance, UTF_8).toString().substring(0, 8);
        return "berth-" + job.id() + "-" + job.attempt() + "-" + mark;
    }

    /** That of a pod which {@link #pod} made. */
    public static String secretName(Pod pod) {
        return pod.getMetadata().getName().replaceFirst("-\\d+$", "");
    }

    /**
     * Not yet bound to a node.
     *
     * @param groups all of the user's groups
     * @throws IllegalArgumentException in the user's words, if no pod can run this job
     */
    public Pod pod(int host, Host node, Set<Long> groups, boolean hasClaim) {
        PodSpecBuilder spec =
                template.pod(job.user(), groups)
                        .withSchedulerName(SCHEDULER)
                        .withRestartPolicy("Never")
                        .withTerminationGracePeriodSeconds(GRACE_SECONDS)
                        .withAutomountServiceAccountToken(false)
                        .withHostname(name(host))
                        .withSubdomain(SERVICE);
        ContainerBuilder container = container(host, node, hasClaim);
        if (job.spec().program().isBatch()) {
            spec.addToVolumes(scriptVolume());
            container
                    .addNewVolumeMount()
                    .withName(SCRIPT_VOLUME)
                    .withMountPath(PodProgram.FOLDER)
                    .withReadOnly(true)
                    .endVolumeMount();
        }
        // A runtime's own 64 MiB is too little for NCCL and for PyTorch's data loaders.
        if (!template.mounts(SHARED_MEMORY)) {
            spec.addNewVolume()
                    .withName(MEMORY_VOLUME)
                    .withNewEmptyDir()
                    .withMedium("Memory")
                    .endEmptyDir()
                    .endVolume();
            container
                    .addNewVolumeMount()
                    .withName(MEMORY_VOLUME)
                    .withMountPath(SHARED_MEMORY)
                    .endVolumeMount();
        }
        if (hasClaim) {
            spec.addNewResourceClaim()
                    .withName(CLAIM)
                    .withResourceClaimName(name(host))
                    .endResourceClaim();
        }
        return new PodBuilder()
                .withMetadata(
                        own(template.metadata(), name(host))
                                .addToLabels(IN_SERVICE, "true")
                                .addToLabels(RANK, Integer.toString(host))
                                .build())
                .withSpec(spec.withContainers(container.build()).build())
                .build();
    }

    private ContainerBuilder container(int host, Host node, boolean hasClaim) {
        Program program = job.spec().program();
        String firstPod = name(0) + "." + SERVICE + "." + namespace + ".svc";
        ContainerBuilder container =
                template.container(PodVariables.inline(job, host, node, firstPod))
                        .withName(CONTAINER)
                        .withImage(PodProgram.image(program))
                        .withCommand(PodProgram.command(program))
                        .withResources(resources(host, hasClaim));
        if (template.mounts(program.directory())) {
            container.withWorkingDir(program.directory());
        }
        return container
                .addNewEnvFrom()
                .withNewSecretRef()
                .withName(secretName())
                .endSecretRef()
                .endEnvFrom();
    }

    private ResourceRequirements resources(int host, boolean hasClaim) {
        Resources booked = job.placement().orElseThrow().hosts().get(host).resources();
        ResourceRequirementsBuilder resources =
                new ResourceRequirementsBuilder()
                        .addToRequests("cpu", new Quantity(Integer.toString(booked.cpus().size())));
        if (booked.memoryMib() > 0) {
            Quantity memory = new Quantity(booked.memoryMib() + "Mi");
            resources.addToRequests("memory", memory).addToLimits("memory", memory);
        }
        if (booked.diskMib() > 0) {
            resources.addToRequests("ephemeral-storage", new Quantity(booked.diskMib() + "Mi"));
        }
        if (hasClaim) {
            resources.addNewClaim().withName(CLAIM).endClaim();
        }
        return resources.build();
    }

    private Volume scriptVolume() {
        return new VolumeBuilder()
                .withName(SCRIPT_VOLUME)
                .withNewSecret()
                .withSecretName(secretName())
                .addNewItem()
                .withKey(PodVariables.SCRIPT)
                .withMode(READ_AND_EXECUTE)
                .withPath(PodProgram.FILE)
                .endItem()
                .endSecret()
                .build();
    }

    public ResourceClaim claim(int host, ResourceClaimSpec spec) {
        return new ResourceClaimBuilder()
                .withMetadata(
                        own(new ObjectMetaBuilder(), name(host))
                                .addToLabels(RANK, Integer.toString(host))
                                .build())
                .withSpec(spec)
                .build();
    }

    /**
     * Holds the script and the variables for all of the pods.
     *
     * @param environment as it is stored: entries that each end in a NUL
     * @throws IllegalArgumentException in the user's words, if they are too large for a Secret
     */
    public Secret secret(ByteString script, ByteString environment) {
        return new SecretBuilder()
                .withMetadata(own(new ObjectMetaBuilder(), secretName()).build())
                .withImmutable(true)
                .withData(PodVariables.secret(PodProgram.executable(script), environment))
                .build();
    }

    private ObjectMetaBuilder own(ObjectMetaBuilder metadata, String name) {
        return metadata.withName(name)
                .withNamespace(namespace)
                .addToLabels(INSTANCE, instance)
                .addToLabels(JOB, Long.toString(job.id()))
                .addToLabels(ATTEMPT, Integer.toString(job.attempt()));
    }
}
