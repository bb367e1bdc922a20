package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.leaseSpec;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Rig.tasks;
import static dev.berth.scheduler.Rig.with;
import static dev.berth.scheduler.Specs.OTHER;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.device;
import static dev.berth.scheduler.Specs.devicesOf;
import static dev.berth.scheduler.Specs.lease;
import static dev.berth.scheduler.Specs.maintenance;
import static dev.berth.scheduler.Specs.memory;
import static dev.berth.scheduler.Specs.named;
import static dev.berth.scheduler.Specs.plus;
import static dev.berth.scheduler.Specs.waitingLease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Task;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.Timing;
import dev.berth.scheduler.ledger.Claim;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What can be booked, and for when. */
class BookingTest {
    private Rig rig = new Rig(host("a", 8, 2));

    @Test
    void aNameIsALeasesOwnUntilItEnds() {
        Lease first = rig.book("mine", rig.at(0, 10));
        assertThat(rig.refusal(lease("mine", rig.at(30, 10))))
                .isEqualTo(new Reply.Refused(Refusal.NAME_IN_USE, "there is already a lease mine"));
        assertThat(rig.refusal(lease("", rig.at(30, 10))).detail())
                .isEqualTo("a lease needs a name");
        rig.send(new Input.ReleaseLease(USER, "mine", false));
        assertThat(rig.book("mine", rig.at(30, 10)).id()).isEqualTo(first.id() + 1);
    }

    @Test
    void timesThatMakeNoSenseAreRefused() {
        int horizon = (int) Timing.HORIZON.toMinutes();
        assertThat(
                        Stream.of(rig.at(-2, 10), rig.at(horizon + 1, 10), rig.within(10, 8))
                                .map(timing -> rig.refusal(lease("mine", timing)).detail()))
                .containsExactly(
                        "its start has passed",
                        "the calendar goes three years ahead",
                        "its window is shorter than its length");
        assertThat(rig.refusal(maintenance("works", rig.at(-2, 10), "a")).reason())
                .isEqualTo(Refusal.TIME_LIMIT);
    }

    @Test
    void aStartThatHasJustPassedMeansNow() {
        assertThat(
                        Stream.of(
                                        rig.at(-1, 10),
                                        rig.within(10, 9),
                                        new Timing(
                                                Duration.ofMinutes(10),
                                                Optional.of(rig.in(-60)),
                                                Optional.of(rig.in(60))))
                                .map(
                                        timing ->
                                                rig.book("lease" + rig.leases.size(), timing)
                                                        .slot()
                                                        .orElseThrow()
                                                        .start()))
                .containsOnly(rig.now);
    }

    @Test
    void theSiteCapsALeaseWithItsRenewalsButNotMaintenance() {
        rig = new Rig(with(Map.of("max_lease_time", "3600"), host("a", 8, 2)));
        Reply.Refused tooLong =
                new Reply.Refused(
                        Refusal.TIME_LIMIT, "this site allows leases of up to --time=01:00:00");
        assertThat(rig.refusal(lease("mine", rig.at(0, 61)))).isEqualTo(tooLong);
        rig.book("mine", rig.at(0, 60));
        assertThat(rig.refusal(new Input.RenewLease("mine", Duration.ofMinutes(61))))
                .isEqualTo(tooLong);
        assertThat(rig.book(maintenance("works", rig.at(90, 600), "a")))
                .isInstanceOf(Reply.LeaseAccepted.class);
    }

    @Test
    void aUsersGpuHoursAreThoseStillToComeInTheirOwnLeases() {
        rig = new Rig(with(Map.of("lease_gpu_hours_per_user", "4"), host("a", 8, 4)));
        rig.send(new Input.CreateLease(OTHER, lease("theirs", rig.at(0, 120), gpus(2))));
        rig.book("now", rig.at(0, 60), gpus(2));
        rig.book("later", rig.at(600, 60), gpus(2));
        Input renewal = new Input.RenewLease("now", Duration.ofMinutes(75));
        assertThat(rig.refusal(renewal))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.QUOTA,
                                "one user may have 4 GPU-hours booked, and this makes 5"));
        rig.pass(Duration.ofMinutes(15));
        assertThat(rig.send(renewal)).isInstanceOf(Reply.LeaseAccepted.class);
    }

    @Test
    void namedDevicesReplaceTheCountOfTheirKindAlone() {
        rig = new Rig(plus(host("a", 8, 4), Device.builder("fpga0", "fpga")));
        rig.book(
                lease("mine", rig.at(0, 10))
                        .withParts(
                                List.of(
                                        new LeasePart(
                                                "",
                                                Request.of(on("a"), gpus(4), device("fpga", "")),
                                                Set.of("gpu1", "gpu3")))));
        assertThat(devicesOf(rig.slot("mine")))
                .containsExactlyInAnyOrder("a:gpu1", "a:gpu3", "a:fpga0");
        assertThat(rig.refusal(named("again", rig.at(0, 10), "gpu3")).reason())
                .isEqualTo(Refusal.NO_SLOT);
    }

    @Test
    void aWrongDeviceOrHostIsNamedInTheRefusal() {
        assertThat(rig.refusal(named("mine", rig.at(0, 10), "gpu7")))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.UNPLACEABLE,
                                "there is no device gpu7 on a; it has gpu0, gpu1"));
        assertThat(
                        Stream.of(Request.EMPTY, Request.of(on("gone")))
                                .map(
                                        request ->
                                                rig.refusal(
                                                                lease("mine", rig.at(0, 10))
                                                                        .withParts(
                                                                                List.of(
                                                                                        new LeasePart(
                                                                                                "",
                                                                                                request,
                                                                                                Set
                                                                                                        .of(
                                                                                                                "gpu0")))))
                                                        .detail()))
                .containsOnly("devices can be named only on one known host");
        assertThat(rig.refusal(maintenance("works", rig.at(0, 10), "a", "gone")).detail())
                .isEqualTo("there is no host gone");
        assertThat(rig.refusal(maintenance("works", rig.at(0, 10))).detail())
                .isEqualTo("maintenance needs the names of its hosts");
    }

    @Test
    void partsOnOneHostAreOnePlacementWithTheirTasksNumberedThrough() {
        rig.book(
                leaseSpec(
                        "mine",
                        rig.at(0, 10),
                        false,
                        Request.of(tasks(2), gpus(1)),
                        Request.of(tasks(2), gpus(1))));
        HostPlacement whole = rig.slot("mine").whole().on("a").orElseThrow();
        assertThat(whole.tasks()).extracting(Task::rank).containsExactly(0, 1, 2, 3);
        assertThat(whole.resources().cpus().size()).isEqualTo(4);
        assertThat(whole.resources().devices()).containsExactly("gpu0", "gpu1");
    }

    @Test
    void aPartLeavesTheHostThatItLikesBestIfNoOrderOfThePartsFits() {
        // Whichever goes first takes the light host, where the other then lacks a core or a card.
        rig =
                new Rig(
                        host("a", 2, 1),
                        host("b", 1, 1).withWeight(2),
                        host("c", 2, 0).withWeight(2),
                        host("d", 1, 0).withWeight(2));
        rig.book(
                leaseSpec(
                        "mine",
                        rig.at(0, 10),
                        false,
                        Request.of(gpus(1)),
                        Request.of(cpus(2)),
                        Request.of(gpus(1)),
                        Request.of(cpus(1)),
                        Request.of(cpus(1))));
        assertThat(rig.slot("mine").parts())
                .extracting(part -> part.hosts().getFirst().resources().cpus().size())
                .containsExactly(1, 2, 1, 1, 1);
        assertThat(rig.slot("mine").parts().get(1).hostNames()).containsExactly("c");
    }

    @Test
    void aRenewalSetsTheLengthFromTheStart() {
        rig.book("mine", rig.at(0, 60), gpus(2));
        rig.book(waitingLease("next", rig.within(10, 50), gpus(2)));
        rig.pass(Duration.ofMinutes(10));
        assertThat(
                        Stream.of(Duration.ofMinutes(10), Timing.HORIZON.plusSeconds(1))
                                .map(
                                        length ->
                                                rig.refusal(new Input.RenewLease("mine", length))
                                                        .reason()))
                .containsOnly(Refusal.TIME_LIMIT);
        assertThat(rig.refusal(new Input.RenewLease("next", Duration.ofMinutes(5))).reason())
                .isEqualTo(Refusal.STILL_WAITING);
        rig.send(new Input.RenewLease("mine", Duration.ofMinutes(30)));
        assertThat(rig.slot("mine").end()).isEqualTo(rig.in(20));
        assertThat(rig.lease("mine").spec().timing().length()).hasMinutes(30);
        assertThat(rig.slot("next").start()).isEqualTo(rig.in(20).plus(Claim.CLEARING));
        assertThat(rig.refusal(new Input.RenewLease("next", Duration.ZERO)).reason())
                .isEqualTo(Refusal.TIME_LIMIT);
        assertThat(rig.send(new Input.RenewLease("next", Timing.HORIZON)))
                .isInstanceOf(Reply.LeaseAccepted.class);
    }

    @Test
    void aRenewalNamesOnlyWhatNeedsItsHardware() {
        rig.book("mine", rig.at(0, 60), gpus(2), memory(1024));
        rig.book("beside", rig.at(0, 600), memory(1024));
        rig.book("next", rig.at(70, 10), gpus(1));
        long waiting = rig.submit(batch(60, gpus(2)));
        assertThat(rig.refusal(new Input.RenewLease("mine", Duration.ofHours(2))).detail())
                .isEqualTo("lease next, waiting job " + waiting + " are in the way");
    }
}
