package dev.berth.cli.condor;

import dev.berth.cli.command.Caller;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.answer.ObstacleText;
import dev.berth.formats.condor.queue.JobStatus;
import dev.berth.formats.condor.queue.Procs;
import dev.berth.formats.condor.queue.QueueSummary;
import dev.berth.placement.request.Request;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Obstacle;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code condor_q -better-analyze}: Berth's own explanation, under HTCondor's headings. */
final class Analysis {
    /** Each takes a search of the cluster. */
    private static final int MAX_EXPLAINED = 20;

    /** Jobs that have this in common get one answer. */
    private record Kind(
            long cluster, JobStatus status, Request request, Optional<Obstacle> obstacle) {}

    private Analysis() {}

    static void print(
            Caller caller, ControllerClient controller, JobListing listing, List<Procs> jobs) {
        Map<Kind, List<Procs>> kinds = new LinkedHashMap<>();
        for (Procs procs : jobs) {
            Job job = procs.job();
            kinds.computeIfAbsent(
                            new Kind(
                                    job.family(),
                                    procs.status(),
                                    job.spec().request(),
                                    listing.obstacle(job)),
                            _ -> new ArrayList<>())
                    .add(procs);
        }
        int explained = 0;
        long skipped = 0;
        for (Map.Entry<Kind, List<Procs>> kind : kinds.entrySet()) {
            long count = Procs.count(kind.getValue());
            if (kind.getKey().status() == JobStatus.IDLE && explained++ >= MAX_EXPLAINED) {
                skipped += count;
                continue;
            }
            Procs first = kind.getValue().getFirst();
            caller.print(
                    "\n"
                            + first.first().padded()
                            + ":  "
                            + answer(caller, controller, first, kind.getKey().obstacle()));
            if (count > 1) {
                caller.print(
                        "\nThe same goes for "
                                + (count - 1)
                                + " more of "
                                + QueueSummary.range(kind.getValue())
                                + ".\n");
            }
        }
        if (skipped > 0) {
            caller.print("\nIdle jobs left out: " + skipped + ". Give their ids to see them.\n");
        }
    }

    private static String answer(
            Caller caller, ControllerClient controller, Procs procs, Optional<Obstacle> obstacle) {
        Job job = procs.job();
        return switch (procs.status()) {
            case RUNNING -> "Job is running.\n";
            case REMOVED -> "Job is removed.\n";
            case COMPLETED -> "Job is completed.\n";
            case HELD -> "Job is held.\n\nHold reason: " + JobStatus.HOLD_REASON + "\n";
            case IDLE ->
                    obstacle.map(cause -> ObstacleText.line(job, cause, caller.timeZone()) + "\n")
                            .or(
                                    () ->
                                            controller
                                                    .questions()
                                                    .assess(job.id())
                                                    .map(
                                                            assessment ->
                                                                    new AnswerText(
                                                                                    assessment,
                                                                                    List.of(),
                                                                                    caller
                                                                                            .timeZone(),
                                                                                    Optional
                                                                                            .empty())
                                                                            .full()))
                            .map(why -> "Run analysis summary.\n\n" + why)
                            .orElse("Job is no longer idle.\n");
        };
    }
}
