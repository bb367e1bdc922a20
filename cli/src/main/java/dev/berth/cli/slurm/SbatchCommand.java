package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.cli.job.BatchJob;
import dev.berth.cli.job.Dialect;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.placement.answer.Verdict;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.job.StepId;

/** {@code sbatch}. */
public final class SbatchCommand extends FlaggedCommand {
    private static final Flag PARSABLE = Flag.plain("parsable", "Print the job's id alone");
    private static final Flag QUIET =
            Flag.plain("quiet", "Print nothing but errors").withShort('Q');
    private static final Flag TEST_ONLY =
            Flag.plain("test-only", "Say where the job would go, and submit nothing");
    private static final FlagParser PARSER =
            FlagParser.stoppingAtOperand(
                    JobFlags.after(
                            BatchJob.WRAP,
                            BatchJob.WAIT,
                            PARSABLE,
                            QUIET,
                            TEST_ONLY,
                            SlurmVersion.FLAG,
                            CommonFlags.HELP));

    private final Instance instance;

    public SbatchCommand(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "sbatch [FLAGS] [SCRIPT [ARGUMENT...]]",
                        "Queue a batch script",
                        "Its #SBATCH lines count unless the command line overrides them. Output"
                                + " goes to slurm-ID.out.",
                        "sbatch --gres=gpu:1 --time=2:00:00 train.sh"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        if (arguments.has(SlurmVersion.FLAG)) {
            return SlurmVersion.print(caller);
        }
        ControllerClient controller = instance.controller(caller);
        BatchJob job = BatchJob.read(caller, arguments, PARSER, Dialect.SBATCH);
        if (job.flags().has(TEST_ONLY)) {
            Allocator.Assessment assessment =
                    controller.assess(RequestFlags.read(job.flags()), false);
            Verdict verdict = assessment.answer().verdict();
            if (verdict == Verdict.NEVER || verdict == Verdict.INVALID) {
                throw Dialect.SBATCH.refusal(assessment, false);
            }
            caller.printError(
                    "sbatch: "
                            + AnswerText.word(verdict)
                            + ": "
                            + new AnswerText(assessment).line()
                            + "\n");
            return ExitStatus.DONE;
        }
        StepId script = job.submit(caller, controller, Dialect.SBATCH).step();
        if (job.flags().has(PARSABLE)) {
            caller.print(script.job() + "\n");
        } else if (!job.flags().has(QUIET)) {
            caller.print("Submitted batch job " + script.job() + "\n");
        }
        return job.flags().has(BatchJob.WAIT)
                ? BatchJob.await(caller, controller, script, Dialect.SBATCH)
                : ExitStatus.DONE;
    }
}
