package dev.berth.cli.job;

import com.google.protobuf.ByteString;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.BatchScript;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.text.Texts;
import dev.berth.placement.request.Request;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.NativeText;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.Streams;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A script and its flags, ready to submit.
 *
 * @param flags the command line's over the script's own
 * @param arguments the script's name, then its arguments
 */
public record BatchJob(String script, Arguments flags, List<String> arguments) {
    public static final Flag WRAP =
            Flag.valued("wrap", "COMMAND", "Run this shell command instead of a script");
    public static final Flag WAIT =
            Flag.plain("wait", "Wait for the job to end, and exit with its status").withShort('W');

    /** From --wrap, or the file named by the first operand, or standard input. */
    public static BatchJob read(
            Caller caller, Arguments given, FlagParser parser, Dialect dialect) {
        List<String> operands = given.operands();
        if (given.has(WRAP)) {
            if (!operands.isEmpty()) {
                throw new BadInputException(
                        "--wrap takes no script or arguments, but "
                                + Texts.quote(operands.getFirst())
                                + " follows it. Put the whole command in quotes");
            }
            return new BatchJob(
                    "#!/bin/sh\n" + given.value(WRAP).orElseThrow() + "\n", given, List.of("wrap"));
        }
        String name = operands.isEmpty() ? "standard input" : Texts.printable(operands.getFirst());
        String script;
        try {
            script = BatchScript.checked(text(caller, operands, name), name);
        } catch (BadInputException fault) {
            throw new CommandFailure(
                    fault.getMessage(),
                    dialect == Dialect.BERTH ? ExitStatus.BAD_INPUT : ExitStatus.FAILURE);
        }
        return new BatchJob(
                script,
                given.over(BatchScript.directives(script, name, parser)),
                operands.isEmpty() ? List.of("sbatch") : operands);
    }

    private static String text(Caller caller, List<String> operands, String name) {
        int limit = BatchScript.MAX_BYTES + 1;
        try {
            byte[] bytes =
                    operands.isEmpty()
                            ? caller.readInput(limit)
                            : caller.readFile(operands.getFirst(), 0, limit);
            if (bytes.length == limit) {
                throw new BadInputException(
                        name
                                + " is larger than the 4 MiB that a script may have; keep its data"
                                + " in a file of its own");
            }
            return NativeText.decode(ByteString.copyFrom(bytes));
        } catch (IOException failure) {
            throw new BadInputException(
                    "Unable to open file " + name + ": " + failure.getMessage());
        }
    }

    /** A job that runs the operands as a command. */
    static BatchJob ofCommand(Arguments given) {
        List<String> arguments = new ArrayList<>(given.operands());
        arguments.addFirst(arguments.getFirst());
        return new BatchJob("#!/bin/sh\nexec \"$@\"\n", given, arguments);
    }

    /** Returns once the job is on disk. */
    public ControllerClient.Admission.Accepted submit(
            Caller caller, ControllerClient controller, Dialect dialect) {
        Request request = RequestFlags.read(flags);
        String output =
                JobFlags.file(flags, JobFlags.OUTPUT)
                        .orElse(dialect == Dialect.BERTH ? "berth-%j.out" : "slurm-%j.out");
        Streams streams =
                new Streams(
                        JobFlags.file(flags, JobFlags.INPUT).orElse("/dev/null"),
                        output,
                        JobFlags.file(flags, JobFlags.ERROR).orElse(output),
                        JobFlags.appends(flags),
                        false);
        Program program =
                new Program(
                        arguments,
                        "",
                        "",
                        JobFlags.directory(flags, caller.directory()),
                        caller.umask(),
                        streams,
                        false);
        JobSpec spec =
                new JobSpec(
                        JobFlags.name(flags, arguments.getFirst()),
                        request,
                        JobFlags.timeLimit(flags),
                        program,
                        JobFlags.labels(flags));
        return dialect.accepted(
                controller.submit(
                        spec,
                        NativeText.encode(script),
                        JobEnvironment.forJob(caller, flags, request)),
                false);
    }

    /**
     * Waits for a batch job, through any restart of the daemon, and returns the status to exit
     * with.
     */
    public static int await(
            Caller caller, ControllerClient controller, StepId script, Dialect dialect) {
        caller.foreground().resumeWith(ResumeCommand.commandLine(dialect, script, List.of()));
        Outcome outcome =
                controller.awaitEnd(script).jobs().stream()
                        .findFirst()
                        .flatMap(job -> job.progress().outcome())
                        .orElseThrow(() -> JobIds.unknown(script.job()));
        int status =
                dialect == Dialect.BERTH ? outcome.exit().shellStatus() : outcome.exit().code();
        return status == 0 && outcome.state() != State.COMPLETED ? ExitStatus.FAILURE : status;
    }
}
