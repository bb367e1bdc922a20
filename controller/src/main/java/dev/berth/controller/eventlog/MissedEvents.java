package dev.berth.controller.eventlog;

import dev.berth.controller.store.History;
import dev.berth.formats.condor.queue.JobLabels;
import dev.berth.formats.condor.queue.LogEvent;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Obstacle;
import dev.berth.scheduler.job.State;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Works out what a daemon that was killed had committed, but not yet written to a log. */
final class MissedEvents {
    /** How far behind the commits a log is taken to have been, at most. */
    private static final Duration LAG = Duration.ofMinutes(1);

    private MissedEvents() {}

    /** By log, the jobs that were active at the start, and the last ones to end before it. */
    static Map<LogFile, List<Job>> inDoubt(
            SchedulerState inherited, History history, Instant start) {
        List<Job> jobs = new ArrayList<>(inherited.jobs());
        for (Job last : history.lastEndedBy(start).stream().toList()) {
            history
                    .jobs(
                            JobQuery.ACTIVE,
                            last.progress().ended().orElseThrow().minus(LAG),
                            JobListing.MAX_ENDED_JOBS)
                    .reversed()
                    .stream()
                    .filter(
                            job ->
                                    !job.progress().ended().orElseThrow().isAfter(start)
                                            && inherited.job(job.id()).isEmpty())
                    .forEach(jobs::add);
        }
        return jobs.stream()
                .filter(job -> !JobLabels.log(job).isEmpty())
                .collect(Collectors.groupingBy(LogFile::of));
    }

    /**
     * The events that bring a log from the last that it has of a job to where the job stands. An
     * ended job that it does not mention is left out, since the user may have emptied the file.
     */
    static List<LogEvent> after(@Nullable LogEvent last, Job job) {
        boolean hasEnded = job.state().isFinal();
        boolean isOpen = last != null && !last.isEnd();
        if (hasEnded && !isOpen) {
            return List.of();
        }
        boolean isHeld = job.obstacle().equals(Optional.of(Obstacle.HELD));
        List<LogEvent> missed = new ArrayList<>();
        if (last == null) {
            missed.add(LogEvent.SUBMITTED);
        } else if (last == LogEvent.EXECUTING && job.state() == State.PENDING) {
            missed.add(LogEvent.EVICTED);
        } else if (last == LogEvent.HELD && !job.spec().conditions().held()) {
            missed.add(LogEvent.RELEASED);
        }
        // A job that is submitted on hold has no event for that.
        if (isHeld && last != null && last != LogEvent.HELD && last != LogEvent.SUBMITTED) {
            missed.add(LogEvent.HELD);
        }
        if (job.placement().isPresent() && last != LogEvent.EXECUTING) {
            missed.add(LogEvent.EXECUTING);
        }
        if (hasEnded) {
            missed.add(LogEvent.endOf(job));
        }
        return missed;
    }
}
