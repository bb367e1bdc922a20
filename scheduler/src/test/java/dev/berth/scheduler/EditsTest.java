package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.after;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.inLease;
import static dev.berth.scheduler.Specs.limitedTo;
import static dev.berth.scheduler.Specs.maintenance;
import static dev.berth.scheduler.Specs.ofQuality;
import static dev.berth.scheduler.Specs.partitioned;
import static dev.berth.scheduler.Specs.waitingLease;
import static dev.berth.scheduler.Specs.warning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.request.Request;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependency;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Obstacle;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Changes to jobs after their submission. */
class EditsTest {
    private static final Reply DONE = new Reply.Done();

    private Rig rig = new Rig(host("a", 8, 2));

    @Test
    void aSmallerRequestStartsAtOnceAndAHopelessOneIsRefused() {
        long running = rig.submit(gpus(1));
        long job = rig.submit(gpus(2));
        assertThat(refusal(job, JobEdit.asking(Request.of(gpus(3)))).reason())
                .isEqualTo(Refusal.UNPLACEABLE);
        assertThat(rig.edit(job, JobEdit.asking(Request.of(gpus(1))))).isEqualTo(DONE);
        assertThat(rig.running()).containsExactly(running, job);
    }

    @Test
    void aShorterLimitLetsAJobBackfill() {
        long running = rig.submit(batch(60, gpus(1)));
        rig.submit(gpus(2));
        long job = rig.submit(batch(90, gpus(1)));
        rig.edit(job, Edits.timeLimit(30));
        assertThat(rig.running()).containsExactly(running, job);
    }

    @Test
    void shorteningARunningJobLetsOthersPlanOnIt() {
        long running = rig.submit(gpus(2));
        rig.book(waitingLease("mine", rig.within(10, 100), gpus(2)));
        rig.edit(running, Edits.timeLimit(30));
        assertThat(rig.slot("mine").start()).isEqualTo(rig.in(30).plus(Claim.CLEARING));
    }

    @Test
    void whatMattersOnlyBeforeTheStartIsRefusedAfterIt() {
        long job = rig.submit();
        assertThat(
                        Stream.of(
                                        JobEdit.asking(Request.EMPTY),
                                        Edits.begin(rig.now),
                                        Edits.dependencies(),
                                        Edits.nice(1),
                                        Edits.label(JobSpec.Label.LEASE, "mine"),
                                        Edits.label(JobSpec.Label.ACCOUNT, "lab"))
                                .map(edit -> refusal(job, edit)))
                .containsOnly(new Reply.Refused(Refusal.NOT_WAITING, "job 1 has started"));
        rig.edit(job, Edits.name("new"));
        rig.edit(job, Edits.label(JobSpec.Label.COMMENT, "going well"));
        rig.edit(job, Edits.requeueable(false));
        assertThat(rig.job(job).spec().name()).isEqualTo("new");
        assertThat(rig.job(job).spec().label(JobSpec.Label.COMMENT)).isEqualTo("going well");
        assertThat(rig.refusal(new Input.Requeue(new JobTarget.Whole(job), false, false)).reason())
                .isEqualTo(Refusal.NOT_REQUEUEABLE);
    }

    @Test
    void aLimitCanBeLiftedButNotCutToNothing() {
        long job = rig.submit(batch(10));
        rig.edit(job, Edits.extraTime(-20));
        assertThat(rig.job(job).spec().timeLimit()).contains(Duration.ofSeconds(1));
        rig.edit(job, Edits.timeLimit(0));
        assertThat(rig.state.nextDeadline()).isEmpty();
    }

    @Test
    void moreTimeTakesNothingThatALeaseHasBooked() {
        long job = rig.submit(batch(30, gpus(2)));
        rig.book("mine", rig.at(60, 60), gpus(1));
        rig.pass(Duration.ofMinutes(10));
        assertThat(Stream.of(60, 0).map(minutes -> refusal(job, Edits.timeLimit(minutes))))
                .containsOnly(new Reply.Refused(Refusal.NO_SLOT, "lease mine is in the way"));
        assertThat(rig.edit(job, Edits.timeLimit(59))).isEqualTo(DONE);
    }

    @Test
    void aJobThatWillRunIntoMaintenanceCanStillBeShortened() {
        long job = rig.submit(batch(120));
        rig.book(maintenance("works", rig.at(30, 60), "a"));
        assertThat(rig.edit(job, Edits.timeLimit(60))).isEqualTo(DONE);
        assertThat(refusal(job, Edits.timeLimit(61)).detail())
                .isEqualTo("lease works is in the way");
    }

    @Test
    void aJobInALeaseIsNotKeptFromMoreTimeByThatLease() {
        rig.book("mine", rig.at(0, 60));
        long job = rig.submit(inLease("mine").withTimeLimit(Optional.of(Duration.ofMinutes(10))));
        assertThat(rig.edit(job, Edits.timeLimit(20))).isEqualTo(DONE);
    }

    @Test
    void moreTimeIsBoundByThePartitionAndTheQuality() {
        rig =
                new Rig(
                        partitioned(
                                List.of(host("a", 2, 0)),
                                new Partition(
                                        "main",
                                        Set.of(),
                                        true,
                                        Optional.empty(),
                                        Optional.of(Duration.ofHours(2)),
                                        Defaults.NONE)));
        rig.define(new Quality("brief", 0, false, Optional.of(Duration.ofHours(1))));
        long plain = rig.submit(batch(10));
        long brief = rig.submit(ofQuality("brief", batch(10)));
        long waiting = rig.submit(batch(10));
        assertThat(
                        List.of(
                                refusal(plain, Edits.timeLimit(121)),
                                refusal(plain, Edits.timeLimit(0)),
                                refusal(waiting, Edits.timeLimit(121))))
                .containsOnly(
                        new Reply.Refused(
                                Refusal.TIME_LIMIT, "partition main allows up to --time=02:00:00"));
        assertThat(refusal(brief, Edits.timeLimit(61)).detail())
                .isEqualTo("QOS brief allows up to --time=01:00:00");
        assertThat(refusal(plain, Edits.label(JobSpec.Label.QOS, "unheard")).reason())
                .isEqualTo(Refusal.QUALITY);
    }

    @Test
    void moreTimeIsBoundByTheQuota() {
        rig = new Rig(host("a", 8, 1), host("b", 8, 1));
        rig.define(limitedTo(new Project.Quota(1, 0, 0, 0)));
        long job = rig.submit(batch(30, gpus(1), on("a")));
        rig.book("mine", rig.at(60, 60), gpus(1), on("b"));
        assertThat(rig.edit(job, Edits.timeLimit(60))).isEqualTo(DONE);
        assertThat(refusal(job, Edits.timeLimit(61)).reason()).isEqualTo(Refusal.QUOTA);
    }

    @Test
    void aWarningIsGivenAgainOnlyForANewLimit() {
        long job = rig.submit(batch(10).withConditions(warning(60)));
        rig.pass(Duration.ofMinutes(9));
        rig.edit(job, Edits.name("new"));
        assertThat(rig.state.nextDeadline()).contains(rig.in(1));
        rig.edit(job, Edits.timeLimit(20));
        rig.pass(Duration.ofMinutes(10));
        assertThat(rig.orders()).containsExactly("signal 1.batch a 10");
    }

    @Test
    void aWaitingJobMovesIntoALeaseThatCanHoldIt() {
        rig.book("small", rig.at(0, 60));
        rig.book("large", rig.at(0, 60), gpus(2));
        long job = rig.submit(gpus(1));
        assertThat(refusal(job, Edits.label(JobSpec.Label.LEASE, "none")).reason())
                .isEqualTo(Refusal.UNKNOWN_LEASE);
        assertThat(refusal(job, Edits.label(JobSpec.Label.LEASE, "small")).reason())
                .isEqualTo(Refusal.UNPLACEABLE);
        rig.edit(job, Edits.label(JobSpec.Label.LEASE, "large"));
        assertThat(rig.running()).containsExactly(job);
    }

    @Test
    void beginTimesAndDependenciesCanBeChanged() {
        long first = rig.submit();
        long job = rig.submit(after(Dependency.on(Dependency.Kind.AFTER_END, first)));
        rig.edit(job, Edits.begin(rig.in(5)));
        rig.edit(job, Edits.dependencies());
        assertThat(rig.job(job).obstacle()).contains(Obstacle.BEGIN_TIME);
        rig.pass(Duration.ofMinutes(5));
        assertThat(rig.running()).containsExactly(first, job);
    }

    @Test
    void renamingAJobFreesTheSingletonThatWaitedForIt() {
        long first = rig.submit();
        long second = rig.submit(after(Dependency.SINGLETON));
        rig.edit(first, Edits.name("another"));
        assertThat(rig.running()).containsExactly(first, second);
    }

    @Test
    void itIsEnoughThatSomeOfAnArrayTakesTheChange() {
        long array = rig.submitArray(Indices.range(0, 5, 1), 1, Conditions.NONE);
        assertThat(rig.edit(array, JobEdit.hold(true))).isEqualTo(DONE);
        assertThat(rig.element(array, 0).state()).isEqualTo(State.RUNNING);
        assertThat(rig.element(array, 1).obstacle()).contains(Obstacle.HELD);
    }

    @Test
    void aThrottleGivenToOneElementIsTheWholeArrays() {
        long array = rig.submitArray(Indices.range(0, 5, 1), 1, Conditions.NONE);
        rig.edit(rig.element(array, 0).id(), Edits.throttle(3));
        assertThat(rig.running()).hasSize(3);
    }

    @Test
    void whatHasEndedIsToldFromWhatNeverWas() {
        long plain = rig.submit();
        rig.end(plain);
        long array = rig.submitArray(Indices.range(0, 1, 1), 0, Conditions.NONE);
        rig.end(rig.element(array, 0).id());
        assertThat(
                        Stream.of(
                                        new JobTarget.Whole(plain),
                                        new JobTarget.Elements(array, Indices.of(0)),
                                        new JobTarget.Elements(array, Indices.of(2)),
                                        new JobTarget.Elements(plain, Indices.of(0)),
                                        new JobTarget.Whole(99))
                                .map(
                                        target ->
                                                rig.refusal(
                                                                new Input.Edit(
                                                                        target, Edits.name("new")))
                                                        .reason()))
                .containsExactly(
                        Refusal.ALREADY_ENDED,
                        Refusal.ALREADY_ENDED,
                        Refusal.UNKNOWN_JOB,
                        Refusal.UNKNOWN_JOB,
                        Refusal.UNKNOWN_JOB);
    }

    private Reply.Refused refusal(long job, JobEdit edit) {
        return rig.refusal(new Input.Edit(new JobTarget.Whole(job), edit));
    }
}
