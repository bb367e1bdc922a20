package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.COMMAND;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.hosts;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Rig.spec;
import static dev.berth.scheduler.Rig.stepSpec;
import static dev.berth.scheduler.job.StepSpec.Sharing.LOOSE;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** A daemon loads its store, and an agent says what it has. */
class RestartTest {
    private static final Host A = host("a", 4, 1);
    private static final Host B = host("b", 4, 1);

    private final Rig rig = new Rig(A, B);

    private void restart(Map<String, Set<StepId>> claimed, Host... hosts) {
        rig.state = rig.reloaded(Cluster.of(List.of(hosts)));
        rig.send(new Input.AgentConnected(claimed));
    }

    @Test
    void whatTheAgentMissedIsRepeated() {
        long adopted = rig.submit(on("a"));
        rig.submit(on("a"));
        long stopping = rig.submit(on("a"));
        long neverLaunched = rig.submit(on("a"));
        rig.submit(on("b"));
        rig.cancel(stopping, Signals.TERMINATE);
        rig.cancel(neverLaunched, Signals.TERMINATE);

        restart(
                Map.of("a", Set.of(rig.job(adopted).mainStep(), rig.job(stopping).mainStep())),
                A,
                B);

        assertThat(rig.orders()).containsExactly("launch 2.batch a", "stop 3.batch a 15");
        assertThat(rig.job(neverLaunched).state()).isEqualTo(State.CANCELLED);
        assertThat(rig.running()).containsExactly(1L, 2L, 5L);
    }

    @Test
    void aNewHostTakesWaitingJobsAndIdsAreNotReused() {
        rig.submit(gpus(1));
        rig.submit(gpus(1));
        long waiting = rig.submit(gpus(1));
        rig.cancel(rig.submit(gpus(1)), Signals.TERMINATE);
        restart(Map.of("c", Set.of()), A, B, host("c", 4, 1));
        assertThat(rig.hostsOf(waiting)).containsExactly("c");
        assertThat(rig.submit()).isEqualTo(5);
    }

    @Test
    void aJobFailsWithItsHost() {
        long job = rig.submit(on("b"));
        restart(Map.of("a", Set.of()), A);
        assertThat(rig.job(job).progress().outcome())
                .contains(new Outcome(State.HOST_FAILED, new Exit(1, 0), "b has left the cluster"));
        assertThat(rig.state.jobs()).isEmpty();
    }

    @Test
    void aStepThatLostOneHostIsNotLaunchedOnAnother() {
        long job = rig.submit(spec(COMMAND, 0, hosts(2)));
        restart(Map.of("b", Set.of()), B);
        assertThat(rig.actions).noneMatch(Action.Launch.class::isInstance);
        assertThat(rig.job(job).state()).isEqualTo(State.HOST_FAILED);
    }

    @Test
    void aScriptIsStoppedWhenAnotherOfItsHostsLeaves() {
        long job = rig.submit(hosts(2));
        restart(Map.of("a", Set.of(rig.job(job).mainStep())), A);
        assertThat(rig.orders()).containsOnly("stop 1.batch a 15");
        rig.end(job);
        assertThat(rig.job(job).state()).isEqualTo(State.HOST_FAILED);
    }

    @Test
    void whatStillRunsOnAHostThatLeftMayFinishButStartsNoStepThere() {
        long job = rig.submit(on("b"));
        restart(Map.of("a", Set.of(), "b", Set.of(rig.job(job).mainStep())), A);
        assertThat(rig.orders()).isEmpty();
        assertThat(rig.send(new Input.StartStep(job, stepSpec(LOOSE, 0))))
                .isInstanceOf(Reply.Unplaceable.class);
        rig.end(job);
        assertThat(rig.job(job).state()).isEqualTo(State.COMPLETED);
    }

    @Test
    void aWaitingJobWhoseHostLeftStallsNobodyAndSaysSo() {
        long running = rig.submit(gpus(1), on("a"));
        long stranded = rig.submit(gpus(2), hosts(2));
        long next = rig.submit(gpus(1));
        restart(Map.of("a", Set.of(rig.job(running).mainStep())), A);
        rig.end(running);
        assertThat(rig.running()).containsExactly(next);
        assertThat(rig.why(stranded).answer().verdict()).isEqualTo(Verdict.NEVER);
    }
}
