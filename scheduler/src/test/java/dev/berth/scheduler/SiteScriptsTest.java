package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.COMMAND;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.hosts;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Rig.spec;
import static dev.berth.scheduler.Rig.stepSpec;
import static dev.berth.scheduler.Rig.with;
import static dev.berth.scheduler.job.StepSpec.Sharing.OVERLAP;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** A prolog or an epilog that fails, hangs or is cut short. */
class SiteScriptsTest {
    private final Rig rig =
            new Rig(
                    with(
                            Map.of("prolog", "/before", "epilog", "/after"),
                            host("a", 2, 0),
                            host("b", 2, 0)));

    @Test
    void aJobThatCannotBeRequeuedFailsWithItsProlog() {
        long job = rig.submit(spec(COMMAND, 0));
        rig.end(prolog(job), new Exit(2, 0));
        assertThat(rig.orders()).containsExactly("launch 1.epilog a");
        rig.end(epilog(job), Exit.SUCCESS);
        assertThat(rig.job(job).progress().outcome())
                .contains(new Outcome(State.FAILED, new Exit(1, 0), "the site's prolog failed"));
    }

    @Test
    void aPrologThatHangsIsStoppedAndDrainsItsHost() {
        long job = rig.submit();
        rig.pass(Duration.ofMinutes(10));
        assertThat(rig.orders()).containsExactly("stop 1.prolog a 15");
        rig.end(prolog(job), new Exit(0, Signals.TERMINATE));
        assertThat(outages()).containsExactly("the prolog of job 1 failed: it ran past 10 minutes");
    }

    @Test
    void aFailedEpilogDrainsItsHostAndLeavesTheJobsOutcome() {
        long job = rig.submit();
        rig.end(prolog(job), Exit.SUCCESS);
        rig.end(job);
        rig.send(
                new Input.StepEnded(
                        epilog(job),
                        "a",
                        new Report(
                                List.of(new Report.TaskFailure(0, new Exit(127, 0))),
                                Duration.ZERO,
                                0,
                                "/after is missing",
                                false,
                                false,
                                rig.now)));
        assertThat(outages()).containsExactly("the epilog of job 1 failed: /after is missing");
        assertThat(rig.job(job).state()).isEqualTo(State.COMPLETED);
    }

    @Test
    void aPrologThatIsStoppedWithItsJobHasNotFailed() {
        long job = rig.submit();
        rig.cancel(job, Signals.TERMINATE);
        rig.end(prolog(job), new Exit(0, Signals.TERMINATE));
        assertThat(rig.orders()).containsExactly("launch 1.epilog a");
        assertThat(outages()).isEmpty();
    }

    @Test
    void aPrologIsNeitherSignalledNorJoinedBySteps() {
        long job = rig.submit();
        rig.send(
                new Input.Signal(
                        new JobTarget.One(job), OptionalInt.empty(), 10, Input.Reach.EVERYTHING));
        assertThat(rig.orders()).isEmpty();
        assertThat(rig.send(new Input.StartStep(job, stepSpec(OVERLAP, 0))))
                .isEqualTo(new Reply.NotActive());
    }

    @Test
    void heldHardwareHasAnEpilogToo() {
        long job = rig.submit(spec(Program.holding("/"), 0));
        rig.end(prolog(job), Exit.SUCCESS);
        rig.send(new Input.Release(job, Exit.SUCCESS));
        assertThat(rig.orders()).containsExactly("launch 1.epilog a");
        assertThat(rig.job(job).state()).isEqualTo(State.COMPLETING);
    }

    @Test
    void noEpilogIsAwaitedFromAHostThatHasBeenGivenUp() {
        long both = rig.submit(spec(COMMAND, 0, hosts(2)));
        long alone = rig.submit(spec(COMMAND, 0, on("a")));
        rig.send(new Input.HostsSilent(Map.of("a", rig.now), true));
        assertThat(rig.job(alone).state()).isEqualTo(State.HOST_FAILED);
        rig.end(prolog(both), Exit.SUCCESS);
        assertThat(rig.orders()).containsExactly("launch 1.epilog b");
        assertThat(rig.state.isDrained("a")).isFalse();
    }

    private StepId prolog(long job) {
        return rig.job(job).step(StepId.PROLOG);
    }

    private StepId epilog(long job) {
        return rig.job(job).step(StepId.EPILOG);
    }

    private Stream<String> outages() {
        return rig.state.ledger().view().host("a").outages().stream().map(Outage::reason);
    }
}
