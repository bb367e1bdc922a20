package dev.berth.kubernetes.batch;

import static dev.berth.kubernetes.batch.BatchJobs.ADA;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;

import dev.berth.protocol.NativeText;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.job.User;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.VolumeMount;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

class JobPodsTest {
    private static final Streams STREAMS = BatchJobs.to("out", false);
    private static final ByteString SCRIPT = ByteString.copyFromUtf8("#!/bin/bash\necho $(date)\n");

    private static Program program(String image, String... arguments) {
        return BatchJobs.program("/home/ada/work", STREAMS, image, arguments);
    }

    private static JobPods pods(User user, Program program, Optional<PodTemplateSpec> template) {
        return new JobPods("one", "jobs", BatchJobs.job(user, "$(HOME)", program), template);
    }

    private static JobPods plain() {
        return pods(ADA, program("ubuntu"), Optional.empty());
    }

    private static Pod second(JobPods pods) {
        return pods.pod(1, BatchJobs.host(1), Set.of(100L, 44L), true);
    }

    private static Container container(Program program) {
        return second(pods(ADA, program, Optional.empty())).getSpec().getContainers().getFirst();
    }

    private static Map<String, String> variables(Container container) {
        return container.getEnv().stream()
                .collect(Collectors.toMap(EnvVar::getName, EnvVar::getValue));
    }

    @Test
    void runsAsItsUserWithWhatWasBooked() {
        PodSpec spec = second(plain()).getSpec();
        assertThat(spec.getNodeName()).isNull();
        assertThat(spec.getAutomountServiceAccountToken()).isFalse();
        assertThat(spec.getSecurityContext().getRunAsUser()).isEqualTo(1234);
        assertThat(spec.getSecurityContext().getRunAsGroup()).isEqualTo(100);
        assertThat(spec.getSecurityContext().getRunAsNonRoot()).isTrue();
        assertThat(spec.getSecurityContext().getSupplementalGroups()).containsExactly(44L);
        assertThat(spec.getResourceClaims().getFirst().getResourceClaimName())
                .isEqualTo(plain().name(1));
        Container container = spec.getContainers().getFirst();
        assertThat(container.getResources().getRequests())
                .isEqualTo(Map.of("cpu", new Quantity("4"), "memory", new Quantity("2Gi")));
        assertThat(container.getResources().getLimits())
                .isEqualTo(Map.of("memory", new Quantity("2Gi")));
        assertThat(container.getResources().getClaims()).hasSize(1);
        assertThat(container.getWorkingDir()).isNull();
    }

    @Test
    void rootIsNotForbiddenToBeRoot() {
        Pod pod = second(pods(new User(0, 0, "root"), program("ubuntu"), Optional.empty()));
        assertThat(pod.getSpec().getSecurityContext().getRunAsNonRoot()).isFalse();
    }

    @Test
    void namesDifferByInstanceAndLeadToTheSecret() {
        JobPods other =
                new JobPods(
                        "two",
                        "jobs",
                        BatchJobs.job(ADA, "x", program("ubuntu")),
                        Optional.empty());
        assertThat(plain().name(1)).matches("berth-7-0-[0-9a-f]{8}-1").isNotEqualTo(other.name(1));
        assertThat(JobPods.secretName(second(plain()))).isEqualTo(plain().secretName());
    }

    @Test
    void tellsEachPodItsRankAndWhereTheFirstIs() {
        assertThat(variables(container(program("ubuntu"))))
                .containsAllEntriesOf(
                        Map.of(
                                "SLURM_JOB_ID",
                                "7",
                                "SLURM_NODEID",
                                "1",
                                "SLURM_PROCID",
                                "1",
                                "SLURMD_NODENAME",
                                "node1",
                                "SLURM_JOB_NODELIST",
                                "node[0-1]",
                                "SLURM_CPUS_ON_NODE",
                                "4",
                                "RANK",
                                "1",
                                "NODE_RANK",
                                "1",
                                "WORLD_SIZE",
                                "2",
                                "MASTER_ADDR",
                                plain().name(0) + ".berth.jobs.svc"))
                .doesNotContainKeys("SLURM_GTIDS", "SLURM_JOB_GPUS");
    }

    @Test
    void usersTextIsNotExpanded() {
        Container container = container(program("ubuntu", "$(RANK)", "$$", ""));
        assertThat(container.getCommand())
                .containsExactly("/run/berth/script", "$$(RANK)", "$$$$", "");
        assertThat(variables(container)).containsEntry("SLURM_JOB_NAME", "$$(HOME)");
    }

    @ParameterizedTest
    @CsvSource({
        "docker://ubuntu:24.04,ubuntu:24.04",
        "example.org#ml/torch:2,example.org/ml/torch:2",
        "docker://example.org#torch,example.org/torch"
    })
    void readsImages(String given, String image) {
        assertThat(container(program(given)).getImage()).isEqualTo(image);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "./train.sif",
                "/images/a.sqsh",
                "oras://example.org/a",
                "docker://",
                "two words"
            })
    void refusesImagesThatNoRegistryHas(String image) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> container(program(image)))
                .withMessageContaining("only images from a registry");
    }

    @Test
    void refusesWhatAPodCannotBeGiven() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> container(program("ubuntu", "caf" + (char) 0xDCE9)))
                .withMessageContaining("UTF-8");
        Streams withInput = new Streams("in.txt", "out", "out", false, false);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> container(BatchJobs.program("/", withInput, "ubuntu")))
                .withMessageContaining("--input");
    }

    @Test
    void theSecretHasTheScriptAndWhatIsNotThisMachines() {
        Map<String, String> data =
                plain().secret(
                                SCRIPT,
                                NativeText.encodeAll(
                                        List.of(
                                                "TOKEN=a$(B)\nc",
                                                "DATA_PATH=/data",
                                                "PATH=/bin",
                                                "LD_PRELOAD=x",
                                                "HOME=/h",
                                                "SSH_AUTH_SOCK=s",
                                                "KUBECONFIG=k",
                                                "CUDA_VISIBLE_DEVICES=0",
                                                "BERTH_HOME=b",
                                                "BERTH_SCRIPT=mine",
                                                "BASH_FUNC_f%%=() {}",
                                                "LATIN=" + (char) 0xDCE9)))
                        .getData();
        assertThat(data).containsOnlyKeys("TOKEN", "DATA_PATH", "BERTH_SCRIPT");
        assertThat(Base64.getDecoder().decode(data.get("TOKEN")))
                .asString(UTF_8)
                .isEqualTo("a$(B)\nc");
        assertThat(Base64.getDecoder().decode(data.get("BERTH_SCRIPT")))
                .isEqualTo(SCRIPT.toByteArray());
        assertThat(variables(container(program("ubuntu"))))
                .containsEntry("BERTH_SCRIPT", "/run/berth/script");
    }

    @Test
    void aScriptWithNoInterpreterGetsOne() {
        assertThat(PodProgram.executable(ByteString.copyFromUtf8("true\n")).toStringUtf8())
                .isEqualTo("#!/bin/sh\ntrue\n");
    }

    @Test
    void tooLargeAnEnvironmentIsRefused() {
        ByteString environment = NativeText.encodeAll(List.of("A=" + "x".repeat(1 << 20)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> plain().secret(SCRIPT, environment))
                .withMessageContainingAll("1 MiB", "--export");
    }

    @Test
    void aTemplateAddsButCannotUndo() {
        PodTemplateSpec template =
                BatchJobs.read(
                        """
                        metadata: {name: other, finalizers: [a/b], labels: {team: ml, berth/job: "9"}}
                        spec:
                          nodeName: elsewhere
                          nodeSelector: {zone: b}
                          activeDeadlineSeconds: 5
                          securityContext: {runAsUser: 0, fsGroup: 7}
                          tolerations: [{operator: Exists}]
                          volumes: [{name: home, emptyDir: {}}, {name: shm, emptyDir: {}}]
                          initContainers: [{name: first, image: x}]
                          containers:
                            - name: any
                              image: any
                              args: [extra]
                              resources: {limits: {cpu: "1"}}
                              securityContext: {runAsUser: 0, capabilities: {add: [IPC_LOCK]}}
                              env: [{name: RANK, value: "9"}, {name: SITE, value: $(USER)}]
                              volumeMounts: [{name: home, mountPath: /home/}, {name: shm, mountPath: /dev/shm}]
                        """,
                        PodTemplateSpec.class);
        Pod pod = second(pods(ADA, program("ubuntu"), Optional.of(template)));
        assertThat(pod.getMetadata().getLabels())
                .containsEntry("team", "ml")
                .containsEntry(JobPods.JOB, "7");
        assertThat(pod.getMetadata().getFinalizers()).isEmpty();
        PodSpec spec = pod.getSpec();
        assertThat(spec.getNodeName()).isNull();
        assertThat(spec.getNodeSelector()).isEmpty();
        assertThat(spec.getActiveDeadlineSeconds()).isNull();
        assertThat(spec.getInitContainers()).isEmpty();
        assertThat(spec.getTolerations()).hasSize(1);
        assertThat(spec.getSecurityContext().getRunAsUser()).isEqualTo(1234);
        assertThat(spec.getSecurityContext().getFsGroup()).isEqualTo(7);
        Container container = spec.getContainers().getFirst();
        assertThat(container.getArgs()).isEmpty();
        assertThat(container.getSecurityContext().getRunAsUser()).isNull();
        assertThat(container.getSecurityContext().getCapabilities().getAdd())
                .containsExactly("IPC_LOCK");
        assertThat(container.getResources().getLimits()).containsOnlyKeys("memory");
        assertThat(variables(container))
                .containsEntry("RANK", "1")
                .containsEntry("SITE", "$(USER)");
        assertThat(container.getVolumeMounts())
                .extracting(VolumeMount::getMountPath)
                .containsExactly("/home/", "/dev/shm", "/run/berth");
        assertThat(container.getWorkingDir()).isEqualTo("/home/ada/work");
        assertThat(new SiteTemplate(Optional.of(template)).mounts("/homework")).isFalse();
    }
}
