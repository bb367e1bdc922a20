package dev.berth.cli.slurm;

import dev.berth.cli.job.JobIds;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.slurm.job.SlurmRefusals;
import dev.berth.formats.text.Texts;
import dev.berth.placement.request.Request;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.State;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** scontrol's changes to jobs. Every job in a list is tried, whatever became of those before it. */
final class JobControl {
    private static final Pattern BY_NAME = Pattern.compile("(?is)(?:job)?name=(.+)");
    private static final Pattern ID_KEY = Pattern.compile("(?i)^job(?:id)?=");

    private final ControllerClient controller;

    JobControl(ControllerClient controller) {
        this.controller = controller;
    }

    /** A job that has started has no hold, so releasing it succeeds. */
    void hold(List<String> words, boolean held, boolean ownerMayRelease) {
        List<String> ids = new ArrayList<>();
        for (String word : words) {
            Matcher name = BY_NAME.matcher(word);
            ids.addAll(name.matches() ? waitingJobsNamed(name.group(1)) : List.of(word));
        }
        forEach(
                ids,
                target ->
                        controller
                                .edit(target, JobEdit.hold(held), ownerMayRelease)
                                .filter(
                                        refused ->
                                                held || refused.reason() != Refusal.NOT_WAITING));
    }

    private List<String> waitingJobsNamed(String name) {
        long uid = controller.user().uid();
        Set<String> users = uid == 0 ? Set.of() : Set.of(Long.toString(uid));
        return controller
                .jobs(new JobQuery(Set.of(), users, Set.of(name), Optional.empty(), false))
                .jobs()
                .stream()
                .filter(job -> job.state() == State.PENDING)
                .map(job -> Long.toString(job.id()))
                .toList();
    }

    void requeue(List<String> words, boolean hold) {
        forEach(words, target -> controller.requeue(target, hold));
    }

    void update(JobUpdate update) {
        forEach(
                update.jobs(),
                target ->
                        update.changesRequest()
                                ? resize(target, update)
                                : edit(target, update, Request.EMPTY));
    }

    /** Record by record, since those of one array may have been given different requests. */
    private Optional<Reply.Refused> resize(JobTarget target, JobUpdate update) {
        List<Job> waiting =
                new ArrayList<>(
                        controller
                                .jobs(
                                        new JobQuery(
                                                Set.of(target.id()),
                                                Set.of(),
                                                Set.of(),
                                                Optional.empty(),
                                                false))
                                .jobs());
        waiting.removeIf(job -> job.state() != State.PENDING || !target.touches(job));
        if (waiting.isEmpty()) {
            // The controller says whether it has started, has ended or never was.
            return edit(target, update, Request.EMPTY);
        }
        for (Job job : waiting) {
            JobTarget part =
                    target instanceof JobTarget.Elements(long array, Indices indices)
                            ? new JobTarget.Elements(
                                    array, indices.intersection(job.part().orElseThrow().indices()))
                            : new JobTarget.One(job.id());
            Optional<Reply.Refused> refusal = edit(part, update, job.spec().request());
            if (refusal.isPresent()) {
                return refusal;
            }
        }
        return Optional.empty();
    }

    private Optional<Reply.Refused> edit(JobTarget target, JobUpdate update, Request current) {
        JobEdit edit;
        try {
            edit = update.edit(current);
        } catch (JobUpdate.BadDependency fault) {
            return Optional.of(
                    new Reply.Refused(Refusal.DEPENDENCY, String.valueOf(fault.getMessage())));
        }
        return controller
                .edit(target, edit)
                .map(
                        refused ->
                                refused.reason() == Refusal.UNPLACEABLE
                                        ? explained(edit)
                                        : refused);
    }

    private Reply.Refused explained(JobEdit edit) {
        Allocator.Assessment assessment =
                controller
                        .questions()
                        .assess(
                                JobSpec.asking(
                                        edit.request().orElseThrow(), Optional.empty(), Map.of()),
                                true);
        return new Reply.Refused(
                Refusal.UNPLACEABLE,
                SlurmRefusals.firstLine(assessment.answer())
                        + "\n"
                        + new AnswerText(assessment).line());
    }

    private static void forEach(
            List<String> words, Function<JobTarget, Optional<Reply.Refused>> change) {
        StringJoiner complaints = new StringJoiner("\n");
        for (String typed : JobSelection.split(words)) {
            String id = ID_KEY.matcher(typed).replaceFirst("");
            Optional<JobTarget> target =
                    JobSelection.read(id)
                            .filter(read -> read.step().isEmpty())
                            .map(JobIds.Target::jobs);
            Optional<Reply.Refused> refusal =
                    target.isPresent()
                            ? change.apply(target.get())
                            : Optional.of(
                                    new Reply.Refused(
                                            Refusal.UNKNOWN_JOB,
                                            "Write an id like 12, 12_3 or 12_[1-5]."));
            refusal.ifPresent(refused -> complaints.add(worded(Texts.shorten(id), refused)));
        }
        if (complaints.length() > 0) {
            throw new Complaint(complaints.toString());
        }
    }

    /** Slurm's line, and then Berth's reason. */
    private static String worded(String id, Reply.Refused refused) {
        String[] lines =
                (refused.reason() == Refusal.UNPLACEABLE
                                ? refused.detail()
                                : SlurmRefusals.firstLine(refused.reason())
                                        + "\n"
                                        + refused.detail())
                        .split("\n", 2);
        return (id.contains("_") ? id + ": " + lines[0] : lines[0] + " for job " + id)
                + "\n"
                + lines[1];
    }
}
