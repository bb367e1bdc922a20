package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Report;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

final class HealthTest {
    private final Host twoCards = host("a", 4, 2);
    private final Rig rig = new Rig(twoCards);

    private Set<String> devices(long job) {
        return rig.job(job).placement().orElseThrow().hosts().getFirst().resources().devices();
    }

    private void failLaunch(long job) {
        rig.send(
                new Input.StepEnded(
                        rig.job(job).mainStep(),
                        "a",
                        Report.failedLaunch("the disk is full", rig.now)));
    }

    @Test
    void aSickCardIsFencedAloneAndItsReturnStartsWhatWaited() {
        rig.send(new Input.HostReported(twoCards, List.of(new Outage("gpu0", "fell off the bus"))));
        long first = rig.submit(gpus(1));
        long second = rig.submit(gpus(1));
        assertThat(devices(first)).containsExactly("gpu1");
        assertThat(rig.running()).containsExactly(first);

        rig.send(new Input.HostReported(twoCards, List.of()));
        assertThat(devices(second)).containsExactly("gpu0");
        rig.send(new Input.HostReported(twoCards, List.of()));
        assertThat(rig.events).isEmpty();
    }

    @Test
    void aDrainOutlastsAHealthyReportAndLeavesRunningJobs() {
        long running = rig.submit(gpus(2));
        long waiting = rig.submit(gpus(2));
        rig.send(new Input.Drain(List.of("a"), new Outage("gpu1", "noisy")));
        rig.send(new Input.HostReported(host("a", 4, 3), List.of(new Outage("gpu2", "hot"))));
        assertThat(rig.running()).containsExactly(running);

        rig.end(running);
        assertThat(rig.running()).isEmpty();
        rig.send(new Input.Resume(List.of("a"), "gpu1"));
        assertThat(devices(waiting)).containsExactly("gpu0", "gpu1");
    }

    @Test
    void launchesThatKeepFailingFenceTheHostForAWhile() {
        List<Long> jobs = LongStream.range(0, 6).map(_ -> rig.submit(gpus(2))).boxed().toList();
        jobs.subList(0, HealthManager.FAILED_LAUNCHES_TO_FENCE).forEach(this::failLaunch);
        assertThat(rig.running()).isEmpty();
        assertThat(rig.state.ledger().view().host("a").outages())
                .singleElement()
                .satisfies(outage -> assertThat(outage.reason()).contains("the disk is full"));
        assertThat(rig.state.nextDeadline()).contains(rig.now.plus(HealthManager.RETRY_AFTER));

        rig.pass(HealthManager.RETRY_AFTER);
        assertThat(rig.running()).containsExactly(jobs.get(3));
        failLaunch(jobs.get(3));
        assertThat(rig.running()).isEmpty();
    }

    @Test
    void failuresOfTheJobsOwnFenceNothing() {
        for (int round = 0; round < 2 * HealthManager.FAILED_LAUNCHES_TO_FENCE; round++) {
            failLaunch(rig.submit(gpus(1)));
            rig.end(rig.job(rig.submit(gpus(1))).mainStep(), new Exit(1, 0));
        }
        assertThat(rig.state.ledger().view().host("a").outages()).isEmpty();
    }

    @Test
    void onlyAnAdministratorsDrainOfAWholeHostCountsAsDrainedAndItNeverLifts() {
        rig.send(new Input.Drain(List.of("a"), new Outage("gpu1", "noisy")));
        Stream.generate(rig::submit).limit(3).toList().forEach(this::failLaunch);
        assertThat(rig.state.isDrained("a")).isFalse();
        rig.send(new Input.Drain(List.of("a"), Outage.ofHost("new disk")));
        rig.pass(HealthManager.RETRY_AFTER);
        assertThat(rig.state.isDrained("a")).isTrue();
    }

    @Test
    void aDrainedCardThatGoesIsStillDrainedWhenItReturns() {
        Outage noisy = new Outage("gpu1", "noisy");
        rig.send(new Input.Drain(List.of("a"), noisy));
        rig.send(new Input.HostReported(host("a", 4, 1), List.of()));
        assertThat(rig.state.ledger().view().host("a").outages()).isEmpty();
        rig.send(new Input.HostReported(twoCards, List.of()));
        assertThat(rig.state.ledger().view().host("a").outages()).containsExactly(noisy);
    }

    @Test
    void aReportOfAnUnknownHostIsNotTaken() {
        assertThat(rig.send(new Input.HostReported(host("b", 4, 2), List.of())))
                .isEqualTo(new Reply.NotActive());
    }
}
