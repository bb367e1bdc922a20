package dev.berth.cli.status;

import dev.berth.formats.answer.AnswerText;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.Request;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Why jobs wait, for one report. An explanation is a search, so only the first job of each shape is
 * asked about, and only so many shapes.
 */
public final class WaitingReasons {
    static final int MAX_SHAPES = 20;

    private final ControllerClient controller;
    private final Map<Request.Shape, Optional<String>> lines = new HashMap<>();

    public WaitingReasons(ControllerClient controller) {
        this.controller = controller;
    }

    /** One line; empty if the job does not wait, or is past the limit. */
    public Optional<String> line(Job job) {
        if (job.state() != State.PENDING) {
            return Optional.empty();
        }
        Request.Shape shape = job.spec().request().shape();
        Optional<String> line = lines.getOrDefault(shape, Optional.empty());
        if (!lines.containsKey(shape) && lines.size() < MAX_SHAPES) {
            line =
                    controller
                            .assessBriefly(job.id())
                            .map(
                                    assessment ->
                                            assessment.answer().verdict() == Verdict.NOW
                                                    ? "It fits now, and is tried again when a job"
                                                            + " ends."
                                                    : new AnswerText(assessment).line());
            lines.put(shape, line);
        }
        return line;
    }
}
