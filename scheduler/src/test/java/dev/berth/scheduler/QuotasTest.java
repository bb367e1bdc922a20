package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Specs.OTHER;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.inLease;
import static dev.berth.scheduler.Specs.inProject;
import static dev.berth.scheduler.Specs.limitedTo;
import static dev.berth.scheduler.Specs.maintenance;
import static dev.berth.scheduler.Specs.shards;
import static dev.berth.scheduler.Specs.waitingLease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Verdict;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.policy.Project;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;

/** How much a project may hold and book. */
class QuotasTest {
    private final Rig rig = new Rig(host("a", 16, 4));

    @Test
    void aJobPastTheCpuQuotaWaitsAndOneLargerThanAllOfItIsRefused() {
        rig.define(limitedTo(new Project.Quota(0, 4, 0, 0)));
        assertThat(rig.refusal(batch(0, cpus(5))))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.QUOTA,
                                "it needs more than project lab's whole quota of 4 CPUs"));
        long first = rig.submit(cpus(3), gpus(4));
        long second = rig.submit();
        long third = rig.submit();
        assertThat(rig.running()).containsExactly(first, second);
        assertThat(barrier(third)).isEqualTo("project lab would pass its quota of 4 CPUs");
        rig.end(second);
        assertThat(rig.running()).containsExactly(first, third);
    }

    @Test
    void partOfACardCountsAsThatPart() {
        rig.define(limitedTo(new Project.Quota(1, 0, 0, 0)));
        List<Long> fitting = List.of(rig.submit(shards(3)), rig.submit(shards(1)));
        assertThat(barrier(rig.submit(shards(1))))
                .isEqualTo("project lab would pass its quota of 1 GPU");
        assertThat(rig.running()).isEqualTo(fitting);
    }

    @Test
    void theQuotaOfJobsCountsNeitherLeasesNorTheJobsInThem() {
        rig.define(limitedTo(new Project.Quota(0, 0, 1, 0)));
        rig.book("before", rig.at(0, 60));
        long inside = rig.submit(inLease("before"));
        long outside = rig.submit();
        assertThat(barrier(rig.submit()))
                .isEqualTo("project lab would pass its quota of 1 running job");
        assertThat(rig.running()).containsExactly(inside, outside);
        assertThat(rig.book("after", rig.at(0, 60)).phase()).isEqualTo(Lease.Phase.ACTIVE);
    }

    @Test
    void aChangeOfQuotaLeavesWhatRunsAndStartsWhatThenFits() {
        List<Long> jobs =
                List.of(
                        rig.submit(inProject("lab", batch(0))),
                        rig.submit(inProject("lab", batch(0))));
        rig.define(limitedTo(new Project.Quota(0, 0, 1, 0)));
        long waiting = rig.submit();
        assertThat(rig.running()).isEqualTo(jobs);
        rig.define(limitedTo(new Project.Quota(0, 0, 3, 0)));
        assertThat(rig.running()).hasSize(3).contains(waiting);
    }

    @Test
    void aJobCountsAgainstALeaseOnlyIfTheyWouldOverlap() {
        rig.define(limitedTo(new Project.Quota(2, 0, 0, 0)));
        rig.book("later", rig.at(60, 60), gpus(2));
        long lengthy = rig.submit(batch(61, gpus(1)));
        long brief = rig.submit(batch(59, gpus(1)));
        assertThat(rig.running()).containsExactly(brief);
        assertThat(barrier(lengthy)).endsWith("2 GPUs");
    }

    @Test
    void leasesThatFollowEachOtherAreNotAddedUp() {
        rig.define(limitedTo(new Project.Quota(2, 0, 0, 0)));
        rig.book("one", rig.at(0, 10), gpus(1));
        rig.book("two", rig.at(20, 10), gpus(1));
        assertThat(rig.book("across", rig.at(0, 60), gpus(1)).phase())
                .isEqualTo(Lease.Phase.ACTIVE);
        assertThat(rig.book("more", rig.within(15, 1000), gpus(1)).slot().orElseThrow().start())
                .isEqualTo(rig.in(30).plus(Claim.CLEARING));
    }

    @Test
    void aJobInDoubtStillCounts() {
        rig.define(limitedTo(new Project.Quota(1, 0, 0, 0)));
        rig.submit(batch(10, gpus(1)));
        rig.pass(Duration.ofMinutes(11));
        assertThat(barrier(rig.submit(gpus(1)))).endsWith("1 GPU");
    }

    @Test
    void aJobThatItsQuotaHoldsBackHasNoPlanAndKeepsNothingFromOthers() {
        rig.define(limitedTo(new Project.Quota(3, 0, 0, 0)));
        rig.submit(gpus(1));
        rig.submit(batch(10, gpus(3)));
        assertThat(rig.allocator.plans(rig.state, rig.now)).isEmpty();
        assertThat(rig.job(rig.submit(OTHER, batch(0, gpus(3)))).state()).isEqualTo(State.RUNNING);
    }

    @Test
    void oneProjectsQuotaDoesNotHoldBackTheSameRequestOfAnother() {
        rig.define(limitedTo(new Project.Quota(1, 0, 0, 0)));
        long blocker = rig.submit(OTHER, batch(0, gpus(3)));
        long mine = rig.submit(gpus(1));
        rig.submit(gpus(1));
        long theirs = rig.submit(OTHER, batch(0, gpus(1)));
        rig.end(blocker);
        assertThat(rig.running()).containsExactly(mine, theirs);
    }

    @Test
    void bookedHoursAreThoseStillToCome() {
        rig.define(limitedTo(new Project.Quota(0, 0, 0, 6)));
        rig.submit(batch(600, gpus(1)));
        rig.book("now", rig.at(0, 120), gpus(2));
        rig.book("later", rig.at(600, 60), gpus(2));
        assertThat(rig.refusal(new Input.RenewLease("now", Duration.ofMinutes(121))))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.QUOTA,
                                "project lab would pass its quota of 6 booked GPU-hours"));
        rig.pass(Duration.ofMinutes(60));
        assertThat(rig.refusal(new Input.RenewLease("later", Duration.ofMinutes(121))).reason())
                .isEqualTo(Refusal.QUOTA);
        assertThat(rig.send(new Input.RenewLease("now", Duration.ofHours(3))))
                .isInstanceOf(Reply.LeaseAccepted.class);
        assertThat(rig.job(rig.submit(batch(600, gpus(1)))).state()).isEqualTo(State.RUNNING);
    }

    @Test
    void aLeaseLargerThanTheWholeQuotaIsRefusedEvenIfItWouldWait() {
        rig.define(limitedTo(new Project.Quota(2, 0, 0, 0)));
        assertThat(rig.refusal(waitingLease("mine", rig.within(10, 1000), gpus(3))).detail())
                .endsWith("whole quota of 2 GPUs");
    }

    @Test
    void maintenanceCountsAgainstNoQuota() {
        Rig two = new Rig(host("a", 8, 4), host("b", 8, 4));
        two.define(limitedTo(new Project.Quota(1, 0, 0, 0)));
        two.book(maintenance("works", two.at(0, 60), "a"));
        assertThat(two.send(new Input.RenewLease("works", Duration.ofHours(2))))
                .isInstanceOf(Reply.LeaseAccepted.class);
        assertThat(two.hostsOf(two.submit(gpus(1)))).containsExactly("b");
    }

    private String barrier(long job) {
        assertThat(rig.why(job).answer().verdict()).isEqualTo(Verdict.LATER);
        return rig.why(job).barrier().orElseThrow().detail();
    }

    @Test
    void bookedGpuHoursCountEachCardOfEachLease() {
        rig.define(limitedTo(new Project.Quota(0, 0, 0, 7)));
        rig.book("first", rig.at(60, 180), gpus(2));

        assertThat(rig.refusal(Specs.lease("second", rig.at(60, 120), gpus(1))).reason())
                .isEqualTo(Refusal.NO_SLOT);
        assertThat(rig.book("second", rig.at(60, 60), gpus(1)).phase())
                .isEqualTo(Lease.Phase.BOOKED);
    }
}
