package dev.berth.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.cli.command.BatchFlags;
import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.InputVariables;
import dev.berth.formats.slurm.job.BatchScript;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.slurm.job.ScriptFlags;
import dev.berth.protocol.ControllerClient;

import java.io.IOException;
import java.util.regex.Pattern;

/** {@code berth submit}. */
public final class SubmitCommand extends FlaggedCommand {
    private static final FlagParser PARSER =
            FlagParser.stoppingAtOperand(ScriptFlags.after(CommonFlags.JSON, CommonFlags.HELP));
    private static final Pattern SHELL_SCRIPT =
            Pattern.compile("\\A\ufeff?#![^\\n]*[/ ](ba|da|k|z|c|tc)?sh\\b");
    private static final int ENOUGH_TO_TELL = 16 << 10;

    /** What is submitted from a lease's shell stays in the lease. */
    private static final InputVariables LEASE =
            InputVariables.of(PARSER.flags()).prefixed("SBATCH_", "reservation");

    private final Instance instance;

    public SubmitCommand(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "berth submit [FLAGS] SCRIPT|COMMAND [ARGUMENT...]",
                        "Queue a job and print its id",
                        "A shell script is copied as it is now, and its #SBATCH lines count. Output"
                                + " goes to berth-ID.out.",
                        "berth submit --gpus=1 --time=2h python train.py"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments given) {
        Arguments arguments = given.over(LEASE.read(caller.environment()));
        var _ = BatchFlags.request(caller, arguments);
        if (arguments.operands().isEmpty()
                && !arguments.has(ScriptFlags.WRAP)
                && caller.foreground().isInteractive()) {
            throw new BadInputException(
                    "nothing to run; give a script or a command, as in: berth submit --gpus=1"
                            + " python train.py");
        }
        ControllerClient controller = instance.controller(caller);
        BatchJob job =
                isCommand(caller, arguments)
                        ? BatchJob.ofCommand(arguments)
                        : BatchJob.read(caller, arguments, PARSER, Dialect.BERTH);
        ControllerClient.Admission.Accepted accepted =
                job.submit(caller, controller, Dialect.BERTH);
        long id = accepted.step().job();
        caller.print(arguments.has(CommonFlags.JSON) ? "{\"id\":" + id + "}\n" : id + "\n");
        if (caller.terminalColumns().isPresent()) {
            Dialect.BERTH.say(
                    caller,
                    "job "
                            + id
                            + (job.flags().has(JobFlags.ARRAY)
                                    ? " is an array; see its elements with: berth jobs "
                                    : accepted.started()
                                            ? " has started; follow it with: berth logs -f "
                                            : " waits; see why with: berth why ")
                            + id);
        }
        return job.flags().has(ScriptFlags.WAIT)
                ? BatchJob.await(caller, controller, accepted.step(), Dialect.BERTH)
                : ExitStatus.DONE;
    }

    /** Other programs run where they are, since they may look for files beside themselves. */
    private static boolean isCommand(Caller caller, Arguments arguments) {
        if (arguments.operands().isEmpty() || arguments.has(ScriptFlags.WRAP)) {
            return false;
        }
        String first = arguments.operands().getFirst();
        boolean namedLikeAScript = first.matches(".*\\.(sh|sbatch|slurm)");
        try {
            String start = new String(caller.readFile(first, 0, ENOUGH_TO_TELL), UTF_8);
            return !namedLikeAScript
                    && !SHELL_SCRIPT.matcher(start).find()
                    && !BatchScript.hasDirectives(start);
        } catch (IOException _) {
            return !namedLikeAScript;
        }
    }
}
