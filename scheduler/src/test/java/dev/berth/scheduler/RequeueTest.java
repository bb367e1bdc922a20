package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.COMMAND;
import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.spec;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.deadline;
import static dev.berth.scheduler.Specs.warning;
import static dev.berth.scheduler.job.StepSpec.Sharing.LOOSE;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Obstacle;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.ledger.Claim;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Warnings, new time limits, deadlines and second runs. */
class RequeueTest {
    private final Rig rig = new Rig(host("a", 1, 0));

    @Test
    void aWarnedJobRunsAgainUnderItsId() {
        long job =
                rig.submit(
                        spec(SCRIPT, 10)
                                .withConditions(
                                        new Conditions(
                                                false,
                                                Optional.empty(),
                                                Optional.empty(),
                                                Dependencies.NONE,
                                                false,
                                                0,
                                                Optional.of(
                                                        new Conditions.Warning(
                                                                12, Duration.ofMinutes(1), true)),
                                                true)));
        for (int attempt = 1; attempt <= 2; attempt++) {
            rig.pass(Duration.ofMinutes(9));
            assertThat(rig.orders()).containsExactly("signal 1.batch a 12");
            rig.pass(Duration.ofSeconds(1));
            assertThat(rig.orders()).isEmpty();
            requeue(job, false);
            rig.fail(job);
            assertThat(rig.orders()).containsExactly("launch 1.batch a");
            assertThat(rig.job(job).attempt()).isEqualTo(attempt);
        }
    }

    @Test
    void aCancellationOverridesARequeue() {
        long job = rig.submit();
        requeue(job, false);
        rig.cancel(job, Signals.TERMINATE);
        rig.fail(job);
        assertThat(rig.job(job).state()).isEqualTo(State.CANCELLED);
    }

    @Test
    void anEndedJobCanBeRequeuedForAWhile() {
        long job = rig.submit();
        rig.fail(job);
        requeue(job, true);
        assertThat(rig.job(job).obstacle()).contains(Obstacle.HELD);
        assertThat(reason(requeue(job, false))).isEqualTo(Refusal.STILL_WAITING);
        rig.cancel(job, Signals.TERMINATE);
        rig.pass(Past.REQUEUE_WINDOW.plusSeconds(1));
        assertThat(reason(requeue(job, false))).isEqualTo(Refusal.ALREADY_ENDED);
        assertThat(reason(requeue(99, false))).isEqualTo(Refusal.UNKNOWN_JOB);
        assertThat(reason(requeue(rig.submit(spec(COMMAND, 0)), false)))
                .isEqualTo(Refusal.NOT_BATCH);
    }

    @Test
    void anElementCanBeRequeuedForAsLongAsItsArrayGoesOn() {
        long array = rig.submitArray(Indices.range(1, 2, 1), 0, Conditions.NONE);
        rig.fail(rig.element(array, 1).id());
        rig.pass(Past.REQUEUE_WINDOW.multipliedBy(2));
        rig.send(new Input.Requeue(new JobTarget.Elements(array, Indices.of(1)), false, false));
        assertThat(rig.element(array, 1).state()).isEqualTo(State.PENDING);
    }

    @Test
    void aNewLimitMovesTheEnd() {
        long job = rig.submit(spec(SCRIPT, 10));
        rig.send(
                new Input.Edit(
                        new JobTarget.Whole(job),
                        new JobEdit(
                                Optional.empty(),
                                Optional.empty(),
                                Duration.ofMinutes(5),
                                Optional.empty(),
                                Map.of(),
                                Optional.empty(),
                                Optional.empty(),
                                Optional.empty(),
                                Optional.empty(),
                                Optional.empty(),
                                Optional.empty())));
        assertThat(rig.state.nextDeadline()).contains(rig.now.plusSeconds(900));
        assertThat(rig.state.ledger().claimsByEnd().iterator().next().end())
                .contains(rig.now.plusSeconds(900).plus(Claim.CLEARING));
        assertThat(reason(rig.send(new Input.Edit(new JobTarget.Whole(job), JobEdit.hold(true)))))
                .isEqualTo(Refusal.NOT_WAITING);
    }

    @Test
    void aJobIsGivenUpWhenItCouldNoLongerMeetItsDeadline() {
        rig.submit();
        long job =
                rig.submit(
                        spec(SCRIPT, 10)
                                .withConditions(
                                        new Conditions(
                                                false,
                                                Optional.empty(),
                                                Optional.of(rig.now.plusSeconds(900)),
                                                Dependencies.NONE,
                                                false,
                                                0,
                                                Optional.empty(),
                                                true)));
        rig.pass(Duration.ofMinutes(5));
        assertThat(rig.job(job).state()).isEqualTo(State.DEADLINE);
    }

    @Test
    void heldHardwareEndsWithItsRelease() {
        long job = rig.submit(spec(Program.holding("/"), 0));
        assertThat(rig.orders()).isEmpty();
        rig.send(new Input.Release(job, new Exit(3, 0)));
        assertThat(rig.job(job).progress().outcome())
                .contains(new Outcome(State.FAILED, new Exit(3, 0), ""));
        assertThat(rig.state.ledger().claimsByEnd()).isEmpty();
    }

    @Test
    void aJobThatCouldNotEndByItsDeadlineIsRefused() {
        assertThat(
                        Stream.of(
                                        batch(15).withConditions(deadline(rig.in(15))),
                                        batch(10)
                                                .withConditions(
                                                        deadline(rig.in(15))
                                                                .withBegin(Optional.of(rig.in(5)))))
                                .map(spec -> rig.refusal(spec).reason()))
                .containsOnly(Refusal.DEADLINE);
    }

    @ParameterizedTest
    @CsvSource({"0, 15", "10, 10"})
    void aJobRunsUntilItsDeadlineUnlessItsOwnLimitIsSooner(int limit, int ends) {
        assertThat(
                        rig.job(rig.submit(batch(limit).withConditions(deadline(rig.in(15)))))
                                .deadline())
                .contains(rig.in(ends));
    }

    @ParameterizedTest
    @CsvSource({"600, 599, 1", "600, 600, 30", "40, 60, 20"})
    void aWarningNeverComesAsTheJobStarts(int limit, int ahead, int after) {
        rig.submit(
                batch(0).withTimeLimit(Optional.of(Duration.ofSeconds(limit)))
                        .withConditions(warning(ahead)));
        assertThat(rig.state.nextDeadline()).contains(rig.now.plusSeconds(after));
    }

    @Test
    void requeueingWhatIsUnfinishedLeavesWhatHasEndedOrIsEnding() {
        long ended = rig.submit();
        rig.end(ended);
        long cancelled = rig.submit();
        rig.cancel(cancelled, Signals.TERMINATE);
        assertThat(
                        Stream.of(ended, cancelled)
                                .map(
                                        job ->
                                                rig.refusal(
                                                                new Input.Requeue(
                                                                        new JobTarget.Whole(job),
                                                                        true,
                                                                        true))
                                                        .reason()))
                .containsOnly(Refusal.ALREADY_ENDED);
        rig.end(cancelled);
        long running = rig.submit();
        requeue(running, false);
        rig.send(new Input.Requeue(new JobTarget.Whole(running), true, true));
        rig.fail(running);
        assertThat(rig.job(running).obstacle()).contains(Obstacle.HELD);
    }

    @Test
    void requeueingAnArrayTakesWhatRunsAndWhatEndedLately() {
        long array = rig.submitArray(Indices.range(0, 2, 1), 0, Conditions.NONE);
        rig.end(rig.element(array, 0).id());
        rig.pass(Duration.ofMinutes(1));
        rig.end(rig.element(array, 1).id());
        rig.pass(Past.REQUEUE_WINDOW);
        requeue(array, true);
        assertThat(Stream.of(0, 1, 2).map(index -> rig.element(array, index).state()))
                .containsExactly(State.COMPLETED, State.PENDING, State.COMPLETING);
    }

    @Test
    void aReleaseCompletesTheJobButCancelsItsSteps() {
        long job = rig.submit(spec(Program.holding("/"), 0));
        StepId step = rig.startStep(job, LOOSE);
        rig.send(new Input.Release(job, Exit.SUCCESS));
        rig.end(step, new Exit(0, Signals.TERMINATE));
        assertThat(rig.step(step).state()).isEqualTo(State.CANCELLED);
        assertThat(rig.job(job).state()).isEqualTo(State.COMPLETED);
        assertThat(rig.send(new Input.Release(job, Exit.SUCCESS))).isEqualTo(new Reply.NotActive());
    }

    private Reply requeue(long job, boolean hold) {
        return rig.send(new Input.Requeue(new JobTarget.Whole(job), hold, false));
    }

    private static Refusal reason(Reply reply) {
        return ((Reply.Refused) reply).reason();
    }
}
