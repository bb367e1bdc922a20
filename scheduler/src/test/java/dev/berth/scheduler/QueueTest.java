package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Rig.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which job starts when. */
class QueueTest {
    @Test
    void jobsStartInOrderOfArrivalWhateverTheirShapes() {
        Rig rig = new Rig(host("a", 4, 1));
        List<Long> arrivals =
                List.of(
                        rig.submit(gpus(1)),
                        rig.submit(gpus(1), cpus(2)),
                        rig.submit(gpus(1)),
                        rig.submit(gpus(1), cpus(2)),
                        rig.submit(gpus(1), cpus(4)));
        for (long job : arrivals) {
            assertThat(rig.running()).containsExactly(job);
            rig.end(job);
        }
        assertThat(rig.state.jobs()).isEmpty();
    }

    @Test
    void oneEndStartsAllThatThenFit() {
        Rig rig = new Rig(host("a", 4, 2));
        long first = rig.submit(gpus(2));
        IntStream.range(0, 3).forEach(_ -> rig.submit(gpus(1)));
        rig.end(first);
        assertThat(rig.orders()).containsExactly("launch 2.batch a", "launch 3.batch a");
    }

    @Test
    void aCpuJobPassesABlockedGpuJobEvenOnTwoCores() {
        Rig rig = new Rig(host("a", 2, 1));
        long running = rig.submit(gpus(1));
        long blocked = rig.submit(gpus(1));
        long cpuOnly = rig.submit();
        assertThat(rig.running()).containsExactly(running, cpuOnly);
        rig.end(running);
        assertThat(rig.running()).containsExactly(blocked, cpuOnly);
    }

    @Test
    void aCpuJobDoesNotTakeCoresThatABlockedGpuJobWillNeed() {
        Rig rig = new Rig(host("a", 2, 1));
        long running = rig.submit(gpus(1));
        rig.submit(gpus(1), cpus(2));
        rig.submit();
        assertThat(rig.running()).containsExactly(running);
    }

    @Test
    void aSmallJobDoesNotPassALargeOneOnItsHostAndSaysWhoIsInTheWay() {
        Rig rig = new Rig(host("a", 8, 2));
        long running = rig.submit(gpus(1));
        long large = rig.submit(gpus(2));
        long small = rig.submit(gpus(1));
        assertThat(rig.running()).containsExactly(running);

        Allocator.Assessment why = rig.why(small);
        assertThat(why.answer().verdict()).isEqualTo(Verdict.LATER);
        assertThat(why.holders()).extracting(Claim::holder).contains(new Holder.OfPlan(large));
        assertThat(
                        rig.allocator
                                .assess(rig.state, rig.job(small), rig.now, Allocator.Detail.REASON)
                                .holders())
                .isEqualTo(why.holders());

        rig.end(running);
        assertThat(rig.running()).containsExactly(large);
    }

    @Test
    void aSuggestionDoesNotPromiseWhatIsKeptForAnEarlierJob() {
        Rig rig = new Rig(host("a", 8, 2));
        Supplier<Stream<Request.Shape>> promised =
                () ->
                        rig
                                .assess(Request.of(gpus(2)))
                                .answer()
                                .explanation()
                                .orElseThrow()
                                .suggestions()
                                .stream()
                                .map(suggestion -> suggestion.request().shape());
        rig.submit(gpus(1));
        assertThat(promised.get()).contains(Request.of(gpus(1)).shape());
        rig.submit(gpus(2));
        assertThat(promised.get()).doesNotContain(Request.of(gpus(1)).shape());
    }

    @Test
    void aJobTakesThePreferredHostWhileItHasRoom() {
        Rig rig = new Rig(host("a", 1, 0), host("b", 1, 0), host("c", 1, 0));
        JobSpec spec =
                spec(SCRIPT, 0).withPreferredHosts(List.of(List.of("c", "gone"), List.of("b")));
        assertThat(Stream.of(1, 2, 3).flatMap(_ -> rig.hostsOf(rig.submit(spec)).stream()))
                .containsExactly("c", "b", "a");
    }

    @Test
    void aSmallJobTakesAnotherHost() {
        Rig rig = new Rig(host("a", 8, 2), host("b", 8, 1));
        rig.submit(gpus(1), on("a"));
        rig.submit(gpus(2));
        assertThat(rig.hostsOf(rig.submit(gpus(1)))).containsExactly("b");
    }

    @Test
    void cancellingTheBlockerLetsThoseBehindItStart() {
        Rig rig = new Rig(host("a", 8, 2));
        long running = rig.submit(gpus(1));
        long large = rig.submit(gpus(2));
        long small = rig.submit(gpus(1));
        rig.cancel(large, Signals.TERMINATE);
        assertThat(rig.running()).containsExactly(running, small);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 600})
    void aStreamOfSmallJobsDoesNotStarveALargeOne(int minutes) {
        Rig rig = new Rig(host("a", 8, 4), host("b", 8, 4));
        IntStream.range(0, 8).forEach(_ -> rig.submit(spec(SCRIPT, 60, gpus(1))));
        long large = rig.submit(gpus(4));
        for (int turn = 0; turn < 8; turn++) {
            rig.submit(spec(SCRIPT, minutes, gpus(1)));
            rig.pass(Duration.ofSeconds(1));
            rig.end(rig.running().getFirst());
            if (rig.running().contains(large)) {
                return;
            }
        }
        throw new AssertionError("every job that was ahead of the large one has ended");
    }

    @Test
    void aJobThatWaitsForAHostOutOfServiceStallsNobody() {
        Rig rig = new Rig(host("a", 2, 2), host("b", 2, 1));
        ClusterView view = rig.state.ledger().view();
        rig.state =
                SchedulerState.empty(
                        view.with(view.host("a").withOutages(List.of(Outage.ofHost("fan")))), 0);
        rig.submit(gpus(2));
        long small = rig.submit(gpus(1));
        assertThat(rig.running()).containsExactly(small);
    }

    @Test
    void whatCanNeverRunIsRefusedAndUsesNoId() {
        Rig rig = new Rig(host("a", 2, 1));
        rig.submit(gpus(1));
        Map.of(gpus(2), Verdict.NEVER, cpus(-1), Verdict.INVALID)
                .forEach(
                        (requirement, verdict) -> {
                            Reply reply =
                                    rig.send(new Input.Submit(USER, spec(SCRIPT, 0, requirement)));
                            assertThat(
                                            rig.allocator
                                                    .assess((Reply.Unplaceable) reply)
                                                    .answer()
                                                    .verdict())
                                    .isEqualTo(verdict);
                            assertThat(rig.events).isEmpty();
                        });
        assertThat(rig.submit()).isEqualTo(2);
    }

    @Test
    void anIdleClusterLooksPastAnyNumberOfStrandedShapes() {
        Rig rig = new Rig(host("a", 1, 0), host("b", 1, 0));
        rig.submit(on("b"));
        for (int mib = 1; mib <= StartManager.MAX_BLOCKED_SHAPES + 1; mib++) {
            rig.submit(on("b"), new Requirement.Count(Quantity.MEMORY_PER_HOST, mib));
        }
        long first = rig.submit(on("a"));
        long last = rig.submit(on("a"));
        rig.state = rig.reloaded(Cluster.of(List.of(host("a", 1, 0))));
        rig.send(new Input.AgentConnected(Map.of()));
        rig.end(first);
        assertThat(rig.running()).containsExactly(last);
    }

    /** Work that grew with the queue would make this take hours. */
    @Test
    @Tag("slow")
    void aLongQueueKeepsMoving() {
        Rig rig = new Rig(host("a", 16, 4), host("b", 16, 4));
        for (int index = 0; index < 100_000; index++) {
            Job job = Job.submitted(index + 1, USER, spec(SCRIPT, 0, gpus(1 + index % 4)), rig.now);
            rig.state = rig.state.apply(new Event.JobChanged(job));
        }
        rig.send(new Input.AgentConnected(Map.of()));
        for (int turn = 0; turn < 200; turn++) {
            rig.submit(gpus(1));
            rig.end(rig.state.steps().iterator().next().id().job());
        }
        assertThat(rig.state.jobs()).hasSize(100_000);
        assertThat(rig.running()).isNotEmpty().allMatch(job -> job < 300);
    }

    @Test
    void aSmallJobIsFoundBehindManyKindsThatDoNotFit() {
        Rig small = new Rig(Rig.host("a", 8, 1));
        long holder = small.submit(Rig.gpus(1));
        long first = small.submit(Rig.gpus(1), Specs.memory(1));
        for (int mib = 2; mib < 80; mib++) {
            small.submit(Rig.gpus(1), Specs.memory(mib));
        }
        long fits = small.submit(Rig.spec(Rig.SCRIPT, 1));
        assertThat(small.running()).containsExactly(holder, fits);

        small.end(holder);
        assertThat(small.running()).containsExactly(first, fits);
    }
}
