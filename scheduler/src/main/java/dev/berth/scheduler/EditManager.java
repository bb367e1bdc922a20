package dev.berth.scheduler;

import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.ledger.Calendar;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.ledger.Ledger;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Changes jobs after their submission, and requeues them. Of an array, it is enough that one record
 * takes the change.
 */
final class EditManager {
    private final Allocator allocator;
    private final EndManager ends;

    EditManager(Allocator allocator, EndManager ends) {
        this.allocator = allocator;
        this.ends = ends;
    }

    Reply edit(Change change, Input.Edit input) {
        JobTarget target = input.target();
        JobEdit edit = input.edit();
        List<Job> found = change.state().jobs(target);
        if (found.isEmpty()) {
            return absent(change, target);
        }
        Reply reply = forEach(found, job -> edit(change, job, input));
        if (reply instanceof Reply.Done && edit.throttle().isPresent()) {
            for (Job job : change.state().jobs(new JobTarget.Whole(found.getFirst().family()))) {
                change.save(job.with(job.spec().withArray(edit.applyTo(job.spec()).array())));
            }
        }
        return reply;
    }

    private Optional<Reply> edit(Change change, Job job, Input.Edit input) {
        JobEdit edit = input.edit();
        boolean waits = job.state() == State.PENDING;
        if (!waits && edit.needsWaitingJob()) {
            return refused(Refusal.NOT_WAITING, "job " + job.id() + " has started");
        }
        JobSpec spec =
                waits
                        ? Admission.completed(change.state(), job.user(), edit.applyTo(job.spec()))
                        : edit.applyTo(job.spec());
        ClusterView view = Admission.ground(change.state(), spec);
        Optional<Reply> refusal = Optional.empty();
        if (edit.request().isPresent()
                || !edit.labels().isEmpty()
                || !spec.timeLimit().equals(job.spec().timeLimit())) {
            refusal =
                    (waits
                                    ? Admission.refusal(
                                            allocator.placer(), change.state(), job.user(), spec)
                                    : refusalOfRunning(change, job, spec))
                            .map(Reply.class::cast);
        }
        if (refusal.isEmpty() && edit.dependencies().isPresent()) {
            refusal = DependencyManager.refusal(change, job.with(spec));
        }
        boolean moves = edit.request().isPresent() || !spec.lease().equals(job.spec().lease());
        if (refusal.isEmpty() && moves) {
            refusal = Nodes.refusal(change.state(), spec).map(Reply.class::cast);
        }
        if (refusal.isEmpty() && moves && allocator.isHopeless(view, spec.request())) {
            refusal =
                    refused(
                            Refusal.UNPLACEABLE,
                            "it could then never run; `berth place` with those flags says why");
        }
        if (refusal.isPresent()) {
            return refusal;
        }
        if (waits) {
            DependencyManager.review(
                    change,
                    change.part(job, input.target())
                            .with(spec)
                            .with(imposedIf(input.imposed(), spec.conditions())));
        } else {
            // A warning that was given for the old limit is due again for the new one.
            change.save(
                    job.with(spec)
                            .withMarks(
                                    job.marks()
                                            .withWarned(
                                                    job.marks().warned()
                                                            && spec.timeLimit()
                                                                    .equals(
                                                                            job.spec()
                                                                                    .timeLimit()))));
        }
        // Those that wait for a name may no longer have to.
        change.state()
                .dependents()
                .onName(Dependents.Name.of(job))
                .forEach(
                        id ->
                                DependencyManager.review(
                                        change, change.state().job(id).orElseThrow()));
        change.unblock();
        return Optional.empty();
    }

    /** More time must be the job's to ask for, and take nothing that is booked. */
    private Optional<Reply.Refused> refusalOfRunning(Change change, Job job, JobSpec spec) {
        SchedulerState state = change.state();
        Placement placement = job.placement().orElseThrow();
        Optional<Reply.Refused> refusal =
                Entitlement.membership(
                        state,
                        job.user(),
                        spec.label(JobSpec.Label.ACCOUNT),
                        spec.label(JobSpec.Label.QOS));
        Optional<Instant> end = job.with(spec).deadline();
        if (refusal.isPresent()
                || !spec.lease().isEmpty()
                || !end.orElse(Instant.MAX).isAfter(job.deadline().orElse(Instant.MAX))) {
            return refusal;
        }
        Holder holder = new Holder.OfJob(job.id());
        Ledger others = state.ledger().minus(holder);
        return state.cluster()
                .partition(placement.partition())
                .flatMap(
                        partition ->
                                PartitionLimits.overTime(
                                        partition,
                                        spec.timeLimit().orElse(ChronoUnit.FOREVER.getDuration())))
                .or(() -> Admission.overQuality(state, spec))
                .or(
                        () ->
                                new Entitlement(state, spec.label(JobSpec.Label.ACCOUNT))
                                        .barrier(
                                                holder,
                                                List.of(placement),
                                                job.progress().started().orElseThrow(),
                                                spec.timeLimit(),
                                                change.now()))
                .or(
                        () ->
                                Calendar.forJobs(others, change.now())
                                        .inTheWay(
                                                placement,
                                                change.now(),
                                                end.map(
                                                        time ->
                                                                Duration.between(
                                                                        change.now(), time)))
                                        .stream()
                                        .filter(claim -> claim.holder() instanceof Holder.OfLease)
                                        .findFirst()
                                        .map(
                                                claim ->
                                                        new Reply.Refused(
                                                                Refusal.NO_SLOT,
                                                                claim.holder().label()
                                                                        + " is in the way")));
    }

    Reply requeue(Change change, Input.Requeue input) {
        JobTarget target = input.target();
        List<Job> found = new ArrayList<>(change.state().jobs(target));
        long family = change.past().job(target.id()).map(Job::family).orElse(target.id());
        // An array that goes on still has its script. Its whole past is read only when nothing else
        // is asked for.
        boolean onlyEnded =
                found.isEmpty() && !change.state().jobs(new JobTarget.Whole(family)).isEmpty();
        change
                .past()
                .repeatable(
                        family, onlyEnded ? Instant.EPOCH : change.now().minus(Past.REQUEUE_WINDOW))
                .stream()
                .filter(target::touches)
                .forEach(found::add);
        if (input.onlyUnfinished()) {
            found.removeIf(
                    job ->
                            job.progress()
                                    .outcome()
                                    .filter(outcome -> outcome.state() != State.REQUEUED)
                                    .isPresent());
        }
        return found.isEmpty()
                ? absent(change, target)
                : forEach(found, job -> requeue(change, job, input));
    }

    private Optional<Reply> requeue(Change change, Job job, Input.Requeue input) {
        if (!job.spec().program().isBatch()) {
            return refused(Refusal.NOT_BATCH, "job " + job.id() + " is not a batch job");
        }
        if (!job.spec().conditions().requeueable()) {
            return refused(
                    Refusal.NOT_REQUEUEABLE,
                    "job " + job.id() + " was submitted with --no-requeue");
        }
        if (job.state() == State.PENDING) {
            return refused(Refusal.STILL_WAITING, "job " + job.id() + " has not started");
        }
        if (!job.spec().lease().isEmpty() && !change.state().isActive(job.spec().lease())) {
            return Optional.of(LeaseManager.unknown(job.spec().lease()));
        }
        Job next =
                change.part(job, input.target())
                        .with(
                                imposedIf(
                                        input.imposed(),
                                        job.spec().conditions().withHeld(input.hold())));
        if (job.state().isFinal()) {
            DependencyManager.review(change, next.again(change.now()));
        } else {
            ends.stop(change, next, Outcome.of(State.REQUEUED, ""), Signals.TERMINATE);
        }
        return Optional.empty();
    }

    private static Conditions imposedIf(boolean imposed, Conditions conditions) {
        return imposed ? conditions.withHeldByAdministrator(true) : conditions;
    }

    private static Reply forEach(List<Job> jobs, Function<Job, Optional<Reply>> attempt) {
        List<Reply> refusals = new ArrayList<>();
        jobs.forEach(job -> attempt.apply(job).ifPresent(refusals::add));
        return refusals.size() < jobs.size() ? new Reply.Done() : refusals.getFirst();
    }

    private static Reply absent(Change change, JobTarget target) {
        Optional<Job> known =
                change.state().job(target.id()).or(() -> change.past().job(target.id()));
        boolean existed =
                known.filter(
                                job ->
                                        !(target instanceof JobTarget.Elements elements)
                                                || job.spec()
                                                        .array()
                                                        .filter(
                                                                array ->
                                                                        !array.indices()
                                                                                .intersection(
                                                                                        elements
                                                                                                .indices())
                                                                                .isEmpty())
                                                        .isPresent())
                        .isPresent();
        return existed
                ? new Reply.Refused(Refusal.ALREADY_ENDED, "job " + target.id() + " has ended")
                : new Reply.Refused(
                        Refusal.UNKNOWN_JOB, "there is no such job; `berth jobs --all` lists them");
    }

    private static Optional<Reply> refused(Refusal refusal, String why) {
        return Optional.of(new Reply.Refused(refusal, why));
    }
}
