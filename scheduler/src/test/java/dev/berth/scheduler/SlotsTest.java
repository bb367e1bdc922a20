package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.hosts;
import static dev.berth.scheduler.Rig.leaseSpec;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Rig.with;
import static dev.berth.scheduler.Specs.OTHER;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.lease;
import static dev.berth.scheduler.Specs.limitedTo;
import static dev.berth.scheduler.Specs.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.policy.Project;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a search for slots offers, and what it says when there is none. */
class SlotsTest {
    private Rig rig = new Rig(host("a", 8, 2), host("b", 8, 2), host("c", 8, 2));

    @Test
    void slotsComeEarliestFirstEachOnOtherHosts() {
        rig.submit(batch(60, gpus(2), on("a")));
        rig.submit(batch(30, gpus(2), on("b")));
        LeaseSpec wanted = lease("mine", rig.within(10, 1000), gpus(2));
        assertThat(search(wanted).slots())
                .extracting(Slot::start, slot -> slot.whole().hostNames())
                .containsExactly(
                        tuple(rig.now, List.of("c")),
                        tuple(rig.in(30).plus(Claim.CLEARING), List.of("b")),
                        tuple(rig.in(60).plus(Claim.CLEARING), List.of("a")));
        assertThat(rig.allocator.slots(rig.state, USER, wanted, rig.now, 2).slots()).hasSize(2);
        assertThat(search(wanted).obstacle()).isEmpty();
    }

    @Test
    void whereThereAreSitesEachSlotIsAtAnotherUnlessOneIsAskedFor() {
        rig =
                new Rig(
                        host("a", 8, 2).withSite("east"),
                        host("b", 8, 2).withSite("east"),
                        host("c", 8, 2).withSite("west"));
        assertThat(hostsOffered(gpus(1))).containsExactly("a", "c");
        assertThat(hostsOffered(new Names(Names.Selector.SITES, List.of("east"))))
                .containsExactly("a", "b");
    }

    @Test
    void aSlotThatWasOfferedCanBeChosen() {
        rig.submit(batch(30, gpus(2), on("b")));
        rig.send(
                new Input.CreateLease(
                        USER, lease("mine", rig.within(10, 1000), gpus(2)), Set.of("b")));
        assertThat(rig.slot("mine").whole().hostNames()).containsExactly("b");
        assertThat(rig.slot("mine").start()).isEqualTo(rig.in(30).plus(Claim.CLEARING));
    }

    @Test
    void withNoSlotItSaysWhoIsInTheWayWhatWouldWorkAndWhenTheNextIs() {
        rig = new Rig(host("a", 8, 3));
        long job = rig.submit(batch(120, gpus(1)));
        SlotSearch.Result result = search(lease("mine", rig.within(10, 60), gpus(3)));
        assertThat(result.slots()).isEmpty();
        assertThat(result.later().orElseThrow().start())
                .isEqualTo(rig.in(120).plus(Claim.CLEARING));
        assertThat(result.obstacle().orElseThrow().answer().verdict()).isEqualTo(Verdict.LATER);
        assertThat(result.obstacle().orElseThrow().holders())
                .extracting(Claim::holder)
                .containsExactly(new Holder.OfJob(job));
        assertThat(suggested(result))
                .containsExactly(Map.entry(Request.of(gpus(2)).shape(), Verdict.NOW));
    }

    @Test
    void whatCanNeverBeBookedIsExplainedAndItsSuggestionsSayWhen() {
        rig = new Rig(host("a", 8, 2));
        rig.submit(batch(30, gpus(2)));
        SlotSearch.Result result =
                search(
                        leaseSpec(
                                "mine",
                                rig.within(10, 60),
                                false,
                                Request.of(cpus(2)),
                                Request.of(gpus(3))));
        assertThat(result.obstacle().orElseThrow().answer().verdict()).isEqualTo(Verdict.NEVER);
        assertThat(result.later()).isEmpty();
        assertThat(suggested(result))
                .containsExactly(Map.entry(Request.of(gpus(2)).shape(), Verdict.LATER));
        assertThat(suggested(search(lease("mine", rig.within(10, 20), gpus(3))))).isEmpty();
    }

    @Test
    void whatTheProjectMayNotHaveIsNotSuggested() {
        rig.define(limitedTo(new Project.Quota(1, 0, 0, 0)));
        assertThat(suggested(search(lease("mine", rig.at(0, 10), gpus(3), hosts(1))))).isEmpty();
    }

    @Test
    void partsThatFitOnlyAloneAreToldSo() {
        rig = new Rig(host("a", 8, 2));
        rig.submit(batch(30, gpus(1)));
        Allocator.Assessment obstacle =
                search(
                                leaseSpec(
                                        "mine",
                                        rig.at(0, 10),
                                        false,
                                        Request.of(gpus(1)),
                                        Request.of(gpus(1))))
                        .obstacle()
                        .orElseThrow();
        assertThat(obstacle.answer().verdict()).isEqualTo(Verdict.LATER);
        assertThat(obstacle.barrier())
                .contains(
                        new Reply.Refused(
                                Refusal.NO_SLOT,
                                "each part would fit alone, but not all of them together"));
        Allocator.Assessment never =
                search(
                                leaseSpec(
                                        "mine",
                                        rig.at(0, 10),
                                        false,
                                        Request.of(gpus(2)),
                                        Request.of(gpus(1))))
                        .obstacle()
                        .orElseThrow();
        assertThat(never.answer().verdict()).isEqualTo(Verdict.NEVER);
        assertThat(never.barrier().orElseThrow().reason()).isEqualTo(Refusal.UNPLACEABLE);
    }

    @Test
    void aQuotaThatIsInTheWayIsNamed() {
        rig.define(limitedTo(new Project.Quota(2, 0, 0, 0)));
        rig.submit(OTHER, batch(5));
        rig.submit(batch(30, gpus(2)));
        SlotSearch.Result result = search(lease("mine", rig.at(0, 10), gpus(1)));
        assertThat(result.obstacle().orElseThrow().barrier().orElseThrow().detail())
                .isEqualTo("project lab would pass its quota of 2 GPUs");
        assertThat(result.later().orElseThrow().start()).isEqualTo(rig.in(30).plus(Claim.CLEARING));
    }

    @Test
    void aSearchKeepsToTheCapOnAUsersLeases() {
        rig = new Rig(with(Map.of("leases_per_user", "2"), host("a", 8, 2), host("b", 1, 0)));
        rig.book(maintenance("works", rig.at(0, 10), "b"));
        rig.send(new Input.CreateLease(OTHER, lease("theirs", rig.at(0, 10))));
        rig.book("one", rig.at(0, 10));
        rig.book("two", rig.at(0, 10));
        assertThat(search(lease("three", rig.at(0, 10))).obstacle().orElseThrow().barrier())
                .contains(
                        new Reply.Refused(
                                Refusal.QUOTA, "one user may have 2 leases; release one first"));
    }

    @Test
    void aGapIsUsedOnlyIfItLeavesTimeToClearOnBothSides() {
        rig = new Rig(host("a", 8, 1));
        rig.book("before", rig.at(0, 10), gpus(1));
        rig.book("after", rig.at(30, 10), gpus(1));
        Duration gap = Duration.ofMinutes(20).minus(Claim.CLEARING.multipliedBy(2));
        assertThat(
                        Stream.of(gap, gap.plusMillis(1))
                                .map(
                                        length ->
                                                search(
                                                                lease(
                                                                        "mine",
                                                                        new Timing(
                                                                                length,
                                                                                Optional.empty(),
                                                                                Optional.of(
                                                                                        rig.in(
                                                                                                1000))),
                                                                        gpus(1)))
                                                        .slots()
                                                        .getFirst()
                                                        .start()))
                .containsExactly(rig.in(10).plus(Claim.CLEARING), rig.in(40).plus(Claim.CLEARING));
    }

    @Test
    void aSlotMayEndExactlyAsItsWindowDoes() {
        rig = new Rig(host("a", 8, 1));
        rig.submit(batch(10, gpus(1)));
        Instant end = rig.in(20).plus(Claim.CLEARING);
        assertThat(
                        Stream.of(end, end.minusMillis(1))
                                .map(
                                        latest ->
                                                search(
                                                                lease(
                                                                        "mine",
                                                                        new Timing(
                                                                                Duration.ofMinutes(
                                                                                        10),
                                                                                Optional.empty(),
                                                                                Optional.of(
                                                                                        latest)),
                                                                        gpus(1)))
                                                        .slots()
                                                        .size()))
                .containsExactly(1, 0);
    }

    private SlotSearch.Result search(LeaseSpec spec) {
        return rig.allocator.slots(rig.state, USER, spec, rig.now, 5);
    }

    private Stream<String> hostsOffered(Requirement requirement) {
        return search(lease("mine", rig.at(0, 10), requirement)).slots().stream()
                .flatMap(slot -> slot.whole().hostNames().stream());
    }

    private static Stream<Map.Entry<Request.Shape, Verdict>> suggested(SlotSearch.Result result) {
        return result
                .obstacle()
                .orElseThrow()
                .answer()
                .explanation()
                .orElseThrow()
                .suggestions()
                .stream()
                .map(suggestion -> Map.entry(suggestion.request().shape(), suggestion.verdict()));
    }
}
