package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.cli.job.Dialect;
import dev.berth.cli.job.ForegroundJob;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;

/** {@code srun}. */
public final class SrunCommand extends FlaggedCommand {
    private final Instance instance;

    public SrunCommand(Instance instance) {
        super(
                FlagParser.stoppingAtOperand(
                        ForegroundJob.flagsAfter(SlurmVersion.FLAG, CommonFlags.HELP)),
                new Usage(
                        "srun [FLAGS] COMMAND [ARGUMENT...]",
                        "Run a command once for each task",
                        "Inside a job it runs a step on the job's hardware; elsewhere it is a job"
                                + " of its own.",
                        "srun --ntasks=2 --gpus-per-task=1 --label printenv CUDA_VISIBLE_DEVICES"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        if (arguments.has(SlurmVersion.FLAG)) {
            return SlurmVersion.print(caller);
        }
        if (arguments.operands().isEmpty()) {
            caller.printError("srun: fatal: No command given to execute.\n");
            return ExitStatus.FAILURE;
        }
        return new ForegroundJob(caller, arguments, Dialect.SRUN).run(instance.controller(caller));
    }
}
