package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.with;
import static dev.berth.scheduler.Specs.OTHER;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.devicesOf;
import static dev.berth.scheduler.Specs.inLease;
import static dev.berth.scheduler.Specs.lease;
import static dev.berth.scheduler.Specs.maintenance;
import static dev.berth.scheduler.Specs.partitioned;
import static dev.berth.scheduler.Specs.partitions;
import static dev.berth.scheduler.Specs.waitingLease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.request.Request;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Timing;
import dev.berth.scheduler.ledger.Claim;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A lease's place in line, its warning and its end. */
class LeaseLifeTest {
    private Rig rig = new Rig(host("a", 8, 2));

    @Test
    void withNoWindowALeaseWaitsUntilItsHardwareIsFree() {
        long job = rig.submit(batch(600, gpus(2)));
        rig.book(waitingLease("mine", Timing.now(Duration.ofHours(1)), gpus(2)));
        long inside = rig.submit(inLease("mine", gpus(1)));
        rig.pass(Duration.ofHours(5));
        assertThat(rig.lease("mine").phase()).isEqualTo(Lease.Phase.WAITING);
        rig.end(job);
        assertThat(rig.slot("mine").end()).isEqualTo(rig.in(60));
        assertThat(rig.running()).containsExactly(inside);
    }

    @Test
    void aWaitingLeaseComesAfterTheJobsThatWereThereBeforeIt() {
        long running = rig.submit(batch(600, gpus(2)));
        long earlier = rig.submit(batch(30, gpus(2)));
        rig.book(waitingLease("mine", rig.within(10, 100), gpus(2)));
        rig.end(running);
        assertThat(rig.running()).containsExactly(earlier);
        assertThat(rig.slot("mine").start()).isEqualTo(rig.in(30).plus(Claim.CLEARING));
    }

    @Test
    void theWaitingListHasAThousandPlaces() {
        rig.submit(gpus(2));
        LeaseSpec wanted = waitingLease("mine", rig.at(0, 60), gpus(2));
        for (int id = 1; id < LeaseManager.MAX_WAITING; id++) {
            rig.state =
                    rig.state.apply(
                            new Event.LeaseChanged(
                                    Lease.waiting(
                                            id,
                                            OTHER,
                                            waitingLease("lease" + id, rig.at(0, 60), gpus(2)),
                                            rig.now)));
        }
        assertThat(rig.book(wanted)).isInstanceOf(Reply.LeaseAccepted.class);
        assertThat(rig.refusal(waitingLease("more", rig.at(0, 60), gpus(2))).detail())
                .isEqualTo("the waiting list is full, at 1000 leases");
        assertThat(rig.refusal(lease("more", rig.at(0, 60), gpus(2))).reason())
                .isEqualTo(Refusal.NO_SLOT);
    }

    @Test
    void aReleaseCancelsItsJobsAndFreesTheHardwareOnceTheyHaveGone() {
        rig.book("mine", rig.at(0, 60), gpus(2));
        long running = rig.submit(inLease("mine", gpus(2)));
        long waiting = rig.submit(inLease("mine", gpus(2)));
        long outside = rig.submit(gpus(2));
        rig.pass(Duration.ofMinutes(10));
        assertThat(release(false).phase()).isEqualTo(Lease.Phase.CLEARING);
        assertThat(rig.job(waiting).progress().outcome())
                .contains(Outcome.of(State.CANCELLED, "its lease has ended"));
        assertThat(rig.running()).isEmpty();
        assertThat(
                        List.of(
                                rig.refusal(inLease("mine")),
                                rig.refusal(new Input.RenewLease("mine", Duration.ofHours(2)))))
                .extracting(Reply.Refused::reason)
                .containsOnly(Refusal.UNKNOWN_LEASE);
        rig.end(running);
        assertThat(rig.job(running).progress().outcome())
                .contains(Outcome.of(State.CANCELLED, "by 1000"));
        assertThat(rig.running()).containsExactly(outside);
        assertThat(rig.slot("mine").length()).hasMinutes(10);
        assertThat(rig.lease("mine").note()).isEqualTo("released by ana");
        assertThat(rig.refusal(new Input.ReleaseLease(USER, "mine", false)).reason())
                .isEqualTo(Refusal.UNKNOWN_LEASE);
    }

    @Test
    void aBookingThatIsReleasedHeldNothing() {
        rig.book("mine", rig.at(30, 60), gpus(2));
        long outside = rig.submit(gpus(2));
        assertThat(release(false).phase()).isEqualTo(Lease.Phase.ENDED);
        assertThat(rig.slot("mine").length()).isZero();
        assertThat(rig.running()).containsExactly(outside);
    }

    @Test
    void forceFreesALeaseWhoseJobsNeverReport() {
        rig.book("mine", rig.at(0, 60), gpus(2));
        long job = rig.submit(inLease("mine"));
        rig.pass(Duration.ofMinutes(90));
        assertThat(release(false).phase()).isEqualTo(Lease.Phase.CLEARING);
        Lease freed = release(true);
        assertThat(freed.phase()).isEqualTo(Lease.Phase.ENDED);
        assertThat(freed.note()).isEmpty();
        assertThat(rig.slot("mine").length()).hasMinutes(60);
        assertThat(rig.job(job).state()).isEqualTo(State.TIMEOUT);
        assertThat(rig.state.steps()).isEmpty();
    }

    @Test
    void aJobThatWasBeingRequeuedDoesNotOutliveItsLease() {
        rig.book("mine", rig.at(0, 60));
        long job = rig.submit(inLease("mine"));
        rig.send(new Input.Requeue(new JobTarget.Whole(job), false, false));
        rig.pass(Duration.ofMinutes(60));
        rig.fail(job);
        assertThat(rig.job(job).state()).isEqualTo(State.CANCELLED);
        assertThat(rig.lease("mine").phase()).isEqualTo(Lease.Phase.ENDED);
        assertThat(rig.refusal(new Input.Requeue(new JobTarget.Whole(job), false, false)).reason())
                .isEqualTo(Refusal.UNKNOWN_LEASE);
    }

    @Test
    void aJobThatWaitsForItsLeaseHasNoRunToRepeat() {
        rig.book("mine", rig.at(30, 60));
        assertThat(
                        rig.refusal(
                                        new Input.Requeue(
                                                new JobTarget.Whole(rig.submit(inLease("mine"))),
                                                false,
                                                false))
                                .reason())
                .isEqualTo(Refusal.STILL_WAITING);
    }

    @Test
    void aShortLeaseIsWarnedHalfWayAndAgainAfterARenewal() {
        rig.book("mine", rig.at(0, 2));
        assertThat(rig.state.nextDeadline()).contains(rig.in(1));
        rig.pass(Duration.ofSeconds(70));
        rig.send(new Input.RenewLease("mine", Duration.ofMinutes(60)));
        rig.pass(Duration.ofMinutes(44));
        assertThat(rig.notices)
                .filteredOn(notice -> notice.kind() == Notice.Kind.LEASE_ENDING)
                .map(notice -> ((Notice.OfLease) notice).detail().split(",", 2)[0])
                .containsExactly("lease mine ends in 1 minute", "lease mine ends in 15 minutes");
    }

    @Test
    void aLeaseIsUnusedFromItsStartAndMaintenanceNeverIs() {
        rig =
                new Rig(
                        with(
                                Map.of("release_unused_after", "600", "lease_warning", "3300"),
                                host("a", 8, 2),
                                host("b", 8, 2)));
        rig.book(maintenance("works", rig.at(0, 600), "b"));
        rig.book("mine", rig.at(30, 18));
        rig.pass(Duration.ofMinutes(30));
        rig.pass(Duration.ofMinutes(9));
        assertThat(rig.lease("mine").phase()).isEqualTo(Lease.Phase.ACTIVE);
        rig.pass(Duration.ofMinutes(1));
        assertThat(rig.state.leases()).extracting(Lease::name).containsExactly("works");
    }

    @Test
    void aLeaseIsUnusedOnlyOnceItsLastJobHasEnded() {
        rig = new Rig(with(Map.of("release_unused_after", "600"), host("a", 8, 2)));
        rig.book("mine", rig.at(0, 600), cpus(2));
        long first = rig.submit(inLease("mine"));
        long second = rig.submit(inLease("mine"));
        rig.end(first);
        rig.pass(Duration.ofMinutes(30));
        assertThat(rig.running()).containsExactly(second);
        rig.end(second);
        assertThat(rig.state.nextDeadline()).contains(rig.in(10));
    }

    @Test
    void jobsInMaintenanceGetOnlyWhatEarlierJobsLeave() {
        long earlier = rig.submit(gpus(1));
        rig.book(maintenance("works", rig.at(0, 60), "a"));
        long check = rig.submit(inLease("works", gpus(2)));
        assertThat(rig.running()).containsExactly(earlier);
        rig.end(earlier);
        assertThat(rig.running()).containsExactly(check);
        assertThat(rig.assess(Request.EMPTY).answer().verdict()).isEqualTo(Verdict.LATER);
    }

    @Test
    void aJobInALeaseIsBoundByNoPartition() {
        rig =
                new Rig(
                        partitioned(
                                List.of(host("a", 8, 2), host("b", 8, 2)),
                                Partition.of("main", Set.of("a"), true),
                                new Partition(
                                        "brief",
                                        Set.of("b"),
                                        false,
                                        Optional.empty(),
                                        Optional.of(Duration.ofMinutes(1)),
                                        Defaults.NONE)));
        rig.book("mine", rig.at(0, 60), gpus(1));
        long job = rig.submit(inLease("mine", partitions("brief"), gpus(1)));
        assertThat(devicesOf(rig.job(job))).isEqualTo(devicesOf(rig.slot("mine")));
        assertThat(rig.job(job).spec().timeLimit()).isEmpty();
    }

    private Lease release(boolean force) {
        return ((Reply.LeaseAccepted) rig.send(new Input.ReleaseLease(USER, "mine", force)))
                .lease();
    }

    @Test
    void releasingABookingStartsTheJobThatItKeptOut() {
        rig.book("later", rig.at(30, 60), Rig.gpus(2));
        long job = rig.submit(Specs.batch(45, Rig.gpus(1)));
        assertThat(rig.running()).isEmpty();

        rig.send(new Input.ReleaseLease(Rig.USER, "later", false));
        assertThat(rig.running()).containsExactly(job);
    }
}
