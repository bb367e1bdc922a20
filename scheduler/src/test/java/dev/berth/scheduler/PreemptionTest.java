package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Rig.with;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.inLease;
import static dev.berth.scheduler.Specs.maintenance;
import static dev.berth.scheduler.Specs.noRequeue;
import static dev.berth.scheduler.Specs.ofQuality;
import static dev.berth.scheduler.Specs.warning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.request.Requirement;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.Marks;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.policy.Quality;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Who gives way to whom, and what then becomes of them. */
class PreemptionTest {
    private static final Duration GRACE = Duration.ofMinutes(2);

    private Rig rig = preempting(host("a", 16, 4));

    @Test
    void nothingIsEvictedUnlessTheSiteAllowsIt() {
        rig = new Rig(host("a", 8, 1));
        rig.define(new Quality("low", -10, true, Optional.empty()));
        low(gpus(1));
        rig.submit(gpus(1));
        assertThat(victims()).isEmpty();
    }

    @Test
    void onlyAPreemptibleJobOfLowerQualityGivesWay() {
        rig.define(new Quality("safe", -20, false, Optional.empty()));
        rig.submit(ofQuality("safe", batch(0, gpus(2))));
        long victim = low(gpus(2));
        low(gpus(2));
        assertThat(victims()).isEmpty();
        rig.submit(gpus(2));
        assertThat(victims()).containsExactly(victim);
    }

    @Test
    void theYoungestGiveWay() {
        low(gpus(1));
        low(gpus(1));
        rig.pass(Duration.ofMinutes(1));
        List<Long> young = List.of(low(gpus(1)), low(gpus(1)));
        rig.submit(gpus(2));
        assertThat(victims()).isEqualTo(young);
    }

    @Test
    void oneOldJobGivesWayRatherThanTwoYoungOnes() {
        long old = low(gpus(2));
        low(gpus(1));
        low(gpus(1));
        rig.submit(gpus(2));
        assertThat(victims()).containsExactly(old);
    }

    @ParameterizedTest
    @CsvSource({"a, b", "b, a"})
    void ofTwoHostsTheOneWithFewerVictimsIsCleared(String older, String younger) {
        rig = preempting(host("a", 8, 2), host("b", 8, 2));
        long alone = low(gpus(2), on(older));
        low(gpus(1), on(younger));
        low(gpus(1), on(younger));
        rig.submit(gpus(2));
        assertThat(victims()).containsExactly(alone);
    }

    @ParameterizedTest
    @CsvSource({"a, b", "b, a"})
    void ofTwoHostsAlikeTheOneWithYoungerVictimsIsCleared(String older, String younger) {
        rig = preempting(host("a", 8, 2), host("b", 8, 2));
        low(gpus(2), on(older));
        long young = low(gpus(2), on(younger));
        rig.submit(gpus(2));
        assertThat(victims()).containsExactly(young);
    }

    @Test
    void amongManyCandidatesNoneIsEvictedThatCouldBeSpared() {
        List<Long> jobs = Stream.generate(() -> low(cpus(1))).limit(16).toList();
        rig.submit(cpus(3));
        assertThat(victims()).isEqualTo(jobs.subList(13, 16));
    }

    @Test
    void aJobOnSeveralHostsEvictsOnEachAndSparesTheRest() {
        rig = preempting(host("a", 8, 1), host("b", 8, 1), host("c", 8, 1));
        long first = low(gpus(1), on("a"));
        low(on("a"));
        long second = low(gpus(1), on("b"));
        low(gpus(1), on("c"));
        rig.submit(gpus(2), on("a", "b"));
        assertThat(victims()).containsExactly(first, second);
    }

    @Test
    void aVictimIsToldSignalledAndGivenItsGraceAndThenRequeued() {
        long victim = rig.submit(ofQuality("low", batch(0, gpus(4)).withConditions(warning(60))));
        rig.pass(Duration.ofHours(1));
        long winner = rig.submit(gpus(4));
        assertThat(rig.orders())
                .containsExactly("say 1.batch a job 1 gives way to job 2 in 120 seconds");
        rig.pass(Duration.ofSeconds(60));
        assertThat(rig.orders()).containsExactly("signal 1.batch a 10");
        rig.pass(Duration.ofSeconds(59));
        assertThat(rig.orders()).isEmpty();
        rig.pass(Duration.ofSeconds(1));
        assertThat(rig.orders()).containsExactly("stop 1.batch a 15");
        assertThat(rig.job(victim).progress().outcome().orElseThrow().cause())
                .isEqualTo(State.PREEMPTED);
        rig.fail(victim);
        assertThat(rig.running()).containsExactly(winner);
        assertThat(rig.job(victim).state()).isEqualTo(State.PENDING);
    }

    @Test
    void aVictimThatMayNotBeRequeuedEndsAsPreempted() {
        long victim = rig.submit(ofQuality("low", batch(0, gpus(4)).withConditions(noRequeue())));
        rig.submit(gpus(4));
        rig.pass(GRACE);
        rig.fail(victim);
        assertThat(rig.job(victim).progress().outcome())
                .contains(new Outcome(State.PREEMPTED, new Exit(1, 0), "for job 2"));
    }

    @Test
    void aJobThatIsBeingMadeRoomForEvictsNoMoreAndTheNextEvictsOnlyForItself() {
        List<Long> jobs = Stream.generate(() -> low(gpus(1))).limit(4).toList();
        long winner = rig.submit(gpus(1));
        rig.end(rig.submit());
        assertThat(victims()).containsExactly(jobs.getLast());
        long next = rig.submit(gpus(1), cpus(2));
        assertThat(victims()).isEqualTo(jobs.subList(2, 4));
        assertThat(victims())
                .map(job -> rig.job(job).marks().eviction().orElseThrow().by())
                .containsExactly(next, winner);
    }

    @Test
    void nothingMoreIsEvictedForAJobThatFitsInWhatIsBeingCleared() {
        low(gpus(2));
        long victim = low(gpus(2));
        List<Long> winners = List.of(rig.submit(gpus(1)), rig.submit(gpus(1), cpus(2)));
        assertThat(victims()).containsExactly(victim);
        rig.pass(GRACE);
        rig.fail(victim);
        assertThat(rig.running()).containsAll(winners);
    }

    @Test
    void aVictimThatGoesOnGivesWayToTheNextThatNeedsIt() {
        long victim = low(gpus(4));
        rig.cancel(rig.submit(gpus(4)), Signals.TERMINATE);
        long next = rig.submit(gpus(4));
        rig.pass(GRACE);
        assertThat(rig.job(victim).marks().eviction().map(Marks.Eviction::by)).contains(next);
    }

    @Test
    void anArrayEvictsForEachElementInTurn() {
        low(gpus(2));
        long second = low(gpus(1));
        long third = low(gpus(1));
        long array =
                rig.submit(
                        batch(0, gpus(1))
                                .withArray(Optional.of(new JobArray(Indices.range(0, 1, 1), 0))));
        rig.pass(GRACE);
        rig.fail(third);
        assertThat(rig.element(array, 0).state()).isEqualTo(State.RUNNING);
        assertThat(rig.job(second).marks().eviction().orElseThrow().by())
                .isEqualTo(rig.element(array, 1).id());
    }

    @ParameterizedTest
    @CsvSource({"7, true", "8, false"})
    void onlyTheFirstEightBlockedJobsEvict(int ahead, boolean evicts) {
        rig = preempting(host("a", 1, 0), host("b", 1, 0));
        rig.submit(on("a"));
        long victim = low(on("b"));
        IntStream.rangeClosed(1, ahead).forEach(minutes -> rig.submit(batch(minutes, on("a"))));
        rig.submit(on("b"));
        assertThat(victims()).isEqualTo(evicts ? List.of(victim) : List.of());
    }

    @Test
    void jobsInLeasesNeitherPreemptNorArePreempted() {
        rig.book("mine", rig.at(0, 60), gpus(2));
        rig.submit(ofQuality("low", inLease("mine", gpus(2))));
        low(gpus(2));
        rig.submit(inLease("mine", gpus(2)));
        rig.submit(gpus(4));
        assertThat(victims()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"57, true", "58, false"})
    void nothingIsEvictedForAJobThatWouldRunIntoALeaseAfterTheGrace(int minutes, boolean evicts) {
        long victim = rig.submit(ofQuality("low", batch(59, gpus(4))));
        rig.book("later", rig.at(60, 60), gpus(4));
        rig.submit(batch(minutes, gpus(4)));
        assertThat(victims()).isEqualTo(evicts ? List.of(victim) : List.of());
    }

    @Test
    void aVictimGoesOnIfTheOtherIsHeldEvenIntoMaintenance() {
        long victim = low(gpus(4));
        rig.book(maintenance("works", rig.at(60, 60), "a"));
        rig.edit(rig.submit(batch(10, gpus(4))), JobEdit.hold(true));
        assertThat(victims()).containsExactly(victim);
        rig.pass(GRACE);
        assertThat(rig.running()).containsExactly(victim);
        assertThat(victims()).isEmpty();
    }

    @Test
    void aVictimThatGoesOnIsStillWarnedOfItsOwnLimit() {
        rig.submit(ofQuality("low", batch(60, gpus(4)).withConditions(warning(60))));
        rig.cancel(rig.submit(gpus(4)), Signals.TERMINATE);
        rig.pass(GRACE);
        assertThat(rig.orders()).containsExactly("signal 1.batch a 10");
        rig.pass(Duration.ofMinutes(57));
        assertThat(rig.orders()).containsExactly("signal 1.batch a 10");
    }

    @Test
    void aVictimThatGoesOnIsNotWarnedTwiceOfItsOwnLimit() {
        rig.submit(ofQuality("low", batch(60, gpus(4)).withConditions(warning(600))));
        rig.pass(Duration.ofMinutes(50));
        assertThat(rig.orders()).containsExactly("signal 1.batch a 10");
        rig.cancel(rig.submit(gpus(4)), Signals.TERMINATE);
        rig.pass(GRACE);
        assertThat(rig.orders()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0, COMPLETING", "31, COMPLETING", "29, RUNNING"})
    void aVictimDoesNotGoOnIntoALeaseThatCountedOnItsEnd(int minutes, State state) {
        long victim = rig.submit(ofQuality("low", batch(minutes, gpus(4))));
        long winner = rig.submit(batch(10, gpus(4)));
        rig.book("mine", rig.at(30, 60), gpus(4));
        rig.cancel(winner, Signals.TERMINATE);
        rig.pass(GRACE);
        assertThat(rig.job(victim).state()).isEqualTo(state);
    }

    private static Rig preempting(Host... hosts) {
        Rig rig = new Rig(with(Map.of("preemption", "true"), hosts));
        rig.define(new Quality("low", -10, true, Optional.empty()));
        return rig;
    }

    private long low(Requirement... requirements) {
        return rig.submit(ofQuality("low", batch(0, requirements)));
    }

    private List<Long> victims() {
        return rig.state.jobs().stream()
                .filter(job -> job.marks().eviction().isPresent())
                .map(Job::id)
                .toList();
    }
}
