package dev.berth.formats.slurm.step;

import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.InputVariables;
import dev.berth.formats.flags.Match;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.slurm.job.JobVariables;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Job;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * srun's input variables. Many are also given to a job to describe it, and Slurm's steps inherit by
 * reading them back. Berth's inherit from the job itself, so those count only once something has
 * changed them.
 */
public final class StepInputs {
    private static final Flag TASKS = RequestFlags.named("ntasks");
    private static final Flag HOSTS = RequestFlags.named("nodes");

    /** Between them these say how many tasks go where. */
    private static final List<Flag> LAYOUT =
            List.of(
                    TASKS,
                    HOSTS,
                    RequestFlags.named("ntasks-per-node"),
                    RequestFlags.named("ntasks-per-gpu"),
                    RequestFlags.named("nodelist"));

    private final InputVariables table;

    /** For a command with these flags. */
    public StepInputs(List<Flag> flags) {
        table =
                InputVariables.of(flags)
                        .prefixed(
                                "SLURM_",
                                "account",
                                "constraint",
                                "cpu-bind",
                                "cpus-per-gpu",
                                "cpus-per-task",
                                "dependency",
                                "disable-status",
                                "distribution",
                                "exact",
                                "exclusive",
                                "external-launcher",
                                "gpu-bind",
                                "gpus",
                                "gpus-per-node",
                                "gpus-per-task",
                                "gres",
                                "gres-flags",
                                "hint",
                                "immediate",
                                "job-name",
                                "mem-bind",
                                "mem-per-cpu",
                                "mem-per-gpu",
                                "ntasks-per-core",
                                "ntasks-per-gpu",
                                "ntasks-per-node",
                                "ntasks-per-socket",
                                "open-mode",
                                "overcommit",
                                "overlap",
                                "partition",
                                "qos",
                                "reservation",
                                "signal",
                                "threads-per-core",
                                "wait")
                        .prefixed("SRUN_", "container", "cpus-per-task", "error", "input", "output")
                        .with("SLURM_EXPORT_ENV", "export")
                        .with("SRUN_EXPORT_ENV", "export")
                        .with("SLURM_JOB_NUM_NODES", "nodes")
                        .with("SLURM_NNODES", "nodes")
                        .with("SLURM_NPROCS", "ntasks")
                        .with("SLURM_NTASKS", "ntasks")
                        .with("SLURM_KILL_BAD_EXIT", "kill-on-bad-exit")
                        .with("SLURM_LABELIO", "label")
                        .with("SLURM_MEM_PER_NODE", "mem")
                        .with(StepVariables.MPI_TYPE, "mpi")
                        .with("SLURM_REMOTE_CWD", "chdir")
                        .with("SLURM_WORKING_DIR", "chdir")
                        .with("SLURM_REQ_SWITCH", "switches")
                        .with("SLURM_STDERRMODE", "error")
                        .with("SLURM_STDINMODE", "input")
                        .with("SLURM_STDOUTMODE", "output")
                        .with("SLURM_STEP_GRES", "gres")
                        .with("SLURM_TIMELIMIT", "time")
                        .with("SLURM_UNBUFFEREDIO", "unbuffered");
    }

    /** The command line over the variables, for a new job or a step of this one. */
    public Arguments under(
            Arguments commandLine, Map<String, String> environment, Optional<Job> parent) {
        Map<String, String> variables = new HashMap<>(environment);
        boolean describesParent =
                parent.filter(
                                job ->
                                        JobVariables.currentJob(environment)
                                                .equals(OptionalLong.of(job.id())))
                        .isPresent();
        if (environment.containsKey("SLURM_JOB_ID") && !describesParent) {
            // They are of another job, perhaps one of the real Slurm.
            JobVariables.forgetJob(variables);
            variables.keySet().removeIf(name -> name.matches("SLURM_(NNODES|CPU_BIND|MEM_BIND)"));
        }
        List<Match> matches = new ArrayList<>(table.read(variables).matches());
        if (parent.isPresent()) {
            boolean isLaidOut = LAYOUT.stream().anyMatch(commandLine::has);
            matches.removeIf(
                    match ->
                            match.is(JobFlags.NAME)
                                    || (isLaidOut && LAYOUT.stream().anyMatch(match::is))
                                    || describes(match, parent.get()));
        }
        return commandLine.over(new Arguments(matches, List.of()));
    }

    private static boolean describes(Match match, Job job) {
        Placement placement = job.placement().orElseThrow();
        if (match.is(TASKS) || match.is(HOSTS)) {
            return match.value()
                    .equals(
                            Integer.toString(
                                    match.is(TASKS)
                                            ? placement.taskCount()
                                            : placement.hosts().size()));
        }
        List<Requirement> asked =
                RequestFlags.read(new Arguments(List.of(match), List.of())).shape().requirements();
        return !asked.isEmpty() && job.spec().request().shape().requirements().containsAll(asked);
    }
}
