package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.COMMAND;
import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.hosts;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Rig.spec;
import static dev.berth.scheduler.job.StepSpec.Sharing.LOOSE;
import static dev.berth.scheduler.job.StepSpec.Sharing.OVERLAP;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.Streams;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** How jobs end: by themselves, cancelled or out of time, and with reports late or repeated. */
class EndingTest {
    private static final Exit TERMINATED = new Exit(0, Signals.TERMINATE);

    private final Rig rig = new Rig(host("a", 2, 1), host("b", 2, 0));

    private Outcome outcome(long job) {
        return rig.job(job).progress().outcome().orElseThrow();
    }

    @Test
    void aJobEndsAsItsMainStepDoesAndLeavesMemory() {
        long job = rig.submit();
        rig.end(rig.job(job).mainStep(), new Exit(5, 0));
        assertThat(outcome(job)).isEqualTo(new Outcome(State.FAILED, new Exit(5, 0), ""));
        assertThat(rig.state.jobs()).isEmpty();
        assertThat(rig.state.ledger().claimsByEnd()).isEmpty();
    }

    @Test
    void aWaitingJobIsCancelledAtOnce() {
        rig.submit(gpus(1));
        long job = rig.submit(gpus(1));
        rig.cancel(job, Signals.TERMINATE);
        assertThat(rig.job(job).state()).isEqualTo(State.CANCELLED);
        assertThat(outcome(job).note()).isEqualTo("by 1000");
        assertThat(rig.orders()).isEmpty();
        assertThat(rig.cancel(job, Signals.TERMINATE)).isEqualTo(new Reply.NotActive());
    }

    @Test
    void aCancelledJobHoldsItsHardwareUntilItsProcessesAreGone() {
        long job = rig.submit(gpus(1));
        long next = rig.submit(gpus(1));
        rig.cancel(job, Signals.TERMINATE);
        assertThat(rig.orders()).containsExactly("stop 1.batch a 15");
        assertThat(rig.job(job).state()).isEqualTo(State.COMPLETING);
        assertThat(rig.running()).isEmpty();

        rig.cancel(job, Signals.TERMINATE);
        assertThat(rig.orders()).isEmpty();
        rig.cancel(job, Signals.KILL);
        assertThat(rig.orders()).containsExactly("stop 1.batch a 9");

        rig.end(job);
        assertThat(rig.job(job).state()).isEqualTo(State.CANCELLED);
        assertThat(rig.running()).containsExactly(next);
    }

    @Test
    void aTimeLimitCountsFromTheStart() {
        long first = rig.submit(gpus(1));
        long job = rig.submit(spec(SCRIPT, 1, gpus(1)));
        assertThat(rig.state.nextDeadline()).isEmpty();
        rig.pass(Duration.ofMinutes(5));
        rig.end(first);
        rig.pass(Duration.ofSeconds(59));
        assertThat(rig.orders()).isEmpty();
        rig.pass(Duration.ofSeconds(1));
        assertThat(rig.orders()).containsExactly("stop 2.batch a 15");
        assertThat(rig.state.nextDeadline()).isEmpty();

        rig.cancel(job, Signals.TERMINATE);
        rig.end(job);
        assertThat(rig.job(job).state()).isEqualTo(State.TIMEOUT);
    }

    @Test
    void aJobThatEndedInTimeKeepsItsOutcomeThoughTheReportCameAfterTheLimit() {
        long job = rig.submit(spec(SCRIPT, 1, on("a")));
        Instant ended = rig.now.plusSeconds(30);
        rig.pass(Duration.ofHours(1));
        rig.report(rig.job(job).mainStep(), "a", Exit.SUCCESS, ended);
        assertThat(rig.job(job).state()).isEqualTo(State.COMPLETED);
        assertThat(rig.job(job).progress().ended()).contains(ended);
    }

    @ParameterizedTest
    @ValueSource(ints = {-3600, 3600})
    void aHostsWrongClockIsNotBelieved(int seconds) {
        long job = rig.submit(on("a"));
        rig.report(rig.job(job).mainStep(), "a", Exit.SUCCESS, rig.now.plusSeconds(seconds));
        assertThat(rig.job(job).progress().ended()).contains(rig.now);
    }

    @Test
    void aRepeatedOrStrayReportChangesNothing() {
        long job = rig.submit(spec(COMMAND, 0, hosts(2)));
        StepId main = rig.job(job).mainStep();
        rig.report(main, "a", Exit.SUCCESS, rig.now);
        assertThat(rig.report(main, "a", TERMINATED, rig.now)).isEqualTo(new Reply.NotActive());
        assertThat(rig.report(new StepId(job, 1, 0), "b", TERMINATED, rig.now))
                .isEqualTo(new Reply.NotActive());
        rig.report(main, "b", Exit.SUCCESS, rig.now);
        assertThat(rig.report(main, "b", TERMINATED, rig.now)).isEqualTo(new Reply.NotActive());
        assertThat(rig.events).isEmpty();
        assertThat(rig.job(job).state()).isEqualTo(State.COMPLETED);
        assertThat(rig.step(main).report().cpuTime()).hasSeconds(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailureStopsTheOtherHostsOnlyIfAsked(boolean asked) {
        long job =
                rig.submit(
                        spec(
                                new Program(List.of("mpi"), "", "", "/", 0, Streams.RELAYED, asked),
                                0,
                                hosts(2)));
        rig.report(rig.job(job).mainStep(), "a", new Exit(3, 0), rig.now);
        assertThat(rig.orders()).isEqualTo(asked ? List.of("stop 1.0 b 15") : List.of());
        rig.end(job);
        assertThat(outcome(job)).isEqualTo(new Outcome(State.FAILED, new Exit(3, 0), ""));
    }

    @Test
    void signalsReachWhatTheyAreFor() {
        long job = rig.submit(on("a"));
        rig.startStep(job, LOOSE);
        StepId waiting = rig.startStep(job, LOOSE);
        Map.of(
                        Input.Reach.STEPS, List.of("signal 1.0 a 10"),
                        Input.Reach.SCRIPT, List.of("signal 1.batch a 10"),
                        Input.Reach.EVERYTHING,
                                List.of("signal 1.batch a 10 all", "signal 1.0 a 10"))
                .forEach(
                        (reach, orders) -> {
                            rig.send(
                                    new Input.Signal(
                                            new JobTarget.One(job),
                                            OptionalInt.empty(),
                                            10,
                                            reach));
                            assertThat(rig.orders()).isEqualTo(orders);
                        });
        for (int step : new int[] {waiting.number(), 7}) {
            assertThat(
                            rig.send(
                                    new Input.Signal(
                                            new JobTarget.One(job),
                                            OptionalInt.of(step),
                                            10,
                                            Input.Reach.STEPS)))
                    .isEqualTo(new Reply.NotActive());
        }
    }

    @Test
    void aJobIsFailedForWhatItDid() {
        long job = rig.submit();
        assertThat(rig.send(new Input.Fail(job, "it overran its share")))
                .isEqualTo(new Reply.Done());
        rig.end(rig.job(job).mainStep(), TERMINATED);
        assertThat(outcome(job))
                .isEqualTo(new Outcome(State.FAILED, TERMINATED, "it overran its share"));
    }

    @Test
    void forceKillsAJobAndEndsItEvenAsItIsRequeued() {
        long job = rig.submit(on("a"));
        rig.send(new Input.Requeue(new JobTarget.One(job), false, false));
        assertThat(rig.send(new Input.Free(USER, job))).isEqualTo(new Reply.Done());
        assertThat(rig.orders()).containsExactly("stop 1.batch a 9");
        assertThat(outcome(job))
                .isEqualTo(Outcome.of(State.CANCELLED, "by 1000, without word from its hosts"));
        assertThat(rig.state.steps()).isEmpty();
        assertThat(rig.send(new Input.Free(USER, job))).isEqualTo(new Reply.NotActive());
    }

    @Test
    void cancellingTheMainStepCancelsTheJobAndAnUnknownStepNothing() {
        long job = rig.submit();
        assertThat(
                        Stream.of(7, rig.startStep(job, LOOSE).number(), StepId.BATCH)
                                .map(
                                        step ->
                                                rig.send(
                                                        new Input.Cancel(
                                                                USER,
                                                                new JobTarget.One(job),
                                                                OptionalInt.of(step),
                                                                Signals.TERMINATE))))
                .containsExactly(new Reply.NotActive(), new Reply.Done(), new Reply.Done());
        assertThat(rig.job(job).state()).isEqualTo(State.COMPLETING);
    }

    @Test
    void aSignalForOneStepReachesThatStepAlone() {
        long job = rig.submit(on("a"));
        rig.startStep(job, OVERLAP);
        rig.startStep(job, OVERLAP);
        assertThat(
                        rig.send(
                                new Input.Signal(
                                        new JobTarget.One(job),
                                        OptionalInt.of(1),
                                        10,
                                        Input.Reach.STEPS)))
                .isEqualTo(new Reply.Done());
        assertThat(rig.orders()).containsExactly("signal 1.1 a 10");
    }
}
