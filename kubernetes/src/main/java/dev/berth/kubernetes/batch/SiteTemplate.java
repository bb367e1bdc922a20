package dev.berth.kubernetes.batch;

import dev.berth.scheduler.job.User;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSecurityContextBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What a site's PodTemplate adds to a job's pods. It has no say in who runs what, where, or with
 * how much. Where it is silent, a pod meets the restricted Pod Security level.
 */
final class SiteTemplate {
    private final ObjectMeta metadata;
    private final PodSpec pod;
    private final Container container;

    SiteTemplate(Optional<PodTemplateSpec> template) {
        metadata = template.map(PodTemplateSpec::getMetadata).orElseGet(ObjectMeta::new);
        pod = template.map(PodTemplateSpec::getSpec).orElseGet(PodSpec::new);
        container =
                pod.getContainers().isEmpty() ? new Container() : pod.getContainers().getFirst();
    }

    ObjectMetaBuilder metadata() {
        return new ObjectMetaBuilder()
                .addToLabels(metadata.getLabels())
                .addToAnnotations(metadata.getAnnotations());
    }

    /** Only the fields named here pass, so that no later field of Kubernetes' can move a pod. */
    PodSpecBuilder pod(User user, Set<Long> groups) {
        return new PodSpecBuilder()
                .withVolumes(pod.getVolumes())
                .withTolerations(pod.getTolerations())
                .withImagePullSecrets(pod.getImagePullSecrets())
                .withServiceAccountName(pod.getServiceAccountName())
                .withPriorityClassName(pod.getPriorityClassName())
                .withRuntimeClassName(pod.getRuntimeClassName())
                .withHostNetwork(pod.getHostNetwork())
                .withHostIPC(pod.getHostIPC())
                .withHostAliases(pod.getHostAliases())
                .withDnsPolicy(pod.getDnsPolicy())
                .withDnsConfig(pod.getDnsConfig())
                .withEnableServiceLinks(false)
                // As process 1 the script would ignore SIGTERM, and would have orphans to reap.
                .withShareProcessNamespace(true)
                .withSecurityContext(podSecurity(user, groups));
    }

    private PodSecurityContext podSecurity(User user, Set<Long> groups) {
        PodSecurityContextBuilder security =
                new PodSecurityContextBuilder(pod.getSecurityContext());
        Set<Long> others = new TreeSet<>(groups);
        others.remove(user.gid());
        if (pod.getSecurityContext() != null) {
            others.addAll(pod.getSecurityContext().getSupplementalGroups());
        }
        if (!security.hasSeccompProfile()) {
            security.withNewSeccompProfile().withType("RuntimeDefault").endSeccompProfile();
        }
        return security.withRunAsUser(user.uid())
                .withRunAsGroup(user.gid())
                .withRunAsNonRoot(user.uid() != 0)
                .withSupplementalGroups(List.copyOf(others))
                .build();
    }

    /** Berth's variables come first, so that the site's can refer to them. */
    ContainerBuilder container(List<EnvVar> variables) {
        Set<String> taken = variables.stream().map(EnvVar::getName).collect(Collectors.toSet());
        return new ContainerBuilder()
                .withEnv(variables)
                .addAllToEnv(
                        container.getEnv().stream()
                                .filter(variable -> !taken.contains(variable.getName()))
                                .toList())
                .withEnvFrom(container.getEnvFrom())
                .withVolumeMounts(container.getVolumeMounts())
                .withVolumeDevices(container.getVolumeDevices())
                .withWorkingDir(container.getWorkingDir())
                .withImagePullPolicy(container.getImagePullPolicy())
                .withSecurityContext(containerSecurity());
    }

    /** It inherits the pod's user. */
    private SecurityContext containerSecurity() {
        SecurityContextBuilder security =
                new SecurityContextBuilder(container.getSecurityContext());
        if (!security.hasAllowPrivilegeEscalation()
                && !Boolean.TRUE.equals(security.getPrivileged())) {
            security.withAllowPrivilegeEscalation(false);
        }
        return security.withRunAsUser(null)
                .withRunAsGroup(null)
                .withRunAsNonRoot(null)
                .editOrNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .build();
    }

    /** Whether the folder is one of its mounts, or inside one. */
    boolean mounts(String folder) {
        return PodProgram.isText(folder)
                && container.getVolumeMounts().stream()
                        .anyMatch(
                                mount ->
                                        Path.of(folder)
                                                .normalize()
                                                .startsWith(mount.getMountPath()));
    }
}
