package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.cli.job.Dialect;
import dev.berth.cli.job.ForegroundJob;
import dev.berth.cli.job.ParentJob;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.step.StepFlags;
import dev.berth.formats.slurm.step.StepInputs;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.Job;

import java.util.List;
import java.util.Optional;

/** {@code srun}. */
public final class SrunCommand extends FlaggedCommand {
    private static final FlagParser PARSER =
            FlagParser.stoppingAtOperand(
                    ForegroundJob.flagsAfter(
                            StartEstimate.FLAG,
                            SlurmVersion.FLAG,
                            CommonFlags.HELP.withAlias("usage")));
    private static final StepInputs VARIABLES = new StepInputs(PARSER.flags());

    private final Instance instance;

    public SrunCommand(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "srun [FLAGS] COMMAND [ARGUMENT...]",
                        "Run a command once for each task",
                        "Inside a job it runs a step on the job's hardware; elsewhere it is a job"
                                + " of its own.",
                        "srun --ntasks=2 --gpus-per-task=1 --label printenv CUDA_VISIBLE_DEVICES"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments given) {
        if (given.has(SlurmVersion.FLAG)) {
            return SlurmVersion.print(caller);
        }
        if (given.value(StepFlags.MPI).filter("list"::equals).isPresent()) {
            caller.print(
                    "MPI plugin types are...\n\t"
                            + String.join("\n\t", StepFlags.MPI_TYPES)
                            + "\n");
            return ExitStatus.DONE;
        }

        boolean testOnly = given.has(StartEstimate.FLAG);
        if (given.operands().isEmpty() && !testOnly) {
            caller.printError("srun: fatal: No command given to execute.\n");
            return ExitStatus.FAILURE;
        }
        ControllerClient controller = instance.controller(caller);
        if (testOnly) {
            Arguments flags =
                    new Arguments(
                            VARIABLES
                                    .under(given, caller.environment(), Optional.empty())
                                    .matches(),
                            given.operands().isEmpty() ? List.of("true") : given.operands());
            return StartEstimate.print(
                    caller,
                    controller,
                    new ForegroundJob(caller, flags, Dialect.SRUN).spec(),
                    Dialect.SRUN);
        }
        Optional<Job> parent = ParentJob.find(caller, given, controller, Dialect.SRUN);
        return new ForegroundJob(
                        caller, VARIABLES.under(given, caller.environment(), parent), Dialect.SRUN)
                .run(controller, parent);
    }
}
