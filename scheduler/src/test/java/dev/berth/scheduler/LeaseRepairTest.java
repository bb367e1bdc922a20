package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.leaseSpec;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.cards;
import static dev.berth.scheduler.Specs.device;
import static dev.berth.scheduler.Specs.devicesOf;
import static dev.berth.scheduler.Specs.inLease;
import static dev.berth.scheduler.Specs.lease;
import static dev.berth.scheduler.Specs.maintenance;
import static dev.berth.scheduler.Specs.named;
import static dev.berth.scheduler.Specs.restrictedTo;
import static dev.berth.scheduler.Specs.shards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Task;
import dev.berth.scheduler.lease.Lease;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Leases whose hardware fails, or is not given up in time. */
class LeaseRepairTest {
    private Rig rig = new Rig(cards("a", "A30", "T4", "A30"), cards("b", "T4"), cards("c", "A30"));

    @Test
    void aLeaseMovesOnlyToTheSameModelAndKeepsItsTimes() {
        rig.send(new Input.CreateLease(USER, lease("mine", rig.at(30, 60), gpus(1)), Set.of("c")));
        drain("a", "gpu0");
        drain("c", "");
        assertThat(devices()).containsExactly("a:gpu2");
        drain("a", "gpu2");
        assertThat(devices()).containsExactly("a:gpu2");
        assertThat(List.of(rig.slot("mine").start(), rig.slot("mine").end()))
                .containsExactly(rig.in(30), rig.in(90));
        assertThat(news())
                .containsExactly(
                        "LEASE_MOVED c is out of service: broken",
                        "LEASE_IMPAIRED gpu2 on a is out of service: broken, and nothing equal is"
                                + " free");
    }

    @Test
    void itsOwnerIsToldOnceAndItIsMendedWhenACardComesFree() {
        rig.book(named("mine", rig.at(0, 60), "gpu0"));
        long job = rig.submit(device("gpu", "A30"), on("a"));
        drain("a", "gpu0");
        rig.end(rig.submit());
        assertThat(news()).hasSize(1);
        rig.end(job);
        assertThat(devices()).containsExactly("a:gpu2");
        assertThat(rig.lease("mine").note()).isEmpty();
    }

    @Test
    void aSpareMustBeFreeForTheRestOfTheLeaseAndNoLonger() {
        rig.book(named("mine", rig.at(30, 60), "gpu0"));
        rig.book(named("before", rig.at(0, 29), "gpu2"));
        rig.book(named("during", rig.at(80, 5), "gpu2"));
        rig.book(named("after", rig.at(91, 5), "gpu2"));
        drain("a", "gpu0");
        assertThat(devices()).containsExactly("a:gpu0");
        rig.send(new Input.ReleaseLease(USER, "during", false));
        assertThat(devices()).containsExactly("a:gpu2");
    }

    @Test
    void aCardThatAJobHoldsIsExchangedOnlyOnceTheJobHasEnded() {
        rig.book(named("mine", rig.at(0, 60), "gpu0"));
        long job = rig.submit(inLease("mine", gpus(1)));
        long next = rig.submit(inLease("mine", gpus(1)));
        drain("a", "gpu0");
        assertThat(devices()).containsExactly("a:gpu0");
        rig.end(job);
        assertThat(devicesOf(rig.job(next))).containsExactly("a:gpu2");
        assertThat(rig.slot("mine").whole().hosts().getFirst().tasks())
                .extracting(Task::devices)
                .containsExactly(List.of("gpu2"));
    }

    @Test
    void aPartInWhichJobsRunStaysOnItsHost() {
        rig = new Rig(host("a", 8, 1), host("b", 8, 1));
        rig.book("mine", rig.at(0, 60), gpus(1), cpus(2));
        long job = rig.submit(inLease("mine"));
        drain("a", "gpu0");
        long waiting = rig.submit(inLease("mine", gpus(1)));
        assertThat(devices()).containsExactly("a:gpu0");
        assertThat(rig.running()).containsExactly(job);
        rig.end(job);
        assertThat(devicesOf(rig.job(waiting))).containsExactly("b:gpu0");
    }

    @Test
    void cardsThatFailTogetherAreExchangedTogetherUnderARunningJob() {
        Host host = host("a", 8, 5);
        rig = new Rig(host);
        rig.book(named("mine", rig.at(0, 60), "gpu0", "gpu1", "gpu2"));
        rig.submit(inLease("mine"));
        rig.send(
                new Input.HostReported(
                        host, List.of(new Outage("gpu0", "hot"), new Outage("gpu2", "hot"))));
        assertThat(devices()).containsExactly("a:gpu1", "a:gpu3", "a:gpu4");
        assertThat(rig.lease("mine").note()).isEmpty();
    }

    @Test
    void aShareMovesToTheSameShareOfAnotherCard() {
        rig = new Rig(host("a", 8, 2));
        rig.book("mine", rig.at(0, 60), shards(2));
        rig.submit(inLease("mine"));
        long units = rig.slot("mine").whole().hosts().getFirst().resources().shares().get("gpu0");
        drain("a", "gpu0");
        assertThat(rig.slot("mine").whole().hosts().getFirst().resources().shares())
                .isEqualTo(Map.of("gpu1", units));
    }

    @Test
    void onlyTheFailedPartMovesAndNotOntoItsSibling() {
        rig = new Rig(host("a", 8, 1), host("b", 8, 1), host("c", 8, 1));
        rig.book(
                leaseSpec("mine", rig.at(30, 60), false, Request.of(gpus(1)), Request.of(gpus(1))));
        drain("b", "");
        assertThat(rig.slot("mine").parts())
                .extracting(Placement::hostNames)
                .containsExactly(List.of("a"), List.of("c"));
    }

    @Test
    void aCardThatIsGoneIsReplaced() {
        rig = new Rig(host("a", 8, 2));
        rig.book(named("mine", rig.at(30, 60), "gpu1"));
        rig.send(new Input.HostReported(host("a", 8, 1), List.of()));
        assertThat(devices()).containsExactly("a:gpu0");
        assertThat(news()).containsExactly("LEASE_MOVED gpu1 on a is gone");
    }

    @Test
    void aLeaseLeavesAHostThatIsRemoved() {
        rig = new Rig();
        List<Host> hosts = List.of(host("a", 2, 1), host("b", 2, 1));
        rig.send(
                new Input.AgentConnected(
                        Map.of("a", Set.of(), "b", Set.of()),
                        Member.Life.UNKNOWN,
                        hosts.stream()
                                .map(host -> new Input.HostReported(host, List.of()))
                                .toList(),
                        List.of()));
        rig.book(leaseSpec("mine", rig.at(30, 60), false, Request.of(gpus(1)), Request.EMPTY));
        rig.send(new Input.RemoveHost("a"));
        assertThat(rig.slot("mine").whole().hostNames()).containsExactly("b");
        assertThat(news()).containsOnly("LEASE_MOVED a has left the cluster");
    }

    @Test
    void aMoveKeepsToTheProjectsPermissions() {
        rig =
                new Rig(
                        host("a", 1, 1).withSite("east"),
                        host("b", 1, 1).withSite("east"),
                        host("c", 1, 1).withSite("west"));
        rig.define(restrictedTo("Component.GPU"));
        rig.book(
                leaseSpec("mine", rig.at(30, 60), false, Request.of(gpus(1)), Request.of(gpus(1))));
        drain("b", "");
        assertThat(devices()).containsExactly("a:gpu0", "b:gpu0");
        assertThat(rig.lease("mine").note()).isEqualTo("b is out of service: broken");
    }

    @Test
    void aFaultElsewhereOnItsHostAndMaintenanceAreLeftAlone() {
        rig.book(named("mine", rig.at(30, 60), "gpu0"));
        rig.submit(on("b"));
        rig.book(maintenance("works", rig.at(30, 60), "b"));
        drain("a", "gpu1");
        drain("b", "");
        rig.pass(Duration.ofMinutes(30));
        assertThat(news()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "1, b:gpu0, LEASE_MOVED job 1 has not given up its hardware",
        "0, a:gpu0, 'LEASE_IMPAIRED job 1 has not given up its hardware, and nothing equal is free'"
    })
    void atItsStartALeaseLeavesAJobThatIsLateToEndIfItCan(int spares, String device, String told) {
        rig = new Rig(host("a", 8, 1), host("b", 8, spares));
        rig.submit(batch(10, gpus(1), on("a")));
        rig.send(new Input.CreateLease(USER, lease("mine", rig.at(11, 60), gpus(1)), Set.of("a")));
        rig.pass(Duration.ofMinutes(11));
        assertThat(rig.lease("mine").phase()).isEqualTo(Lease.Phase.ACTIVE);
        assertThat(devices()).containsExactly(device);
        assertThat(news()).containsExactly(told);
    }

    private void drain(String host, String device) {
        rig.send(new Input.Drain(List.of(host), new Outage(device, "broken")));
    }

    private List<String> devices() {
        return devicesOf(rig.slot("mine"));
    }

    private List<String> news() {
        return rig.notices.stream()
                .filter(
                        notice ->
                                notice.kind() == Notice.Kind.LEASE_MOVED
                                        || notice.kind() == Notice.Kind.LEASE_IMPAIRED)
                .map(notice -> notice.kind() + " " + ((Notice.OfLease) notice).detail())
                .toList();
    }
}
