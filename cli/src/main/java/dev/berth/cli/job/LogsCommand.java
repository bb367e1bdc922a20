package dev.berth.cli.job;

import com.google.protobuf.ByteString;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FileFaults;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Foreground;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.slurm.job.FilePatterns;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Streams;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** {@code berth logs}. */
public final class LogsCommand extends FlaggedCommand {
    private static final Flag FOLLOW =
            Flag.plain("follow", "Go on printing until the job ends").withShort('f');
    private static final Flag ERRORS =
            Flag.plain("stderr", "Show the file of standard error").withShort('e');

    /** Where a resumed command goes on. */
    private static final Flag FROM = Flag.valued("from-byte", "", "");

    private static final int CHUNK = 1 << 20;
    private static final Duration RECHECK = Duration.ofMillis(150);

    private final Instance instance;

    public LogsCommand(Instance instance) {
        super(
                FlagParser.anyOrder(List.of(FOLLOW, ERRORS, FROM, CommonFlags.HELP)),
                new Usage(
                        "berth logs [FLAGS] JOB", "Print a job's output", "", "berth logs -f 12"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        JobIds.Target target = JobIds.only(arguments);
        String id = target.label();
        ControllerClient controller = instance.controller(caller);
        Job job = find(controller, target);
        if (Cancellation.changeable(controller, List.of(job)).isEmpty()) {
            throw new CommandFailure(
                    "job "
                            + id
                            + " belongs to "
                            + job.user().name()
                            + ", and so does its output; ask them for the file");
        }
        if (!job.spec().program().isBatch()) {
            throw new CommandFailure(
                    "job "
                            + id
                            + " was run in the foreground, so its output went to the command that"
                            + " ran it; `berth submit` keeps output in a file");
        }
        long offset =
                arguments
                        .value(FROM)
                        .filter(digits -> digits.matches("\\d{1,18}"))
                        .map(Long::parseLong)
                        .orElse(0L);
        if (job.state() == State.PENDING) {
            Dialect.BERTH.say(
                    caller, "job " + id + " has not started; see why with: berth why " + id);
            if (!arguments.has(FOLLOW)) {
                return ExitStatus.DONE;
            }
        }
        caller.foreground().resumeWith(resumption(arguments, id, offset));
        // An element has no id of its own to wait on until it starts.
        while (job.part().isPresent()
                && job.state() == State.PENDING
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(RECHECK.toNanos());
            job = find(controller, target);
        }
        JobListing started = controller.awaitStart(job.mainStep());
        if (started.steps().isEmpty()) {
            throw new CommandFailure(
                    "job "
                            + id
                            + " was cancelled before it started, so it has no output; `berth jobs"
                            + " --all` shows by whom");
        }
        Streams streams = job.spec().program().streams();
        String path =
                FilePatterns.path(
                        arguments.has(ERRORS) ? streams.error() : streams.output(),
                        started.jobs().getFirst(),
                        started.steps().getFirst());
        print(caller, controller, arguments, job, path, offset);
        return ExitStatus.DONE;
    }

    private static Job find(ControllerClient controller, JobIds.Target target) {
        Job job = JobIds.find(controller.jobs(JobQuery.of(target.job(), false)), target).getFirst();
        Indices named =
                target.jobs() instanceof JobTarget.Elements elements
                        ? elements.indices()
                        : job.spec()
                                .array()
                                .filter(_ -> job.family() == target.job())
                                .map(JobArray::indices)
                                .orElse(Indices.NONE);
        if (named.size() > 1) {
            throw new BadInputException(
                    target.label()
                            + " is an array; give one element, as in "
                            + target.job()
                            + "_"
                            + named.first());
        }
        return job;
    }

    private static void print(
            Caller caller,
            ControllerClient controller,
            Arguments arguments,
            Job started,
            String path,
            long from) {
        String id = ArrayText.label(started);
        long offset = from;
        while (!Thread.currentThread().isInterrupted()) {
            // Looked at before the file, so that the job's last words are not missed.
            Job job = controller.job(started.id()).orElseThrow();
            byte[] bytes = read(caller, job, path, offset);
            offset += bytes.length;
            caller.foreground()
                    .write(
                            Foreground.Channel.OUTPUT,
                            ByteString.copyFrom(bytes),
                            resumption(arguments, id, offset));
            if (bytes.length < CHUNK) {
                if (job.state().isFinal() || !arguments.has(FOLLOW)) {
                    return;
                }
                LockSupport.parkNanos(RECHECK.toNanos());
            }
        }
    }

    private static byte[] read(Caller caller, Job job, String path, long offset) {
        try {
            return caller.readFile(path, offset, CHUNK);
        } catch (IOException failure) {
            if (!job.state().isFinal() && offset == 0) {
                // The job has its hardware a moment before it has its file.
                return new byte[0];
            }
            String note =
                    job.progress()
                            .outcome()
                            .filter(
                                    outcome ->
                                            outcome.state() == State.FAILED
                                                    || outcome.state() == State.OUT_OF_MEMORY)
                            .map(Outcome::note)
                            .orElse("");
            throw new CommandFailure(
                    Texts.printable(
                            note.isEmpty()
                                    ? "cannot read " + path + ": " + FileFaults.explain(failure)
                                    : "job " + ArrayText.label(job) + " failed: " + note));
        }
    }

    private static List<String> resumption(Arguments arguments, String id, long offset) {
        List<String> words =
                new ArrayList<>(List.of("berth", "logs", id, FROM.dashed() + "=" + offset));
        Stream.of(FOLLOW, ERRORS).filter(arguments::has).forEach(flag -> words.add(flag.dashed()));
        return words;
    }
}
