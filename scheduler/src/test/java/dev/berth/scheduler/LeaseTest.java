package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.leaseSpec;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Rig.spec;
import static dev.berth.scheduler.Specs.inLease;
import static dev.berth.scheduler.Specs.named;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

class LeaseTest {
    private Rig rig = new Rig(host("a", 8, 2));

    @Test
    void itStartsOnTimeWarnsAndIsCleared() {
        rig.book("mine", rig.at(30, 60), gpus(2), cpus(2));
        long inside = rig.submit(inLease("mine", gpus(1)));
        long endless = rig.submit(gpus(1));
        long brief = rig.submit(spec(SCRIPT, 29, gpus(1)));
        assertThat(rig.running()).containsExactly(brief);
        rig.end(brief);
        rig.pass(Duration.ofMinutes(30));
        assertThat(rig.running()).containsExactly(inside);
        rig.pass(Duration.ofMinutes(45));
        assertThat(rig.orders())
                .singleElement()
                .asString()
                .startsWith("say 1.batch a lease mine ends in 15 minutes");
        rig.pass(Duration.ofMinutes(15));
        assertThat(rig.lease("mine").phase()).isEqualTo(Lease.Phase.CLEARING);
        assertThat(rig.job(endless).state()).isEqualTo(State.PENDING);
        rig.end(rig.job(inside).mainStep(), new Exit(0, Signals.TERMINATE));
        assertThat(rig.job(inside).state()).isEqualTo(State.TIMEOUT);
        assertThat(rig.running()).containsExactly(endless);
        assertThat(leaseNotices())
                .containsExactly(
                        Notice.Kind.LEASE_BOOKED,
                        Notice.Kind.LEASE_STARTED,
                        Notice.Kind.LEASE_ENDING,
                        Notice.Kind.LEASE_ENDED);
    }

    @Test
    void aSlotIsTheSameHardwareThroughout() {
        rig.book(named("early", rig.at(0, 60), "gpu0"));
        rig.book(named("late", rig.at(61, 60), "gpu1"));
        Slot slot = rig.book("mine", rig.within(90, 1000), gpus(1)).slot().orElseThrow();
        assertThat(slot.start()).isEqualTo(rig.in(60).plus(Claim.CLEARING));
        assertThat(slot.whole().hosts().getFirst().resources().devices()).containsExactly("gpu0");
    }

    @Test
    void memoryIsCountedAtItsPeakAndNotSummed() {
        Requirement half = new Requirement.Count(Quantity.MEMORY_PER_HOST, 4096);
        rig.book("one", rig.at(0, 10), half);
        rig.book("two", rig.at(20, 10), half);
        assertThat(rig.book("across", rig.at(0, 60), half).phase()).isEqualTo(Lease.Phase.ACTIVE);
        assertThat(rig.book(leaseSpec("more", rig.at(0, 60), false, Request.of(half))))
                .isInstanceOf(Reply.Refused.class);
    }

    @Test
    void partsAreBookedTogetherInWhateverOrderFits() {
        rig = new Rig(host("a", 2, 1), host("b", 1, 1));
        assertThat(
                        rig.book(
                                leaseSpec(
                                        "three",
                                        rig.at(0, 10),
                                        false,
                                        Request.of(gpus(1)),
                                        Request.of(gpus(1)),
                                        Request.of(gpus(1)))))
                .isInstanceOf(Reply.Refused.class);
        assertThat(rig.events).isEmpty();
        rig.book(
                leaseSpec(
                        "two",
                        rig.at(0, 10),
                        false,
                        Request.of(gpus(1)),
                        Request.of(gpus(1), on("b"))));
        assertThat(rig.lease("two").slot().orElseThrow().whole().hostNames())
                .containsExactly("a", "b");
    }

    @Test
    void renewalNamesWhatIsInTheWayAndChangesNothing() {
        Lease first = rig.book("first", rig.at(0, 60), gpus(2));
        rig.book("second", rig.at(120, 60), gpus(1));
        assertThat(rig.send(new Input.RenewLease("first", Duration.ofHours(2))))
                .isEqualTo(new Reply.Refused(Refusal.NO_SLOT, "lease second is in the way"));
        assertThat(rig.lease("first")).isEqualTo(first);
        rig.send(new Input.RenewLease("first", Duration.ofMinutes(119)));
        assertThat(rig.lease("first").slot().orElseThrow().end()).isEqualTo(rig.in(119));
    }

    @Test
    void theWaitingListIsServedInOrderAndBeforeLaterJobs() {
        long job = rig.submit(spec(SCRIPT, 600, gpus(2)));
        rig.book(leaseSpec("one", rig.within(60, 100), true, Request.of(gpus(2))));
        rig.book(leaseSpec("two", rig.within(60, 100), true, Request.of(gpus(2))));
        rig.pass(Duration.ofMinutes(1));
        rig.submit(spec(SCRIPT, 600, gpus(2)));
        rig.end(job);
        assertThat(rig.lease("one").phase()).isEqualTo(Lease.Phase.ACTIVE);
        rig.pass(Duration.ofMinutes(39));
        assertThat(rig.lease("two").note()).isEqualTo("no slot came free in time");
    }

    @Test
    void aFailedCardIsReplacedUnderARunningJobOrItsOwnerIsTold() {
        rig.book(named("mine", rig.at(0, 60), "gpu0"));
        rig.submit(inLease("mine"));
        rig.send(new Input.Drain(List.of("a"), new Outage("gpu0", "fell off the bus")));
        assertThat(
                        rig.lease("mine")
                                .slot()
                                .orElseThrow()
                                .whole()
                                .hosts()
                                .getFirst()
                                .resources()
                                .devices())
                .containsExactly("gpu1");
        rig.send(new Input.Drain(List.of("a"), new Outage("gpu1", "too hot")));
        assertThat(rig.lease("mine").note()).isEqualTo("gpu1 on a is out of service: too hot");
        rig.send(new Input.Resume(List.of("a"), "gpu0"));
        assertThat(rig.lease("mine").note()).isEmpty();
        assertThat(leaseNotices())
                .endsWith(
                        Notice.Kind.LEASE_MOVED,
                        Notice.Kind.LEASE_IMPAIRED,
                        Notice.Kind.LEASE_MOVED);
    }

    @Test
    void aBookingLeavesAHostThatFails() {
        rig = new Rig(host("a", 8, 2), host("b", 8, 2));
        rig.book("mine", rig.at(30, 60), gpus(2));
        rig.send(new Input.Drain(List.of("a"), Outage.ofHost("fan")));
        assertThat(rig.lease("mine").slot().orElseThrow().whole().hostNames()).containsExactly("b");
    }

    @Test
    void whatIsLateToEndIsNotGivenTwice() {
        long stuck = rig.submit(spec(SCRIPT, 10, gpus(2)));
        rig.book("mine", rig.within(60, 100), gpus(2));
        long inside = rig.submit(inLease("mine", gpus(1)));
        rig.pass(Duration.ofMinutes(11));
        assertThat(rig.job(inside).state()).isEqualTo(State.PENDING);
        rig.end(stuck);
        assertThat(rig.running()).containsExactly(inside);
        assertThat(rig.assess(Request.of(gpus(1))).answer().verdict()).isEqualTo(Verdict.LATER);
    }

    @Test
    void maintenanceClosesAHostAroundItsJobsButNotItsLeases() {
        long endless = rig.submit(gpus(1));
        rig.book("mine", rig.at(0, 60), gpus(1));
        Function<Timing, Reply> close =
                timing ->
                        rig.book(
                                new LeaseSpec(
                                        "works",
                                        List.of(LeasePart.of(Request.of(on("a")))),
                                        timing,
                                        false,
                                        true,
                                        Set.of(),
                                        Map.of()));
        assertThat(close.apply(rig.at(30, 60)))
                .isEqualTo(new Reply.Refused(Refusal.NO_SLOT, "lease mine is in the way"));
        assertThat(close.apply(rig.at(90, 60))).isInstanceOf(Reply.LeaseAccepted.class);
        long late = rig.submit(spec(SCRIPT, 100));
        assertThat(rig.why(late).holders())
                .extracting(Claim::holder)
                .contains(new Holder.OfLease("works"));
        rig.pass(Duration.ofMinutes(90));
        rig.pass(Duration.ofMinutes(60));
        assertThat(rig.running()).containsExactly(endless, late);
        assertThat(rig.assess(Request.of(gpus(2))).answer().verdict()).isEqualTo(Verdict.LATER);
    }

    @Test
    void theSiteCapsAUserAndReleasesWhatIsUnused() {
        rig =
                new Rig(
                        Rig.with(
                                Map.of(
                                        "leases_per_user",
                                        "1",
                                        "lease_gpu_hours_per_user",
                                        "3",
                                        "release_unused_after",
                                        "600"),
                                host("a", 8, 2)));
        assertThat(rig.book(leaseSpec("large", rig.at(0, 120), false, Request.of(gpus(2)))))
                .isInstanceOf(Reply.Refused.class);
        rig.book("mine", rig.at(0, 120), gpus(1));
        assertThat(rig.book(leaseSpec("more", rig.at(0, 10), false, Request.EMPTY)))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.QUOTA, "one user may have 1 lease; release one first"));
        long job = rig.submit(inLease("mine"));
        rig.pass(Duration.ofMinutes(30));
        rig.end(job);
        rig.pass(Duration.ofMinutes(10));
        assertThat(rig.lease("mine").note()).isEqualTo("released because nothing ran in it");
    }

    @Test
    void onlyItsUsersRunInIt() {
        rig.book(
                new LeaseSpec(
                        "ours",
                        List.of(LeasePart.of(Request.of(cpus(2)))),
                        rig.at(0, 60),
                        false,
                        false,
                        Set.of("friend"),
                        Map.of()));
        assertThat(rig.send(new Input.Submit(new User(2, 2, "friend"), inLease("ours"))))
                .isInstanceOf(Reply.JobAccepted.class);
        assertThat(
                        ((Reply.Refused)
                                        rig.send(
                                                new Input.Submit(
                                                        new User(3, 3, "other"), inLease("ours"))))
                                .reason())
                .isEqualTo(Refusal.NOT_LEASE_USER);
        assertThat(rig.send(new Input.Submit(USER, inLease("ours", gpus(1)))))
                .isInstanceOf(Reply.Unplaceable.class);
    }

    private List<Notice.Kind> leaseNotices() {
        return rig.notices.stream()
                .filter(Notice.OfLease.class::isInstance)
                .map(Notice::kind)
                .toList();
    }
}
