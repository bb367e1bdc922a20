package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.COMMAND;
import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.spec;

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
import dev.berth.scheduler.ledger.Claim;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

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

    private Reply requeue(long job, boolean hold) {
        return rig.send(new Input.Requeue(new JobTarget.Whole(job), hold, false));
    }

    private static Refusal reason(Reply reply) {
        return ((Reply.Refused) reply).reason();
    }
}
