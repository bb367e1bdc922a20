package dev.berth.formats.slurm.job;

import dev.berth.formats.flags.Arguments;
import dev.berth.formats.nvidia.GpuVariables;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The SLURM_* variables that tell a job what it asked for and what it got. The shepherd adds
 * SLURM_TASK_PID.
 */
public final class JobVariables {

    private static final String JOB_ID = "SLURM_JOB_ID";
    private static final String CLUSTER = "SLURM_CLUSTER_NAME";
    private static final String BERTH = "berth";

    /** Flags whose value the job is told as it was written. */
    private static final Map<String, String> AS_WRITTEN =
            Map.of(
                    "gpus",
                    "SLURM_GPUS",
                    "gpus-per-node",
                    "SLURM_GPUS_PER_NODE",
                    "gpus-per-socket",
                    "SLURM_GPUS_PER_SOCKET",
                    "gpus-per-task",
                    "SLURM_GPUS_PER_TASK",
                    "gpu-bind",
                    "SLURM_GPU_BIND",
                    "distribution",
                    "SLURM_DISTRIBUTION");

    private static final Map<Quantity, String> COUNTS =
            Map.of(
                    Quantity.TASKS_PER_HOST, "SLURM_NTASKS_PER_NODE",
                    Quantity.TASKS_PER_SOCKET, "SLURM_NTASKS_PER_SOCKET",
                    Quantity.TASKS_PER_CORE, "SLURM_NTASKS_PER_CORE",
                    Quantity.TASKS_PER_GPU, "SLURM_NTASKS_PER_GPU",
                    Quantity.CPUS_PER_TASK, "SLURM_CPUS_PER_TASK",
                    Quantity.CPUS_PER_GPU, "SLURM_CPUS_PER_GPU",
                    Quantity.THREADS_PER_CORE, "SLURM_THREADS_PER_CORE",
                    Quantity.MEMORY_PER_HOST, "SLURM_MEM_PER_NODE",
                    Quantity.MEMORY_PER_CPU, "SLURM_MEM_PER_CPU",
                    Quantity.MEMORY_PER_GPU, "SLURM_MEM_PER_GPU");

    /** Set for some jobs only, so a job submitted from inside another must not inherit them. */
    private static final Pattern OF_ONE_JOB =
            Pattern.compile(
                    "SLURM_(JOB_.*|ARRAY_.*|RESTART_COUNT|EXPORT_ENV|OPEN_MODE|GPU_BIND|STEP.*|NTASKS.*|NPROCS|GPUS.*|CPUS_PER_.*|MEM_PER_.*|THREADS_PER_CORE|DISTRIBUTION|SHARDS_ON_NODE)");

    private JobVariables() {}

    /**
     * The Berth job that a process belongs to. A job of the real Slurm, in which Berth may be
     * running, is none.
     */
    public static OptionalLong currentJob(Map<String, String> environment) {
        String id = environment.getOrDefault(JOB_ID, "");
        return BERTH.equals(environment.get(CLUSTER)) && id.matches("\\d{1,18}")
                ? OptionalLong.of(Long.parseLong(id))
                : OptionalLong.empty();
    }

    /** Drops what describes the job that a new job is being submitted from. */
    public static void forgetJob(Map<String, String> environment) {
        environment
                .keySet()
                .removeIf(name -> name.startsWith("SLURM_") && OF_ONE_JOB.matcher(name).matches());
    }

    /** Drops those whose text the job's user wrote, for a program that runs with other rights. */
    public static void forgetUsersWords(Map<String, String> variables) {
        Stream.of("NAME", "ACCOUNT", "QOS", "RESERVATION")
                .forEach(name -> variables.remove("SLURM_JOB_" + name));
    }

    /** What is known at submission. */
    public static Map<String, String> ofRequest(Arguments arguments, Request request) {
        Map<String, String> variables = new TreeMap<>();
        AS_WRITTEN.forEach(
                (flag, name) ->
                        arguments
                                .value(RequestFlags.named(flag))
                                .ifPresent(value -> variables.put(name, value)));
        COUNTS.forEach(
                (quantity, name) ->
                        request.count(quantity)
                                .ifPresent(value -> variables.put(name, Long.toString(value))));
        return variables;
    }

    /** What only a whole job is told of its flags, as they were written. */
    public static Map<String, String> ofSubmission(Arguments arguments) {
        Map<String, String> variables = new TreeMap<>();
        set(
                variables,
                arguments.value(ConditionFlags.DEPENDENCY).orElse(""),
                "SLURM_JOB_DEPENDENCY");
        // Its steps' files must survive a requeue as its own do.
        set(variables, JobFlags.appends(arguments) ? "a" : "", "SLURM_OPEN_MODE");
        return variables;
    }

    /** What is true of a running job wherever it is read. */
    public static Map<String, String> ofJob(Job job) {
        Placement whole = job.placement().orElseThrow();
        Map<String, String> variables = new LinkedHashMap<>();
        set(variables, job.id(), JOB_ID, "SLURM_JOBID");
        set(variables, job.spec().name(), "SLURM_JOB_NAME");
        set(variables, job.user().name(), "SLURM_JOB_USER");
        set(variables, job.user().uid(), "SLURM_JOB_UID");
        set(variables, job.user().gid(), "SLURM_JOB_GID");
        set(variables, whole.partition(), "SLURM_JOB_PARTITION");
        set(variables, job.spec().label(JobSpec.Label.ACCOUNT), "SLURM_JOB_ACCOUNT");
        set(variables, job.spec().label(JobSpec.Label.QOS), "SLURM_JOB_QOS");
        set(variables, job.spec().lease(), "SLURM_JOB_RESERVATION");
        set(variables, BERTH, CLUSTER);
        set(
                variables,
                job.progress().started().orElseThrow().getEpochSecond(),
                "SLURM_JOB_START_TIME");
        job.deadline().ifPresent(end -> set(variables, end.getEpochSecond(), "SLURM_JOB_END_TIME"));
        set(
                variables,
                HostLists.compress(whole.hostNames()),
                "SLURM_JOB_NODELIST",
                "SLURM_NODELIST");
        set(variables, whole.hosts().size(), "SLURM_JOB_NUM_NODES", "SLURM_NNODES");
        set(variables, runs(whole, part -> cpus(job, part)), "SLURM_JOB_CPUS_PER_NODE");

        set(variables, runs(whole, part -> part.tasks().size()), "SLURM_TASKS_PER_NODE");
        setArray(variables, job);
        if (job.attempt() > 0) {
            set(variables, job.attempt(), "SLURM_RESTART_COUNT");
        }
        // Libraries take SLURM_NTASKS to mean that they were launched as tasks, so a script has it
        // only if it counted some.
        if (JobSpec.countsTasks(job.spec().request())) {
            set(variables, whole.taskCount(), "SLURM_NTASKS", "SLURM_NPROCS");
        }
        return variables;
    }

    /**
     * What all of a step's tasks on one host are told. Where Slurm has an old and a new name, both
     * are set.
     */
    public static Map<String, String> ofStep(Job job, Step step, Host host) {
        Placement whole = job.placement().orElseThrow();
        boolean isScript = step.id().number() == StepId.BATCH;
        Placement tasks = isScript ? whole : step.placement().orElseThrow();
        Resources here = whole.on(host.name()).orElseThrow().resources();
        Map<String, String> variables = ofJob(job);
        set(variables, host.name(), "SLURMD_NODENAME");

        set(variables, tasks.hostNames().indexOf(host.name()), "SLURM_NODEID");

        set(variables, cpus(job, whole.on(host.name()).orElseThrow()), "SLURM_CPUS_ON_NODE");
        List<Task> own = step.placement().orElseThrow().on(host.name()).orElseThrow().tasks();
        set(
                variables,
                own.stream()
                        .map(task -> Integer.toString(task.rank()))
                        .collect(Collectors.joining(",")),
                "SLURM_GTIDS");
        setGpus(variables, host.hardware(), here, isScript ? List.of() : own);
        if (!isScript) {
            set(variables, step.id().number(), "SLURM_STEP_ID", "SLURM_STEPID");
            set(variables, HostLists.compress(tasks.hostNames()), "SLURM_STEP_NODELIST");
            set(variables, tasks.hosts().size(), "SLURM_STEP_NUM_NODES", "SLURM_NNODES");
            set(
                    variables,
                    tasks.taskCount(),
                    "SLURM_STEP_NUM_TASKS",
                    "SLURM_NTASKS",
                    "SLURM_NPROCS");
            set(
                    variables,
                    runs(tasks, part -> part.tasks().size()),
                    "SLURM_STEP_TASKS_PER_NODE",
                    "SLURM_TASKS_PER_NODE");
        }
        return variables;
    }

    /** A host whose cores are unsaid books none, so the job is told what it asked for. */
    private static int cpus(Job job, HostPlacement part) {
        if (!part.resources().cpus().isEmpty()) {
            return part.resources().cpus().size();
        }
        Request request = job.spec().request();
        long asked =
                Math.max(
                        request.count(Quantity.CPUS_PER_TASK).orElse(1) * part.tasks().size(),
                        request.count(Quantity.CPUS_PER_GPU).orElse(0)
                                * part.resources().deviceNames().stream()
                                        .filter(name -> name.startsWith("gpu"))
                                        .count());
        return Math.clamp(
                Math.max(asked, request.count(Quantity.CPUS_PER_HOST).orElse(0)),
                1,
                Integer.MAX_VALUE);
    }

    private static void setArray(Map<String, String> variables, Job job) {
        if (job.part().isEmpty()) {
            return;
        }
        Indices all = job.spec().array().orElseThrow().indices();
        set(variables, job.family(), "SLURM_ARRAY_JOB_ID");
        set(variables, job.part().get().indices().first(), "SLURM_ARRAY_TASK_ID");
        set(variables, all.size(), "SLURM_ARRAY_TASK_COUNT");
        set(variables, all.first(), "SLURM_ARRAY_TASK_MIN");
        set(variables, all.last(), "SLURM_ARRAY_TASK_MAX");
        set(
                variables,
                all.runs().size() == 1 ? all.runs().getFirst().step() : 1,
                "SLURM_ARRAY_TASK_STEP");
    }

    private static void setGpus(
            Map<String, String> variables, Hardware hardware, Resources here, List<Task> tasks) {
        String gpus = GpuVariables.numbers(hardware, here.deviceNames());
        if (gpus.isEmpty()) {
            return;
        }
        set(variables, gpus, "SLURM_JOB_GPUS");
        set(variables, gpus.split(",", -1).length, "SLURM_GPUS_ON_NODE");
        set(
                variables,
                GpuVariables.numbers(
                        hardware, tasks.stream().flatMap(task -> task.devices().stream()).toList()),
                "SLURM_STEP_GPUS");
        here.shares()
                .forEach(
                        (card, units) ->
                                hardware.device(card)
                                        .filter(device -> device.shards() > 0)
                                        .ifPresent(
                                                _ ->
                                                        set(
                                                                variables,
                                                                units,
                                                                "SLURM_SHARDS_ON_NODE")));
    }

    /** {@code position} is the task's place among the step's tasks on its host. */
    public static Map<String, String> ofTask(Task task, int position) {
        return Map.of(
                "SLURM_PROCID",
                Integer.toString(task.rank()),
                "SLURM_LOCALID",
                Integer.toString(position));
    }

    /** A number for each host, with repeats folded: {@code 2(x3),1}. */
    private static String runs(Placement placement, ToIntFunction<HostPlacement> number) {
        int[] numbers = placement.hosts().stream().mapToInt(number).toArray();
        StringJoiner text = new StringJoiner(",");
        int start = 0;
        for (int at = 1; at <= numbers.length; at++) {
            if (at == numbers.length || numbers[at] != numbers[start]) {
                text.add(numbers[start] + (at - start > 1 ? "(x" + (at - start) + ")" : ""));
                start = at;
            }
        }
        return text.toString();
    }

    /** An empty value leaves the variables unset. */
    private static void set(Map<String, String> variables, Object value, String... names) {
        String text = value.toString();
        for (String name : text.isEmpty() ? new String[0] : names) {
            variables.put(name, text);
        }
    }
}
