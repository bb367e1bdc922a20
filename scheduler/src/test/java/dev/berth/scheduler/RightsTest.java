package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.leaseSpec;
import static dev.berth.scheduler.Rig.stepSpec;
import static dev.berth.scheduler.Rig.with;
import static dev.berth.scheduler.Specs.OTHER;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.held;
import static dev.berth.scheduler.Specs.lease;
import static dev.berth.scheduler.Specs.maintenance;
import static dev.berth.scheduler.Specs.nice;
import static dev.berth.scheduler.Specs.waitingLease;
import static dev.berth.scheduler.job.StepSpec.Sharing.OVERLAP;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.request.Request;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.policy.Project;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** What a user who is no administrator may do. */
class RightsTest {
    private static final Reply DONE = new Reply.Done();

    private Rig rig = new Rig(host("a", 2, 1));

    @Test
    void onlyItsOwnerActsOnAJob() {
        long job = rig.submit();
        JobTarget target = new JobTarget.Whole(job);
        for (Input input :
                List.of(
                        new Input.StartStep(job, stepSpec(OVERLAP, 0)),
                        new Input.Signal(target, OptionalInt.empty(), 10, Input.Reach.SCRIPT),
                        new Input.Edit(target, Edits.name("new")),
                        new Input.Requeue(target, false, false),
                        new Input.Cancel(USER, target, OptionalInt.of(0), Signals.KILL),
                        new Input.Cancel(USER, target, OptionalInt.empty(), Signals.KILL),
                        new Input.Release(job, Exit.SUCCESS))) {
            assertThat(rig.refusal(new Input.Restricted(OTHER, input)))
                    .isEqualTo(new Reply.Refused(Refusal.ACCESS, "job 1 belongs to ana"));
            assertThat(asOwner(input)).isNotInstanceOf(Reply.Refused.class);
        }
    }

    @Test
    void anEndedJobAndAnArrayWhoseOwnRecordHasEndedStillHaveTheirOwner() {
        long job = rig.submit();
        rig.fail(job);
        long array = rig.submitArray(Indices.range(0, 1, 1), 0, Conditions.NONE);
        rig.end(array);
        for (long id : List.of(job, array)) {
            assertThat(
                            rig.refusal(
                                            new Input.Restricted(
                                                    OTHER,
                                                    new Input.Requeue(
                                                            new JobTarget.Whole(id), false, false)))
                                    .detail())
                    .isEqualTo("job " + id + " belongs to ana");
        }
    }

    @Test
    void theClusterIsForAdministrators() {
        long job = rig.submit();
        assertThat(
                        Stream.of(
                                        new Input.Drain(List.of("a"), Outage.ofHost("fan")),
                                        new Input.Resume(List.of("a"), ""),
                                        new Input.Free(USER, job),
                                        new Input.RemoveHost("a"),
                                        new Input.SetPolicy(
                                                List.of(Project.open("lab")),
                                                List.of(),
                                                List.of(),
                                                List.of()))
                                .map(this::reserved))
                .containsOnly("do that");
        assertThat(
                        reserved(
                                new Input.Cancel(
                                        USER,
                                        new JobTarget.One(job),
                                        OptionalInt.of(StepId.EPILOG),
                                        Signals.KILL)))
                .isEqualTo("stop a prolog or an epilog");
    }

    @Test
    void anOwnerMayShortenATimeLimitButNotRaiseIt() {
        long job = rig.submit();
        assertThat(asOwner(edit(job, Edits.timeLimit(10)))).isEqualTo(DONE);
        assertThat(asOwner(edit(job, Edits.timeLimit(10)))).isEqualTo(DONE);
        assertThat(
                        Stream.of(Edits.timeLimit(11), Edits.timeLimit(0), Edits.extraTime(1))
                                .map(change -> reserved(edit(job, change))))
                .containsOnly("raise a time limit");
        assertThat(asOwner(edit(job, Edits.extraTime(-1)))).isEqualTo(DONE);
    }

    @Test
    void anOwnerMayOnlyBeNicer() {
        JobSpec pushy = batch(0).withConditions(nice(-1));
        assertThat(
                        Stream.of(
                                        new Input.Submit(USER, pushy),
                                        new Input.SubmitTogether(USER, List.of(batch(0), pushy)))
                                .map(this::reserved))
                .containsOnly("give a job a negative nice value");
        long job = rig.submit(held(batch(0)));
        assertThat(asOwner(edit(job, Edits.nice(5)))).isEqualTo(DONE);
        assertThat(reserved(edit(job, Edits.nice(4)))).isEqualTo("raise a job's priority");
    }

    @Test
    void anOwnerChangesAQualityOnlyBeforeTheStart() {
        JobEdit urgent = Edits.label(JobSpec.Label.QOS, "urgent");
        assertThat(reserved(edit(rig.submit(gpus(1)), urgent)))
                .isEqualTo("change the QOS of a job that has started");
        assertThat(asOwner(edit(rig.submit(gpus(1)), urgent))).isEqualTo(DONE);
    }

    @Test
    void anAdministratorsHoldOutlastsTheOwnersEditsButNotItsRelease() {
        long job = rig.submit(held(batch(0, cpus(2))));
        rig.submit();
        rig.send(new Input.Edit(new JobTarget.Whole(job), JobEdit.hold(true), true));
        assertThat(asOwner(edit(job, JobEdit.hold(true)))).isEqualTo(DONE);
        assertThat(asOwner(edit(job, Edits.name("new")))).isEqualTo(DONE);
        assertThat(reserved(edit(job, JobEdit.hold(false))))
                .isEqualTo("release a job that an administrator held");
        rig.edit(job, JobEdit.hold(false));
        asOwner(edit(job, JobEdit.hold(true)));
        assertThat(asOwner(edit(job, JobEdit.hold(false)))).isEqualTo(DONE);
    }

    @Test
    void aSecondRequeueDoesNotLiftAnAdministratorsHold() {
        JobTarget job = new JobTarget.Whole(rig.submit());
        rig.send(new Input.Requeue(job, true, false, true));
        assertThat(reserved(new Input.Requeue(job, false, false)))
                .isEqualTo("release a job that an administrator held");
        assertThat(asOwner(new Input.Requeue(job, true, false))).isEqualTo(DONE);
        rig.fail(job.id());
        assertThat(rig.job(job.id()).spec().conditions().heldByAdministrator()).isTrue();
    }

    @Test
    void onlyItsOwnerRenewsOrReleasesALeaseAndNotByForce() {
        asOwner(new Input.CreateLease(USER, lease("mine", rig.at(0, 60))));
        assertThat(reserved(new Input.ReleaseLease(USER, "mine", true)))
                .isEqualTo("release a lease by force");
        for (Input input :
                List.of(
                        new Input.RenewLease("mine", Duration.ofHours(2)),
                        new Input.ReleaseLease(USER, "mine", false))) {
            assertThat(rig.refusal(new Input.Restricted(OTHER, input)))
                    .isEqualTo(new Reply.Refused(Refusal.ACCESS, "lease mine belongs to ana"));
            assertThat(asOwner(input)).isInstanceOf(Reply.LeaseAccepted.class);
        }
    }

    @Test
    void maintenanceIsForAdministratorsWhoeverBookedIt() {
        LeaseSpec works = maintenance("works", rig.at(0, 60), "a");
        assertThat(reserved(new Input.CreateLease(USER, works))).isEqualTo("book maintenance");
        rig.book(works);
        assertThat(reserved(new Input.ReleaseLease(USER, "works", false)))
                .isEqualTo("change maintenance");
    }

    @Test
    void aUserHasOnlySoManyJobsAndAnArrayWaitsAsOne() {
        rig = new Rig(with(Map.of("jobs_per_user", "2"), host("a", 2, 0)));
        rig.submit(OTHER, batch(0));
        rig.submitArray(Indices.range(0, 99, 1), 0, Conditions.NONE.withHeld(true));
        assertThat(
                        rig.refusal(
                                new Input.Restricted(
                                        USER,
                                        new Input.SubmitTogether(
                                                USER, List.of(batch(0), batch(0))))))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.QUOTA,
                                "a user may have 2 jobs waiting or running, and this makes 3; an"
                                        + " array waits as one"));
        Input submission = new Input.Submit(USER, batch(0));
        long job = ((Reply.JobAccepted) asOwner(submission)).job().id();
        assertThat(asOwner(submission)).isInstanceOf(Reply.Refused.class);
        rig.end(job);
        assertThat(asOwner(submission)).isInstanceOf(Reply.JobAccepted.class);
    }

    @Test
    void aLimitOfZeroJobsIsNone() {
        rig = new Rig(with(Map.of("jobs_per_user", "0"), host("a", 2, 0)));
        assertThat(asOwner(new Input.Submit(USER, batch(0)))).isInstanceOf(Reply.JobAccepted.class);
    }

    @Test
    void aUsersArgumentsAndAttributesComeTo256Mebibytes() {
        // Each argument counts with the character that ends it.
        JobSpec half =
                batch(0).withProgram(
                                new Program(
                                        Collections.nCopies(128, "x".repeat((1 << 20) - 1)),
                                        "hash",
                                        "",
                                        "/",
                                        0,
                                        Streams.RELAYED,
                                        false));
        long job = rig.submit(half);
        assertThat(asOwner(new Input.Submit(USER, half))).isInstanceOf(Reply.JobAccepted.class);
        assertThat(
                        rig.refusal(new Input.Restricted(USER, new Input.Submit(USER, batch(0))))
                                .detail())
                .contains("256 MiB");
        assertThat(
                        rig.refusal(
                                        new Input.Restricted(
                                                USER,
                                                edit(job, Edits.label(JobSpec.Label.COMMENT, "x"))))
                                .reason())
                .isEqualTo(Refusal.QUOTA);
        rig.edit(job, Edits.label(JobSpec.Label.COMMENT, "an administrator's"));
        assertThat(asOwner(edit(job, Edits.name("no longer than it was")))).isEqualTo(DONE);
    }

    @ParameterizedTest
    @CsvSource({"99, true, true", "100, true, false", "999, false, true", "1000, false, false"})
    void aUserHasAThousandLeasesOfWhichAHundredWait(int had, boolean waits, boolean allowed) {
        rig.book("booked", rig.at(0, 60));
        for (int id = 2; id <= (waits ? had + 1 : had); id++) {
            rig.state =
                    rig.state.apply(
                            new Event.LeaseChanged(
                                    Lease.waiting(
                                            id,
                                            USER,
                                            waitingLease("lease" + id, rig.at(0, 60)),
                                            rig.now)));
        }
        // One that can never fit is refused for that only if the user may have another.
        LeaseSpec more = leaseSpec("more", rig.at(0, 60), waits, Request.of(gpus(2)));
        assertThat(
                        rig.refusal(new Input.Restricted(USER, new Input.CreateLease(USER, more)))
                                .reason())
                .isEqualTo(allowed ? Refusal.UNPLACEABLE : Refusal.QUOTA);
        assertThat(
                        rig.refusal(new Input.Restricted(OTHER, new Input.CreateLease(OTHER, more)))
                                .reason())
                .isEqualTo(Refusal.UNPLACEABLE);
    }

    private static Input edit(long job, JobEdit edit) {
        return new Input.Edit(new JobTarget.Whole(job), edit);
    }

    private Reply asOwner(Input input) {
        return rig.send(new Input.Restricted(USER, input));
    }

    /** What the refusal says that only an administrator may do. */
    private String reserved(Input input) {
        Reply.Refused refusal = rig.refusal(new Input.Restricted(USER, input));
        assertThat(refusal.reason()).isEqualTo(Refusal.ACCESS);
        return refusal.detail().replace("only an administrator may ", "");
    }

    @Test
    void anArrayKeepsItsOwnerAfterTheElementWithItsIdIsForgotten() {
        long array = rig.submitArray(Indices.range(1, 2, 1), 0, Conditions.NONE);
        rig.end(array);
        Input cancel =
                new Input.Restricted(
                        OTHER,
                        new Input.Cancel(
                                OTHER,
                                new JobTarget.Whole(array),
                                OptionalInt.empty(),
                                Signals.KILL));

        assertThat(
                        new Scheduler(rig.allocator)
                                .decide(rig.state, RecentPast.NONE, cancel, rig.now)
                                .reply())
                .isEqualTo(new Reply.Refused(Refusal.ACCESS, "job 1 belongs to ana"));
    }
}
