package dev.berth.cli.job;

import com.google.protobuf.ByteString;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.Match;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.BatchScript;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.text.Texts;
import dev.berth.placement.request.Request;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.NativeText;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Setup;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.Streams;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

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

    private static final Flag EXPORT_FILE =
            Flag.valued(
                    "export-file",
                    "FILE|FD",
                    "Take the variables from this file of NAME=VALUE entries, each ended by a NUL");
    private static final Flag HOST_FILE =
            Flag.valued("nodefile", "FILE", "The hosts named in this file").withShort('F');
    private static final Flag IGNORE_PBS = Flag.plain("ignore-pbs", "");
    private static final Flag HOSTS = RequestFlags.named("nodelist");
    private static final List<Flag> HOST_LISTS =
            List.of(HOST_FILE, HOSTS, RequestFlags.named("exclude"));

    /** All that describes a batch job, after a command's own flags. */
    public static List<Flag> flagsAfter(Flag... own) {
        return JobFlags.after(
                Stream.concat(
                                Stream.of(own),
                                Stream.of(
                                        WRAP,
                                        WAIT,
                                        JobFlags.ARRAY,
                                        EXPORT_FILE,
                                        HOST_FILE,
                                        IGNORE_PBS))
                        .toArray(Flag[]::new));
    }

    /** From --wrap, or the file named by the first operand, or standard input. */
    public static BatchJob read(
            Caller caller, Arguments given, FlagParser parser, Dialect dialect) {
        List<String> operands = given.operands();
        if (!operands.isEmpty() && operands.getFirst().equals(":")) {
            throw BatchScript.heterogeneous();
        }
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
            script =
                    BatchScript.checked(
                            NativeText.decode(
                                    ByteString.copyFrom(
                                            bytes(caller, operands.stream().findFirst(), name))),
                            name);
        } catch (BadInputException fault) {
            throw new CommandFailure(
                    fault.getMessage(),
                    dialect == Dialect.BERTH ? ExitStatus.BAD_INPUT : ExitStatus.FAILURE);
        }
        Arguments flags = given.over(BatchScript.directives(script, name, parser));
        if (!flags.has(IGNORE_PBS) && BatchScript.hasOnlyForeignDirectives(script)) {
            throw new CommandFailure(
                    name
                            + " has #PBS or #BSUB lines, which Berth does not read. Write them as"
                            + " #SBATCH lines, or give --ignore-pbs to run without them");
        }
        return new BatchJob(script, flags, operands.isEmpty() ? List.of("sbatch") : operands);
    }

    /** A file's, or else those of standard input. */
    private static byte[] bytes(Caller caller, Optional<String> path, String name) {
        int limit = BatchScript.MAX_BYTES + 1;
        try {
            byte[] bytes =
                    path.isEmpty()
                            ? caller.readInput(limit)
                            : caller.readFile(path.get(), 0, limit);
            if (bytes.length == limit) {
                throw new BadInputException(
                        Texts.printable(name)
                                + " is larger than the 4 MiB that a job may bring; keep data in a"
                                + " file that the job reads");
            }
            return bytes;
        } catch (IOException failure) {
            throw new BadInputException(
                    "Unable to open file " + Texts.printable(name) + "\n" + failure.getMessage());
        }
    }

    /** A job that runs the operands as a command. */
    static BatchJob ofCommand(Arguments given) {
        List<String> arguments = new ArrayList<>(given.operands());
        arguments.addFirst(arguments.getFirst());
        return new BatchJob("#!/bin/sh\nexec \"$@\"\n", given, arguments);
    }

    /** The job as the controller is to be given it. */
    public JobSpec spec(Caller caller, Dialect dialect) {
        Optional<JobArray> array = JobFlags.array(flags);
        String output =
                JobFlags.file(flags, JobFlags.OUTPUT)
                        .orElse(
                                (dialect == Dialect.BERTH ? "berth-" : "slurm-")
                                        + (array.isPresent() ? "%A_%a.out" : "%j.out"));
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
                        false,
                        Setup.ofLimits(JobFlags.limits(flags, caller.limits())));
        return new JobSpec(
                JobFlags.name(flags, arguments.getFirst()),
                request(caller, flags),
                JobFlags.timeLimit(flags),
                program,
                JobFlags.labels(flags),
                JobFlags.conditions(flags, Instant.now(), caller.timeZone()),
                array);
    }

    /** The request, with any files of host names read. */
    public static Request request(Caller caller, Arguments flags) {
        List<Match> matches = new ArrayList<>(flags.matches());
        matches.replaceAll(
                match -> {
                    if (HOST_LISTS.stream().noneMatch(match::is)
                            || !(match.is(HOST_FILE) || match.value().contains("/"))) {
                        return match;
                    }
                    String hosts = match.read(path -> hostNames(caller, path));
                    return new Match(
                            match.is(HOST_FILE) ? HOSTS : match.flag(),
                            hosts,
                            "",
                            match.place(),
                            match.layer());
                });
        return RequestFlags.read(new Arguments(matches, List.of()));
    }

    private static String hostNames(Caller caller, String path) {
        String text =
                Texts.decode(bytes(caller, Optional.of(path), path), path, BatchScript.MAX_BYTES);
        String hosts = text.replaceAll("#.*", "").strip().replaceAll("\\s+", ",");
        if (hosts.isEmpty()) {
            throw new BadInputException("the file names no host");
        }
        return hosts;
    }

    /** Returns once the job is on disk. */
    public ControllerClient.Admission.Accepted submit(
            Caller caller, ControllerClient controller, Dialect dialect) {
        JobSpec spec = spec(caller, dialect);
        Map<String, String> inherited =
                flags.value(EXPORT_FILE, path -> variables(caller, path))
                        .orElseGet(caller::environment);
        Map<String, String> environment =
                JobEnvironment.forJob(caller, flags, spec.request(), inherited);
        flags.value(JobFlags.EXPORT)
                .filter(list -> !list.isEmpty())
                .ifPresent(list -> environment.put("SLURM_EXPORT_ENV", list));
        return dialect.accepted(
                controller.submit(spec, NativeText.encode(script), environment), false);
    }

    private static Map<String, String> variables(Caller caller, String file) {
        String path = file.matches("\\d+") ? "/dev/fd/" + file : file;
        String text =
                NativeText.decode(ByteString.copyFrom(bytes(caller, Optional.of(path), file)));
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
