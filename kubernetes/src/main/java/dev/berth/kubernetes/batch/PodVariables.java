package dev.berth.kubernetes.batch;

import com.google.protobuf.ByteString;

import dev.berth.formats.slurm.job.JobVariables;
import dev.berth.placement.cluster.Host;
import dev.berth.protocol.NativeText;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.StepSpec;

import io.fabric8.kubernetes.api.model.EnvVar;

import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A pod's environment: the submitter's in the Secret, and what tells of the job in plain sight. */
final class PodVariables {
    /**
     * The script's key in the Secret. Every key becomes a variable, so the pod covers this one with
     * the script's path.
     */
    static final String SCRIPT = "BERTH_SCRIPT";

    private static final int MAX_SECRET_BYTES = 1 << 20;

    /** PyTorch's usual one. A pod has an address of its own, so jobs do not collide. */
    private static final String MASTER_PORT = "29500";

    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,252}");

    /** These name the submitting machine's files, sockets or devices, or would hide the image's. */
    private static final Pattern OF_THE_MACHINE =
            Pattern.compile(
                    "_|(OLD)?PWD|SHLVL|SHELL|HOME|HOSTNAME|MAIL|DISPLAY|XAUTHORITY|TMPDIR|TMUX.*|STY|BASH_ENV|ENV"
                        + "|(MAN|INFO|PYTHON|CLASS|C|LIBRARY_|PKG_CONFIG_|CMAKE_PREFIX_)?PATH|LD_.*"
                        + "|(PYTHON|JAVA_|CUDA_)HOME|VIRTUAL_ENV.*|_?CONDA_.*|MAMBA_.*"
                        + "|_*LMOD_.*|MODULE.*|LOADEDMODULES|_LMFILES_|_ModuleTable.*"
                        + "|SSH_.*|XDG_.*|DBUS_.*|KRB5CCNAME|SSL_CERT_(FILE|DIR)|KUBECONFIG|KUBERNETES_.*"
                        + "|.*_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK|PMIX?_.*"
                        + "|BERTH_(HOME|SCRIPT)|SLURM_(CONF|TASK_PID|GTIDS|CPU_BIND.*|MEM_BIND.*)|LOCAL_RANK");

    /** A container numbers its devices anew, and runs the script once whatever the tasks. */
    private static final Set<String> UNTRUE =
            Set.of("SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "SLURM_GTIDS");

    private PodVariables() {}

    static List<EnvVar> inline(Job job, int host, Host node, String firstPod) {
        Map<String, String> variables =
                new TreeMap<>(JobVariables.ofStep(job, everywhere(job), node));
        variables.keySet().removeAll(UNTRUE);
        for (String name : List.of("SLURM_PROCID", "RANK", "NODE_RANK")) {
            variables.put(name, Integer.toString(host));
        }
        variables.put("SLURM_LOCALID", "0");
        variables.put("WORLD_SIZE", Integer.toString(job.placement().orElseThrow().hosts().size()));
        variables.put("MASTER_ADDR", firstPod);
        variables.put("MASTER_PORT", MASTER_PORT);
        // The image's /etc/passwd will not know the uid, and libraries then look here.
        variables.put("USER", job.user().name());
        variables.put("LOGNAME", job.user().name());
        variables.put(SCRIPT, job.spec().program().isBatch() ? PodProgram.SCRIPT : "");
        return variables.entrySet().stream()
                .filter(entry -> PodProgram.isText(entry.getValue()))
                .map(
                        entry ->
                                new EnvVar(
                                        entry.getKey(), PodProgram.literal(entry.getValue()), null))
                .toList();
    }

    /** The job's script as a step that runs on all of its hosts. */
    static Step everywhere(Job job) {
        JobSpec spec = job.spec();
        Instant start = job.progress().started().orElseThrow();
        return Step.submitted(
                        job.step(StepId.BATCH),
                        new StepSpec(
                                spec.name(),
                                spec.request(),
                                Optional.empty(),
                                spec.program(),
                                StepSpec.Sharing.OVERLAP),
                        start)
                .start(job.placement().orElseThrow(), start);
    }

    /** A Secret's data. The kubelet takes these values as they are. */
    static Map<String, String> secret(ByteString script, ByteString environment) {
        Map<String, ByteString> data = new TreeMap<>();
        NativeText.variables(NativeText.decodeAll(environment))
                .forEach(
                        (name, value) -> {
                            if (NAME.matcher(name).matches()
                                    && !OF_THE_MACHINE.matcher(name).matches()
                                    && PodProgram.isText(value)) {
                                data.put(name, ByteString.copyFromUtf8(value));
                            }
                        });
        long variableBytes =
                data.entrySet().stream()
                        .mapToLong(entry -> entry.getKey().length() + entry.getValue().size())
                        .sum();
        if (script.size() + variableBytes > MAX_SECRET_BYTES) {
            throw new IllegalArgumentException(
                    "the script ("
                            + Math.ceilDiv(script.size(), 1024)
                            + " KiB) and the environment ("
                            + Math.ceilDiv(variableBytes, 1024)
                            + " KiB) are more than the 1 MiB that Kubernetes can hand to a pod; "
                            + (script.size() > variableBytes
                                    ? "move the script's data into the image or a volume"
                                    : "pass fewer variables, as with --export=NONE"));
        }
        data.put(SCRIPT, script);
        Map<String, String> encoded = new TreeMap<>();
        data.forEach(
                (name, value) ->
                        encoded.put(name, Base64.getEncoder().encodeToString(value.toByteArray())));
        return encoded;
    }
}
