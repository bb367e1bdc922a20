package dev.berth.cli.job;

import com.google.protobuf.ByteString;

import dev.berth.cli.command.BatchFlags;
import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.job.BatchScript;
import dev.berth.formats.slurm.job.ScriptFlags;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.NativeText;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A script and its flags, ready to submit.
 *
 * @param flags the command line's over the script's own
 * @param arguments the script's name, then its arguments
 */
public record BatchJob(String script, Arguments flags, List<String> arguments) {
    /** From --wrap, or the file named by the first operand, or standard input. */
    public static BatchJob read(
            Caller caller, Arguments given, FlagParser parser, Dialect dialect) {
        List<String> operands = given.operands();
        if (!operands.isEmpty() && operands.getFirst().equals(":")) {
            throw BatchScript.heterogeneous();
        }
        if (given.has(ScriptFlags.WRAP)) {
            if (!operands.isEmpty()) {
                throw new BadInputException(
                        "--wrap takes no script or arguments, but "
                                + Texts.quote(operands.getFirst())
                                + " follows it. Put the whole command in quotes");
            }
            return new BatchJob(
                    "#!/bin/sh\n" + given.value(ScriptFlags.WRAP).orElseThrow() + "\n",
                    given,
                    List.of("wrap"));
        }
        String name = operands.isEmpty() ? "standard input" : Texts.printable(operands.getFirst());
        String script;
        try {
            script =
                    BatchScript.checked(
                            NativeText.decode(
                                    ByteString.copyFrom(
                                            BatchFlags.bytes(
                                                    caller, operands.stream().findFirst(), name))),
                            name);
        } catch (BadInputException fault) {
            throw new CommandFailure(
                    fault.getMessage(),
                    dialect == Dialect.BERTH ? ExitStatus.BAD_INPUT : ExitStatus.FAILURE);
        }
        Arguments flags = given.over(BatchScript.directives(script, name, parser));
        ScriptFlags.foreign(script, name, flags)
                .ifPresent(
                        why -> {
                            throw new CommandFailure(why);
                        });
        return new BatchJob(script, flags, operands.isEmpty() ? List.of("sbatch") : operands);
    }

    /** A job that runs the operands as a command. */
    static BatchJob ofCommand(Arguments given) {
        List<String> arguments = new ArrayList<>(given.operands());
        arguments.addFirst(arguments.getFirst());
        return new BatchJob("#!/bin/sh\nexec \"$@\"\n", given, arguments);
    }

    /** The job as the controller is to be given it. */
    public JobSpec spec(Caller caller, Dialect dialect) {
        return JobEnvironment.of(caller)
                .batchJob(
                        flags,
                        BatchFlags.request(caller, flags),
                        arguments,
                        dialect == Dialect.BERTH ? "berth" : "slurm",
                        Instant.now());
    }

    /** Returns once the job is on disk. */
    public ControllerClient.Admission.Accepted submit(
            Caller caller, ControllerClient controller, Dialect dialect) {
        JobSpec spec = spec(caller, dialect);
        Map<String, String> inherited =
                flags.value(ScriptFlags.EXPORT_FILE, path -> variables(caller, path))
                        .orElseGet(caller::environment);
        Map<String, String> environment =
                JobEnvironment.of(caller).batchVariables(flags, spec.request(), inherited);
        return dialect.accepted(
                controller.submit(spec, NativeText.encode(script), environment), false);
    }

    private static Map<String, String> variables(Caller caller, String file) {
        String path = file.matches("\\d+") ? "/dev/fd/" + file : file;
        String text =
                NativeText.decode(
                        ByteString.copyFrom(BatchFlags.bytes(caller, Optional.of(path), file)));
        return NativeText.variables(List.of(text.split("\0", -1)));
    }

    /**
     * Waits for a batch job or a whole array, through any restart of the daemon, and returns the
     * status to exit with.
     */
    public static int await(
            Caller caller, ControllerClient controller, StepId script, Dialect dialect) {
        caller.foreground().resumeWith(ResumeCommand.commandLine(dialect, script, List.of()));
        return controller.awaitEnd(script).jobs().stream()
                .flatMap(job -> job.progress().outcome().stream())
                .mapToInt(outcome -> status(outcome, dialect))
                .max()
                .orElseThrow(() -> JobIds.unknown(script.job()));
    }

    private static int status(Outcome outcome, Dialect dialect) {
        int status =
                dialect == Dialect.BERTH ? outcome.exit().shellStatus() : outcome.exit().code();
        return status == 0 && outcome.state() != State.COMPLETED ? ExitStatus.FAILURE : status;
    }
}
