package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.inLease;
import static dev.berth.scheduler.Specs.inProject;
import static dev.berth.scheduler.Specs.limitedTo;
import static dev.berth.scheduler.Specs.partitioned;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.view.HostView;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.policy.Project;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What is said of a job that waits, or that is only tried. */
class AssessmentTest {
    private Rig rig = new Rig(host("a", 8, 2));

    @Test
    void eachLevelOfDetailAddsToTheLast() {
        rig.submit(batch(30, gpus(1)));
        List<Allocator.Assessment> answers =
                Stream.of(Allocator.Detail.values())
                        .map(
                                detail ->
                                        rig.allocator.assess(
                                                rig.state,
                                                USER,
                                                batch(10, gpus(2)),
                                                rig.now,
                                                detail))
                        .toList();
        assertThat(answers).extracting(each -> each.answer().verdict()).containsOnly(Verdict.LATER);
        assertThat(answers)
                .extracting(each -> each.plan().isPresent())
                .containsExactly(false, true, true);
        assertThat(answers)
                .extracting(
                        each ->
                                each.answer()
                                        .explanation()
                                        .map(given -> given.suggestions().size()))
                .containsExactly(Optional.empty(), Optional.of(0), Optional.of(1));
    }

    @Test
    void thoseInTheWayAreListedByTheirEnds() {
        rig = new Rig(host("a", 8, 2), host("b", 8, 0));
        long endless = rig.submit(gpus(1));
        long brief = rig.submit(batch(10, gpus(1)));
        rig.submit(batch(5, on("b")));
        long ahead = rig.submit(batch(10, gpus(1)));
        assertThat(rig.assess(batch(60, gpus(2))).holders())
                .extracting(Claim::holder)
                .containsExactly(new Holder.OfJob(brief), new Holder.OfJob(endless));
        assertThat(rig.why(ahead).plan().orElseThrow().isDated()).isTrue();
    }

    @Test
    void aJobBehindTheFirstThirtyTwoHasNoPlannedStart() {
        rig.submit(batch(1, gpus(2)));
        List<Long> jobs =
                Stream.generate(() -> rig.submit(batch(1, gpus(2))))
                        .limit(Planner.MAX_PLANS + 2)
                        .toList();
        assertThat(rig.why(jobs.get(31)).plan().orElseThrow().start())
                .isEqualTo(rig.now.plusSeconds(32 * 75));
        assertThat(rig.why(jobs.getLast()).plan()).isEmpty();
    }

    @Test
    void aJobInALeaseWaitsForItsStartAndIsThenPlannedWithinIt() {
        rig.book("mine", rig.at(30, 60), gpus(1));
        long first =
                rig.submit(
                        inLease("mine", gpus(1))
                                .withTimeLimit(Optional.of(Duration.ofMinutes(10))));
        long second = rig.submit(inLease("mine", gpus(1)));
        assertThat(rig.why(first).answer().verdict()).isEqualTo(Verdict.LATER);
        assertThat(rig.why(first).barrier().orElseThrow().detail())
                .isEqualTo("lease mine has not started");
        assertThat(rig.assess(inLease("mine", gpus(2))).answer().verdict())
                .isEqualTo(Verdict.NEVER);
        assertThat(rig.allocator.plans(rig.state, rig.now)).isEmpty();
        rig.pass(Duration.ofMinutes(30));
        assertThat(rig.why(second).holders())
                .extracting(Claim::holder)
                .containsExactly(new Holder.OfJob(first));
        assertThat(rig.allocator.plans(rig.state, rig.now))
                .extracting(Claim::holder, Claim::start)
                .containsExactly(tuple(new Holder.OfPlan(second), rig.in(10).plus(Claim.CLEARING)));
    }

    @Test
    void aPlanExpectsALateJobToEndForTenMinutes() {
        rig.submit(batch(10, gpus(2)));
        long next = rig.submit(batch(10, gpus(2)));
        rig.pass(Duration.ofMinutes(20).plus(Claim.CLEARING).minusMillis(1));
        assertThat(rig.why(next).plan().orElseThrow().start())
                .isEqualTo(rig.now.plus(Claim.CLEARING));
        rig.pass(Duration.ofMillis(1));
        assertThat(rig.why(next).plan().orElseThrow().isDated()).isFalse();
    }

    @Test
    void aHostWouldStartAJobOnlyOnWhatIsPromisedToNobody() {
        rig =
                new Rig(
                        host("busy", 8, 2),
                        host("booked", 8, 2),
                        host("kept", 8, 2),
                        host("free", 8, 2),
                        host("other", 8, 2));
        rig.submit(gpus(2), on("busy"));
        rig.book("mine", rig.at(30, 60), gpus(2), on("booked"));
        rig.submit(batch(30, gpus(1), on("kept")));
        rig.submit(gpus(2), on("kept"));
        assertThat(startsOn(batch(60, gpus(1)))).containsExactly("free", "other");
        assertThat(startsOn(batch(10, gpus(1)))).containsExactly("booked", "kept", "free", "other");
        assertThat(
                        startsOn(
                                batch(
                                        60,
                                        gpus(1),
                                        new Names(Names.Selector.EXCLUDED_HOSTS, List.of("free")))))
                .containsExactly("other");
        assertThat(startsOn(batch(10, gpus(3)))).isEmpty();
        assertThat(startsOn(inLease("mine"))).isEmpty();
    }

    @Test
    void noHostWouldStartAJobOutsideItsPartitionOrPastItsQuota() {
        rig =
                new Rig(
                        partitioned(
                                List.of(host("a", 8, 2), host("b", 8, 2)),
                                Partition.of("main", Set.of("b"), true)));
        rig.define(limitedTo(new Project.Quota(0, 0, 1, 0)));
        assertThat(startsOn(batch(10))).containsExactly("b");
        assertThat(startsOn(inProject("unheard", batch(10)))).isEmpty();
        rig.submit();
        assertThat(startsOn(batch(10))).isEmpty();
    }

    @Test
    void aDryRunKeepsWhatItPlacesAndNamesTheLineInTheWay() {
        DryRun run = DryRun.on(rig.state.ledger().view(), true);
        List<Allocator.Assessment> answers =
                List.of(
                        run.assess(new DryRun.Line(1, Request.of(gpus(3)))),
                        run.assess(new DryRun.Line(2, Request.of(gpus(2)))),
                        run.assess(new DryRun.Line(3, Request.of(gpus(1)))));
        assertThat(answers)
                .extracting(each -> each.answer().verdict())
                .containsExactly(Verdict.NEVER, Verdict.NOW, Verdict.LATER);
        assertThat(answers.getLast().holders())
                .extracting(claim -> claim.holder().label())
                .containsExactly("line 2");
    }

    @Test
    void aDryRunInALeaseTakesFromThatLease() {
        rig.book("mine", rig.at(0, 60), gpus(1), cpus(2));
        DryRun run = new DryRun(rig.allocator, rig.state, USER, rig.now, false);
        assertThat(
                        List.of(
                                run.assess(new DryRun.Line(1, inLease("mine", gpus(1)))),
                                run.assess(new DryRun.Line(2, inLease("mine", gpus(1)))),
                                run.assess(new DryRun.Line(3, Request.of(gpus(1))))))
                .extracting(each -> each.answer().verdict())
                .containsExactly(Verdict.NOW, Verdict.LATER, Verdict.NOW);
    }

    private Stream<String> startsOn(JobSpec spec) {
        return rig.state.ledger().view().hosts().stream()
                .filter(rig.allocator.startsOn(rig.state, USER, spec, rig.now))
                .map(HostView::name);
    }

    @Test
    void onlyJobsThatHoldWhatIsWantedAreNamed() {
        long holder = rig.submit(Rig.gpus(2));
        rig.submit();

        assertThat(rig.why(rig.submit(Rig.gpus(1))).holders())
                .map(Claim::holder)
                .containsExactly(new Holder.OfJob(holder));
    }
}
