package dev.berth.controller.notify;

import dev.berth.formats.slurm.report.SlurmState;
import dev.berth.formats.text.Durations;
import dev.berth.scheduler.Notice;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Progress;
import dev.berth.scheduler.job.State;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;

/**
 * Chooses which of a job's notices are mailed, under Slurm's subject lines, which people filter by.
 * For the scheduler's thread.
 */
final class JobSubjects {
    /** A line that is worked out later, on the mail's thread, and may then prove unwanted. */
    interface Subject {
        Optional<String> line();
    }

    private final LongFunction<List<Job>> unsuccessful;

    /** What has been mailed of each array that has not ended and mails as one job. */
    private final Map<Long, Set<MailType>> told = new HashMap<>();

    /**
     * @param inherited the jobs from before a restart
     * @param unsuccessful an ended array's records that did not complete
     */
    JobSubjects(Collection<Job> inherited, LongFunction<List<Job>> unsuccessful) {
        this.unsuccessful = unsuccessful;
        for (Job job : inherited) {
            // An array that no longer waits as one record has begun.
            if (job.part().isPresent()
                    && (job.state() != State.PENDING
                            || job.part().get().indices().size() < size(job))) {
                told.put(job.family(), EnumSet.of(MailType.BEGIN));
            }
        }
    }

    List<Subject> of(Notice.OfJob notice) {
        Job job = notice.job();
        Set<MailType> chosen = MailType.chosen(job.spec().label(JobSpec.Label.MAIL_TYPE));
        boolean asOne = job.part().isPresent() && !chosen.contains(MailType.ARRAY_TASKS);
        List<Subject> subjects = new ArrayList<>();
        passing(notice)
                .filter(chosen::contains)
                .filter(
                        type ->
                                !asOne
                                        || told.computeIfAbsent(
                                                        job.family(),
                                                        _ -> EnumSet.noneOf(MailType.class))
                                                .add(type))
                .ifPresent(
                        type ->
                                subjects.add(
                                        () ->
                                                Optional.of(
                                                        asOne
                                                                ? start(job, true, type)
                                                                : line(job, type))));
        if (notice.kind() == Notice.Kind.JOB_ENDED
                && (chosen.contains(MailType.END) || chosen.contains(MailType.FAIL))) {
            if (!asOne) {
                ending(chosen, hasFailed(job))
                        .ifPresent(
                                type ->
                                        subjects.add(
                                                () -> Optional.of(line(job, type) + outcome(job))));
            } else if (notice.lastOfArray()) {
                subjects.add(() -> summary(job, chosen));
            }
        }
        if (notice.lastOfArray()) {
            told.remove(job.family());
        }
        return subjects;
    }

    /** What the notice tells besides an end. */
    private static Optional<MailType> passing(Notice.OfJob notice) {
        if (notice.kind() == Notice.Kind.JOB_ENDED) {
            return notice.job().state() == State.TIMEOUT
                    ? Optional.of(MailType.TIME_LIMIT)
                    : Optional.empty();
        }
        return Optional.of(
                notice.kind() == Notice.Kind.JOB_STARTED ? MailType.BEGIN : MailType.REQUEUE);
    }

    private static Optional<MailType> ending(Set<MailType> chosen, boolean failed) {
        return Optional.of(failed && chosen.contains(MailType.FAIL) ? MailType.FAIL : MailType.END)
                .filter(chosen::contains);
    }

    private static boolean hasFailed(Job job) {
        return job.state() != State.COMPLETED && job.state() != State.CANCELLED;
    }

    private static int size(Job job) {
        return job.spec().array().orElseThrow().indices().size();
    }

    private static String start(Job job, boolean asOne, MailType type) {
        String which =
                job.part()
                        .map(
                                part ->
                                        (asOne || !part.isOne()
                                                        ? "Array Summary Job_id="
                                                                + part.array()
                                                                + "_*"
                                                        : "Array Task Job_id="
                                                                + part.array()
                                                                + "_"
                                                                + part.indices().first())
                                                + " ("
                                                + (asOne ? part.array() : job.id())
                                                + ")")
                        .orElse("Job_id=" + job.id());
        return "Slurm " + which + " Name=" + job.spec().name() + " " + type.verb;
    }

    private static String line(Job job, MailType type) {
        Progress progress = job.progress();
        return start(job, false, type)
                + progress.started()
                        .map(
                                started ->
                                        type == MailType.BEGIN
                                                ? ", Queued time "
                                                        + Durations.printSacct(
                                                                Duration.between(
                                                                                progress
                                                                                        .submitted(),
                                                                                started)
                                                                        .abs())
                                                : ", Run time "
                                                        + Durations.printSacct(
                                                                progress.elapsed(started)))
                        .orElse("");
    }

    private static String outcome(Job job) {
        Exit exit = job.progress().exit();
        return ", "
                + SlurmState.of(job.state())
                + (exit.signal() == 0 ? ", ExitCode " + exit.code() : "");
    }

    private Optional<String> summary(Job last, Set<MailType> chosen) {
        List<Job> others = unsuccessful.apply(last.family());
        List<Exit> exits = others.stream().map(job -> job.progress().exit()).toList();
        int signal = exits.stream().mapToInt(Exit::signal).max().orElse(0);
        int highest = exits.stream().mapToInt(Exit::code).max().orElse(0);
        boolean someCompleted =
                others.stream().mapToInt(job -> job.part().orElseThrow().indices().size()).sum()
                        < size(last);
        int lowest = someCompleted ? 0 : exits.stream().mapToInt(Exit::code).min().orElse(0);
        String outcome =
                signal > 0
                        ? ", Mixed, MaxSignal [" + signal + "]"
                        : ", "
                                + (lowest == 0 && highest > 0
                                        ? "Mixed"
                                        : SlurmState.of(last.state()).name())
                                + ", ExitCode ["
                                + lowest
                                + "-"
                                + highest
                                + "]";
        return ending(chosen, others.stream().anyMatch(JobSubjects::hasFailed))
                .map(type -> start(last, true, type) + outcome);
    }
}
