package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.cli.job.Allocation;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.InputVariables;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.slurm.job.ScriptFlags;
import dev.berth.formats.slurm.step.StepFlags;

import java.util.Set;

/** {@code salloc}. */
public final class SallocCommand extends FlaggedCommand {
    /** These are about a job's own processes, and this job has none. */
    private static final Set<String> NOT_FOR_ALLOCATIONS =
            Set.of("output", "error", "input", "open-mode", "export", "propagate");

    private static final FlagParser PARSER =
            FlagParser.stoppingAtOperand(
                    JobFlags.after(
                                    JobFlags.IMAGE.refused(
                                            "salloc runs its command here; give the image to srun"),
                                    Allocation.NO_SHELL,
                                    Allocation.KILL_COMMAND,
                                    StepFlags.IMMEDIATE,
                                    StepFlags.QUIET,
                                    StepFlags.X11,
                                    ScriptFlags.HOST_FILE,
                                    Flag.plain("bell", ""),
                                    Flag.plain("no-bell", ""),
                                    SlurmVersion.FLAG,
                                    CommonFlags.HELP.withAlias("usage"))
                            .stream()
                            .filter(flag -> !NOT_FOR_ALLOCATIONS.contains(flag.name()))
                            .toList());

    private static final InputVariables VARIABLES =
            InputVariables.of(PARSER.flags())
                    .with("SLURM_HINT", "hint")
                    .prefixed(
                            "SALLOC_",
                            "account",
                            "constraint",
                            "container",
                            "core-spec",
                            "cpus-per-gpu",
                            "exclusive",
                            "gpu-bind",
                            "gpu-freq",
                            "gpus",
                            "gpus-per-node",
                            "gpus-per-task",
                            "gres",
                            "gres-flags",
                            "hint",
                            "immediate",
                            "mem-bind",
                            "mem-per-cpu",
                            "mem-per-gpu",
                            "partition",
                            "qos",
                            "reservation",
                            "signal",
                            "thread-spec",
                            "threads-per-core")
                    .with("SALLOC_KILL_CMD", "kill-command")
                    .with("SALLOC_MEM_PER_NODE", "mem")
                    .with("SALLOC_REQ_SWITCH", "switches")
                    .with("SALLOC_TIMELIMIT", "time");

    private final Instance instance;

    public SallocCommand(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "salloc [FLAGS] [COMMAND [ARGUMENT...]]",
                        "Hold hardware while a command or a shell runs",
                        "The command runs here, not on that hardware; inside it, srun runs steps"
                                + " there.",
                        "salloc --gpus=2 --time=1:00:00"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        if (arguments.has(SlurmVersion.FLAG)) {
            return SlurmVersion.print(caller);
        }
        return Allocation.run(
                caller,
                instance.controller(caller),
                arguments.over(VARIABLES.read(caller.environment())));
    }
}
