package dev.berth.cli.job;

import com.google.common.base.Strings;
import com.google.protobuf.ByteString;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FileFaults;
import dev.berth.cli.command.Foreground;
import dev.berth.formats.slurm.job.FilePatterns;
import dev.berth.formats.slurm.step.StepFlags;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.HostPlacement;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.wire.OutputMessage;
import dev.berth.protocol.wire.RelayResult;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/** Joins a caller to a step until it ends: its input, its output, and word of its start and end. */
final class Attachment {
    /**
     * The three patterns name files on the caller's side; empty leaves the caller's own stream. A
     * task's rank instead of an output's file leaves that stream to that task alone.
     *
     * @param guarded see {@link Interruptions}
     */
    record Options(
            boolean label,
            boolean quiet,
            boolean guarded,
            String input,
            String output,
            String error) {}

    private final Caller caller;
    private final Foreground foreground;
    private final ControllerClient controller;
    private final Dialect dialect;
    private final StepId id;
    private final Options options;

    /**
     * For each host, how much of its output the caller has. Empty until the step has started and
     * its files are open.
     */
    private long[] offsets = {};

    private int taskCount;

    Attachment(
            Caller caller,
            ControllerClient controller,
            Dialect dialect,
            StepId id,
            Options options) {
        this.caller = caller;
        this.foreground = caller.foreground();
        this.controller = controller;
        this.dialect = dialect;
        this.id = id;
        this.options = options;
    }

    /** Goes on from where {@link #resumption} left off. */
    static int resume(
            Caller caller,
            ControllerClient controller,
            Dialect dialect,
            StepId id,
            List<String> saved) {
        Options options =
                new Options(
                        Boolean.parseBoolean(saved.get(0)),
                        Boolean.parseBoolean(saved.get(1)),
                        Boolean.parseBoolean(saved.get(2)),
                        saved.get(3),
                        saved.get(4),
                        saved.get(5));
        Attachment attachment = new Attachment(caller, controller, dialect, id, options);
        attachment.offsets =
                saved.subList(6, saved.size()).stream().mapToLong(Long::parseLong).toArray();
        Interruptions interruptions =
                new Interruptions(caller, controller, dialect, options.guarded());
        interruptions.aimAt(id);
        return attachment.attend(interruptions, true, false);
    }

    private List<String> resumption() {
        List<String> saved =
                new ArrayList<>(
                        List.of(
                                Boolean.toString(options.label()),
                                Boolean.toString(options.quiet()),
                                Boolean.toString(options.guarded()),
                                options.input(),
                                options.output(),
                                options.error()));
        Arrays.stream(offsets).forEach(offset -> saved.add(Long.toString(offset)));
        return ResumeCommand.commandLine(dialect, id, saved);
    }

    /** Returns the status to exit with. */
    int attend(Interruptions interruptions, boolean started, boolean isStep) {
        foreground.resumeWith(resumption());
        Narration narration = new Narration(caller, controller, dialect, options.quiet());
        if (!started) {
            narration.waiting(id, isStep);
        }
        JobListing listing = controller.awaitStart(id);
        Job job = listing.jobs().stream().findFirst().orElseThrow(() -> JobIds.unknown(id.job()));
        Step step =
                listing.steps().stream()
                        .filter(found -> found.placement().isPresent())
                        .findFirst()
                        .orElse(null);
        if (step == null) {
            narration.neverStarted(job, id);
            return interruptions.cancelledWith() == 0
                    ? ExitStatus.FAILURE
                    : new Exit(0, interruptions.cancelledWith()).shellStatus();
        }
        interruptions.started();
        taskCount = step.placement().orElseThrow().taskCount();
        try {
            if (offsets.length == 0) {
                narration.started(job, step, !started);
                openFiles(job, step);
            }
            return narration.ended(
                    step.spec().program().setup().terminal().isPresent()
                            ? relayTerminal(step, interruptions)
                            : relay(step));
        } catch (RuntimeException failure) {
            // Nobody would be left to read its output.
            controller.cancel(id.job(), OptionalInt.of(id.number()), Signals.KILL);
            throw failure;
        }
    }

    private void openFiles(Job job, Step step) {
        int reader = step.spec().program().setup().inputRank().orElse(0);
        if (reader >= taskCount) {
            throw new CommandFailure(
                    "--input=" + reader + ": there is no such task; for a file, write ./" + reader);
        }
        open(Foreground.Channel.INPUT, options.input(), job, step);
        open(Foreground.Channel.OUTPUT_FILE, options.output(), job, step);
        open(Foreground.Channel.ERROR_FILE, options.error(), job, step);
        offsets = new long[step.placement().orElseThrow().hosts().size()];
        foreground.resumeWith(resumption());
    }

    private void open(Foreground.Channel channel, String pattern, Job job, Step step) {
        if (!isFile(pattern)) {
            return;
        }
        String path = FilePatterns.path(pattern, job, step);
        try {
            foreground.open(channel, path, step.spec().program().streams().append());
        } catch (IOException failure) {
            throw new CommandFailure(
                    "cannot open " + Texts.printable(path) + ": " + FileFaults.explain(failure));
        }
    }

    /** As in Slurm, a number that is no task's rank is a file's name. */
    private boolean isFile(String pattern) {
        return !pattern.isEmpty() && StepFlags.rank(pattern).orElse(taskCount) >= taskCount;
    }

    private JobListing relayTerminal(Step step, Interruptions interruptions) {
        String host = step.placement().orElseThrow().hosts().getFirst().host();
        interruptions.followWindow(
                () -> controller.streams().resizeTerminal(id, host, foreground.window()));
        foreground.setRaw(true);
        try {
            return relay(step);
        } finally {
            foreground.setRaw(false);
        }
    }

    private JobListing relay(Step step) {

        List<String> hosts = step.placement().orElseThrow().hostNames();
        List<CompletableFuture<Void>> outputs = new ArrayList<>();
        for (int position = 0; position < hosts.size(); position++) {
            int host = position;
            outputs.add(
                    CompletableFuture.runAsync(
                            () -> relayOutput(host, hosts.get(host)), Thread::startVirtualThread));
        }
        if (step.spec().program().streams().input().isEmpty()) {
            Thread.startVirtualThread(() -> relayInput(step));
        }
        JobListing ended = controller.awaitEnd(id);
        outputs.forEach(CompletableFuture::join);
        return ended;
    }

    /** Every task gets all of the input, as in Slurm, unless one is named. */
    private void relayInput(Step step) {
        OptionalInt only = step.spec().program().setup().inputRank();
        List<String> listening = new ArrayList<>();
        for (HostPlacement part : step.placement().orElseThrow().hosts()) {
            if (part.tasks().stream().anyMatch(task -> only.orElse(task.rank()) == task.rank())) {
                listening.add(part.host());
            }
        }
        while (!listening.isEmpty()) {
            Foreground.Chunk chunk = foreground.read().orElse(null);
            if (chunk == null) {
                return;
            }
            listening.removeIf(
                    host ->
                            !controller
                                            .streams()
                                            .writeInput(id, host, chunk.offset(), chunk.bytes())
                                    || chunk.bytes().isEmpty());
        }
    }

    private void relayOutput(int position, String host) {
        RelayResult result;
        do {
            result = controller.streams().readOutput(id, host, offset(position));
            result.getOutputList().forEach(piece -> write(position, piece));
        } while (!result.getFinished());
    }

    private synchronized long offset(int position) {
        return offsets[position];
    }

    private synchronized void write(int position, OutputMessage piece) {
        offsets[position] = piece.getNextOffset();
        String pattern = piece.getIsError() ? options.error() : options.output();
        Foreground.Channel channel =
                piece.getIsError()
                        ? isFile(pattern) ? Foreground.Channel.ERROR_FILE : Foreground.Channel.ERROR
                        : isFile(pattern)
                                ? Foreground.Channel.OUTPUT_FILE
                                : Foreground.Channel.OUTPUT;
        if (isFile(pattern) || StepFlags.rank(pattern).orElse(piece.getRank()) == piece.getRank()) {
            foreground.write(
                    channel, options.label() ? labelled(piece) : piece.getData(), resumption());
        }
    }

    private ByteString labelled(OutputMessage piece) {
        String label =
                Strings.padStart(
                                Integer.toString(piece.getRank()),
                                Integer.toString(taskCount - 1).length(),
                                ' ')
                        + ": ";
        String text = piece.getData().toString(StandardCharsets.ISO_8859_1);
        String lines = text.endsWith("\n") ? text.substring(0, text.length() - 1) : text;
        return ByteString.copyFrom(
                label + lines.replace("\n", "\n" + label) + "\n", StandardCharsets.ISO_8859_1);
    }
}
