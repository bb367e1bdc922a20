package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.after;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.spec;
import static dev.berth.scheduler.Specs.OTHER;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.job.Dependency.Kind.AFTER_CORRESPONDING;
import static dev.berth.scheduler.job.Dependency.Kind.AFTER_END;
import static dev.berth.scheduler.job.Dependency.Kind.AFTER_FAILURE;
import static dev.berth.scheduler.job.Dependency.Kind.AFTER_START;
import static dev.berth.scheduler.job.Dependency.Kind.AFTER_SUCCESS;
import static dev.berth.scheduler.job.Dependency.on;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.Dependency;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Obstacle;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class DependenciesTest {
    private final Rig rig = new Rig(host("a", 16, 0));

    @ParameterizedTest
    @CsvSource({
        "AFTER_END, true, true",
        "AFTER_END, false, true",
        "AFTER_SUCCESS, true, true",
        "AFTER_SUCCESS, false, false",
        "AFTER_FAILURE, true, false",
        "AFTER_FAILURE, false, true",
        "AFTER_CORRESPONDING, false, false"
    })
    void anEndDecidesAlikeBeforeAndAfterSubmission(
            Dependency.Kind kind, boolean succeeds, boolean starts) {
        long first = rig.submit();
        long early = rig.submit(after(on(kind, first)));
        assertThat(rig.job(early).obstacle()).contains(Obstacle.DEPENDENCY);
        rig.end(rig.job(first).mainStep(), new Exit(succeeds ? 0 : 1, 0));
        for (long job : List.of(early, rig.submit(after(on(kind, first))))) {
            assertThat(rig.job(job).state()).isEqualTo(starts ? State.RUNNING : State.PENDING);
            assertThat(rig.job(job).obstacle())
                    .isEqualTo(
                            starts ? Optional.empty() : Optional.of(Obstacle.DEPENDENCY_NEVER_MET));
        }
    }

    @Test
    void aStartSetsOffAChainAndADelay() {
        long first = rig.submit(Conditions.NONE.withHeld(true));
        long second = rig.submit(after(on(AFTER_START, first)));
        long third =
                rig.submit(
                        after(
                                new Dependency(
                                        AFTER_START,
                                        second,
                                        OptionalInt.empty(),
                                        Duration.ofMinutes(5),
                                        false)));
        rig.send(new Input.Edit(new JobTarget.Whole(first), JobEdit.hold(false)));
        assertThat(rig.running()).containsExactly(first, second);
        assertThat(rig.state.nextDeadline()).contains(rig.now.plusSeconds(300));
        rig.pass(Duration.ofMinutes(5));
        assertThat(rig.running()).contains(third);
    }

    @Test
    void anyOneTermIsEnough() {
        long first = rig.submit();
        long second = rig.submit();
        long either =
                rig.submit(
                        Conditions.NONE.withDependencies(
                                new Dependencies(
                                        List.of(
                                                on(AFTER_SUCCESS, first),
                                                on(AFTER_SUCCESS, second)),
                                        true)));
        rig.fail(first);
        assertThat(rig.job(either).obstacle()).contains(Obstacle.DEPENDENCY);
        rig.end(second);
        assertThat(rig.running()).containsExactly(either);
    }

    @Test
    void anArrayCountsAsAWholeOrByElement() {
        long array = rig.submitArray(Indices.range(0, 2, 1), 0, Conditions.NONE);
        long ifGood = rig.submit(after(on(AFTER_SUCCESS, array)));
        long ifBad = rig.submit(after(on(AFTER_FAILURE, array)));
        long ifLast =
                rig.submit(
                        after(
                                new Dependency(
                                        AFTER_SUCCESS,
                                        array,
                                        OptionalInt.of(2),
                                        Duration.ZERO,
                                        false)));
        rig.fail(rig.element(array, 0).id());
        rig.end(rig.element(array, 2).id());
        assertThat(rig.job(ifGood).obstacle()).contains(Obstacle.DEPENDENCY_NEVER_MET);
        assertThat(rig.running()).contains(ifLast).doesNotContain(ifBad);
        rig.end(rig.element(array, 1).id());
        assertThat(rig.running()).contains(ifBad);
    }

    @Test
    void elementsFollowTheirCounterparts() {
        long first = rig.submitArray(Indices.range(0, 3, 1), 0, Conditions.NONE);
        rig.end(rig.element(first, 0).id());
        rig.fail(rig.element(first, 1).id());
        long second =
                rig.submitArray(Indices.range(0, 4, 1), 0, after(on(AFTER_CORRESPONDING, first)));
        rig.end(rig.element(first, 3).id());
        assertThat(
                        IntStream.rangeClosed(0, 4)
                                .mapToObj(
                                        index ->
                                                rig.element(second, index)
                                                        .obstacle()
                                                        .map(Obstacle::name)
                                                        .orElse("runs")))
                .containsExactly(
                        "runs", "DEPENDENCY_NEVER_MET", "DEPENDENCY", "runs", "DEPENDENCY");
        rig.end(rig.element(first, 2).id());
        assertThat(rig.running()).hasSize(4);
    }

    @Test
    void singletonsTakeTurns() {
        List<Long> jobs =
                Stream.generate(() -> rig.submit(after(Dependency.SINGLETON))).limit(3).toList();
        for (long job : jobs) {
            assertThat(rig.running()).containsExactly(job);
            rig.end(job);
        }
    }

    @Test
    void aJobCanAskToBeCancelledRatherThanWaitForEver() {
        long first = rig.submit();
        long second =
                rig.submit(
                        new Conditions(
                                false,
                                Optional.empty(),
                                Optional.empty(),
                                after(on(AFTER_SUCCESS, first)).dependencies(),
                                true,
                                0,
                                Optional.empty(),
                                true));
        long third = rig.submit(after(on(AFTER_END, second)));
        rig.fail(first);
        assertThat(rig.job(second).state()).isEqualTo(State.CANCELLED);
        assertThat(rig.running()).containsExactly(third);
    }

    @Test
    void unknownJobsAndCirclesAreRefused() {
        assertThat(
                        rig.send(
                                new Input.Submit(
                                        USER,
                                        spec(SCRIPT, 0).withConditions(after(on(AFTER_END, 1))))))
                .isEqualTo(new Reply.Refused(Refusal.DEPENDENCY, "there is no job 1"));
        long first = rig.submit(Conditions.NONE.withHeld(true));
        long second = rig.submit(after(on(AFTER_END, first)));
        assertThat(
                        rig.send(
                                new Input.Edit(
                                        new JobTarget.Whole(first),
                                        new JobEdit(
                                                Optional.empty(),
                                                Optional.empty(),
                                                Duration.ZERO,
                                                Optional.empty(),
                                                Map.of(),
                                                Optional.empty(),
                                                Optional.empty(),
                                                Optional.of(
                                                        after(on(AFTER_END, second))
                                                                .dependencies()),
                                                Optional.empty(),
                                                Optional.empty(),
                                                Optional.empty()))))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.DEPENDENCY,
                                "job 1 would wait for itself, by way of job 2"));
    }

    @Test
    void anElementMustBeOneThatItsArrayHas() {
        long plain = rig.submit();
        long array = rig.submitArray(Indices.range(0, 4, 2), 0, Conditions.NONE);
        assertThat(
                        Stream.of(plain, array)
                                .map(
                                        job ->
                                                rig.refusal(
                                                                batch(0).withConditions(
                                                                                after(
                                                                                        new Dependency(
                                                                                                AFTER_END,
                                                                                                job,
                                                                                                OptionalInt
                                                                                                        .of(
                                                                                                                1),
                                                                                                Duration
                                                                                                        .ZERO,
                                                                                                false))))
                                                        .detail()))
                .containsExactly("job 1 has no element 1", "job 2 has no element 1");
    }

    @ParameterizedTest
    @CsvSource({"false, 20", "true, 5"})
    void aDelayCountsFromTheOtherJobsStart(boolean anyOne, int minutes) {
        long first = rig.submit();
        long array = rig.submitArray(Indices.range(0, 1, 1), 0, Conditions.NONE);
        Instant expected = rig.in(minutes);
        rig.pass(Duration.ofMinutes(2));
        rig.end(first);
        rig.submit(
                Conditions.NONE.withDependencies(
                        new Dependencies(
                                List.of(
                                        new Dependency(
                                                AFTER_START,
                                                first,
                                                OptionalInt.empty(),
                                                Duration.ofMinutes(20),
                                                false),
                                        new Dependency(
                                                AFTER_START,
                                                array,
                                                OptionalInt.of(0),
                                                Duration.ofMinutes(5),
                                                false)),
                                anyOne)));
        assertThat(rig.state.nextDeadline()).contains(expected);
    }

    @Test
    void anArrayHasStartedOnceAllItsElementsHave() {
        long array = rig.submitArray(Indices.range(0, 2, 1), 1, Conditions.NONE);
        long job = rig.submit(after(on(AFTER_START, array)));
        rig.end(rig.element(array, 0).id());
        assertThat(rig.job(job).obstacle()).contains(Obstacle.DEPENDENCY);
        rig.end(rig.element(array, 1).id());
        assertThat(rig.running()).contains(job);
    }

    @Test
    void anyOneOfSeveralCanNeverBeMetOnceAllHaveFailed() {
        long first = rig.submit();
        long second = rig.submit();
        long either =
                rig.submit(
                        Conditions.NONE.withDependencies(
                                new Dependencies(
                                        List.of(
                                                on(AFTER_SUCCESS, first),
                                                on(AFTER_SUCCESS, second)),
                                        true)));
        rig.fail(first);
        rig.fail(second);
        assertThat(rig.job(either).obstacle()).contains(Obstacle.DEPENDENCY_NEVER_MET);
    }

    @Test
    void aSingletonWaitsOnlyForItsOwnUserAndItsArrayRunsOneAtATime() {
        long theirs = rig.submit(OTHER, batch(0));
        long array = rig.submitArray(Indices.range(0, 2, 1), 0, after(Dependency.SINGLETON));
        assertThat(rig.running()).containsExactly(theirs, rig.element(array, 0).id());
    }

    @Test
    void aSingletonWaitsForAnEarlierJobEvenIfThatIsHeld() {
        long first = rig.submit(Conditions.NONE.withHeld(true));
        long second = rig.submit(after(Dependency.SINGLETON));
        assertThat(rig.running()).isEmpty();
        rig.cancel(first, Signals.TERMINATE);
        assertThat(rig.running()).containsExactly(second);
    }

    @Test
    void anEditMayLengthenAChainButNotCloseIt() {
        long first = rig.submit(Conditions.NONE.withHeld(true));
        long second = rig.submit(after(on(Dependency.Kind.AFTER_END, first)));
        long third = rig.submit(Conditions.NONE.withHeld(true));

        assertThat(rig.edit(third, Edits.dependencies(on(Dependency.Kind.AFTER_END, second))))
                .isNotInstanceOf(Reply.Refused.class);
        assertThat(
                        rig.refusal(
                                        new Input.Edit(
                                                new JobTarget.Whole(first),
                                                Edits.dependencies(
                                                        on(Dependency.Kind.AFTER_END, third))))
                                .detail())
                .contains("would wait for itself");
    }

    @Test
    void anArrayHasFailedWithOneElementAndStartedWithItsLast() {
        long array = rig.submitArray(Indices.range(1, 3, 1), 1, Conditions.NONE);
        long onSuccess = rig.submit(after(on(Dependency.Kind.AFTER_SUCCESS, array)));
        long onStart = rig.submit(after(on(AFTER_START, array)));

        rig.fail(rig.element(array, 1).id());
        assertThat(rig.job(onSuccess).obstacle()).contains(Obstacle.DEPENDENCY_NEVER_MET);
        assertThat(rig.job(onStart).state()).isEqualTo(State.PENDING);
        rig.end(rig.element(array, 2).id());
        assertThat(rig.job(onStart).state()).isEqualTo(State.RUNNING);
    }
}
