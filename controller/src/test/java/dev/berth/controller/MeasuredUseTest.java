package dev.berth.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.HostWire;
import dev.berth.protocol.JobQuery;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.CardSampleMessage;
import dev.berth.protocol.wire.HostReportMessage;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.StepId;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

import java.time.Instant;
import java.util.Map;

/** Samples of load, added up for each job and kept with its history. */
final class MeasuredUseTest extends ControllerRig {
    MeasuredUseTest() {
        super(
                described(
                        "hosts: [{name: a, sockets: 1, cores_per_socket: 8, memory: 64G, devices:"
                                + " [{kind: gpu, model: T4, memory: 16G, shards: 4, count: 2}]}]"));
    }

    /**
     * Every card has this load, and a process of each job that holds it but is not {@code absent}.
     */
    private void sampleAfter(int seconds, int load, long absent) {
        now = now.plusSeconds(seconds);
        HostView host = cluster.host("a");
        HostReportMessage.Builder report =
                HostReportMessage.newBuilder().setHost(HostWire.encode(host)).setStrayLimitMib(512);
        for (Device gpu : host.host().hardware().devices()) {
            CardSampleMessage.Builder card =
                    report.addCardsBuilder().setDevice(gpu.name()).setLoadPercent(load);
            for (Job job : client.jobs(JobQuery.ACTIVE).jobs()) {
                if (job.id() != absent
                        && job.placement()
                                .orElseThrow()
                                .hosts()
                                .getFirst()
                                .resources()
                                .deviceNames()
                                .contains(gpu.name())) {
                    card.addProcessesBuilder().setJob(job.id()).setUsedMib(1);
                }
            }
        }
        tell(AgentMessage.newBuilder().setReport(report));
        settle();
    }

    private void sampleAfter(int seconds, int load) {
        sampleAfter(seconds, load, 0);
    }

    private Map<Long, Double> used() {
        return client.policy().usedGpuSeconds(Instant.EPOCH);
    }

    @BeforeEach
    void firstSample() throws InterruptedException {
        connectAgent();
        nextOrder();
        sampleAfter(0, 0);
    }

    @Test
    void loadIsAddedUpFromTheStartAcrossARestartAndKeptAtTheEnd() throws Exception {
        now = now.plusSeconds(6);
        StepId step = submit(job("two", "--gpus=2", Map.of()));
        StepId plain = submit(job("none", "-c1", Map.of()));
        sampleAfter(4, 50);
        assertThat(used()).containsOnly(entry(step.job(), 4.0));
        assertThat(count("gpu_use")).isZero();

        restart();
        connectAgent(step, plain);
        sampleAfter(100, 100);
        sampleAfter(10, 100);
        reportEnd(step, 0);
        reportEnd(plain, 0);
        restart();
        assertThat(used()).containsOnly(entry(step.job(), 24.0));
        assertThat(client.policy().usedGpuSeconds(now.plusMillis(1))).isEmpty();
    }

    @Test
    void aShareCountsItsPartAndNothingWhileItHasNoProcess() {
        long whole = submit(job("whole", "--gpus=1", Map.of())).job();
        long busy = submit(job("busy", "--gres=shard:1", Map.of())).job();
        long idle = submit(job("idle", "--gres=shard:2", Map.of())).job();
        sampleAfter(8, 100, idle);
        assertThat(used()).containsOnly(entry(whole, 8.0), entry(busy, 2.0), entry(idle, 0.0));
    }

    @Test
    void totalsAreStoredNowAndThenAndForgottenWithARequeuedRun() {
        StepId step = submit(job("one", "--gpus=1", Map.of()));
        sampleAfter((int) UseMeter.SAVE_INTERVAL.toSeconds(), 100);
        assertThat(count("gpu_use")).isOne();

        client.requeue(new JobTarget.One(step.job()), true);
        reportEnd(step, 1);
        client.free(step.job());
        assertThat(used()).isEmpty();
    }
}
