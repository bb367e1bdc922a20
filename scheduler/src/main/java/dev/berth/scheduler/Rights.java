package dev.berth.scheduler;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Lease;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What a user who is no administrator may ask. It is judged on the very state that the input is
 * decided on, since an id or a lease's name that is nobody's now may be another's a moment later.
 */
final class Rights {
    // Well below the instance's own limits, so that no one user can fill them.
    private static final int MAX_LEASES = 1000;
    private static final int MAX_WAITING_LEASES = 100;

    private final Change change;
    private final User user;

    Rights(Change change, User user) {
        this.change = change;
        this.user = user;
    }

    Optional<Reply.Refused> refusal(Input input) {
        return switch (input) {
            case Input.Submit submit -> ofSubmitting(List.of(submit.spec()));
            case Input.SubmitTogether submit -> ofSubmitting(submit.specs());
            case Input.StartStep start -> ofJob(start.job());
            case Input.Cancel cancel ->
                    cancel.step().isPresent()
                                    && new StepId(0, 0, cancel.step().getAsInt()).isSiteScript()
                            ? reserved("stop a prolog or an epilog")
                            : ofJob(cancel.target().id());
            case Input.Signal signal -> ofJob(signal.target().id());
            case Input.Release release -> ofJob(release.job());
            case Input.Edit edit ->
                    ofJob(edit.target().id()).or(() -> ofEditing(edit.target(), edit.edit()));
            case Input.Requeue requeue ->
                    ofJob(requeue.target().id())
                            .or(
                                    () ->
                                            requeue.hold()
                                                    ? Optional.empty()
                                                    : ofReleasing(requeue.target()));
            case Input.CreateLease create ->
                    create.spec().maintenance()
                            ? reserved("book maintenance")
                            : ofBooking(create.spec().waits());
            case Input.RenewLease renew -> ofLease(renew.name());
            case Input.ReleaseLease release ->
                    ofLease(release.name())
                            .or(
                                    () ->
                                            release.force()
                                                    ? reserved("release a lease by force")
                                                    : Optional.empty());
            default -> reserved("do that");
        };
    }

    private Optional<Reply.Refused> ofSubmitting(List<JobSpec> specs) {
        Backlog after = change.state().backlog(user.uid());
        for (JobSpec spec : specs) {
            if (spec.conditions().nice() < 0) {
                return reserved("give a job a negative nice value");
            }
            after = after.plus(spec);
        }
        return after.refusal(change.state().cluster());
    }

    /** All of an array has one owner, so any of its records tells. */
    private Optional<Reply.Refused> ofJob(long id) {
        return change.state()
                .job(id)
                .or(() -> change.state().jobs(new JobTarget.Whole(id)).stream().findFirst())
                .or(() -> change.past().job(id))
                .filter(job -> job.user().uid() != user.uid())
                .map(job -> denied("job " + id + " belongs to " + job.user().name()));
    }

    private Optional<Reply.Refused> ofEditing(JobTarget target, JobEdit edit) {
        Backlog before = change.state().backlog(user.uid());
        Backlog after = before;
        for (Job job : change.state().jobs(target)) {
            JobSpec old = job.spec();
            JobSpec edited = edit.applyTo(old);
            if (isLonger(edited.timeLimit(), old.timeLimit())) {
                return reserved("raise a time limit");
            }
            if (edited.conditions().nice() < old.conditions().nice()) {
                return reserved("raise a job's priority");
            }
            if (job.state() != State.PENDING
                    && !edited.label(JobSpec.Label.QOS).equals(old.label(JobSpec.Label.QOS))) {
                return reserved("change the QOS of a job that has started");
            }
            after = after.minus(old).plus(edited);
        }
        Optional<Reply.Refused> tooMuch =
                after.characters() > before.characters() ? after.refusalOfText() : Optional.empty();
        return edit.held().orElse(true) ? tooMuch : ofReleasing(target).or(() -> tooMuch);
    }

    private static boolean isLonger(Optional<Duration> limit, Optional<Duration> other) {
        return other.isPresent() && (limit.isEmpty() || limit.get().compareTo(other.get()) > 0);
    }

    private Optional<Reply.Refused> ofReleasing(JobTarget target) {
        return change.state().jobs(target).stream()
                        .anyMatch(job -> job.spec().conditions().heldByAdministrator())
                ? reserved("release a job that an administrator held")
                : Optional.empty();
    }

    private Optional<Reply.Refused> ofBooking(boolean waits) {
        List<Lease> own =
                change.state().leases().stream()
                        .filter(lease -> lease.owner().uid() == user.uid())
                        .toList();
        long waiting = own.stream().filter(lease -> lease.phase() == Lease.Phase.WAITING).count();
        return own.size() >= MAX_LEASES || (waits && waiting >= MAX_WAITING_LEASES)
                ? Optional.of(
                        new Reply.Refused(
                                Refusal.QUOTA,
                                "a user may have "
                                        + MAX_LEASES
                                        + " leases, of which "
                                        + MAX_WAITING_LEASES
                                        + " may wait; release some first"))
                : Optional.empty();
    }

    private Optional<Reply.Refused> ofLease(String name) {
        return change.state()
                .lease(name)
                .flatMap(
                        lease -> {
                            if (lease.owner().uid() != user.uid()) {
                                return Optional.of(
                                        denied(
                                                "lease "
                                                        + name
                                                        + " belongs to "
                                                        + lease.owner().name()));
                            }
                            return lease.spec().maintenance()
                                    ? reserved("change maintenance")
                                    : Optional.empty();
                        });
    }

    private static Optional<Reply.Refused> reserved(String action) {
        return Optional.of(denied("only an administrator may " + action));
    }

    private static Reply.Refused denied(String why) {
        return new Reply.Refused(Refusal.ACCESS, why);
    }
}
