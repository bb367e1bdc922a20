package dev.berth.cli.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.status.FakeSite;
import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.JobEdit;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;

/** What {@code BesideSlurmIT} does not cover: hosts and jobs that its Slurm lacks. */
class ScontrolCommandTest {
    private final FakeSite site = FakeSite.busy();

    private String scontrol(String line) {
        return site.run(new ScontrolCommand(site, FakeSite.CLOCK), line);
    }

    @Test
    void hostListsNeedNoInstance() {
        ScontrolCommand alone =
                new ScontrolCommand(
                        _ -> {
                            throw new CommandFailure("no instance is up");
                        });
        site.environment.put("SLURM_JOB_NODELIST", "n[09-10],a");
        assertThat(site.run(alone, "show hostnames")).isEqualTo("n09\nn10\na\n");
        assertThat(site.run(alone, "show hostlistsorted")).isEqualTo("a,n[09-10]\n");
        assertThatThrownBy(() -> site.run(alone, "ping")).hasMessage("no instance is up");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-d show node", "show nodes -od", "show node --json"})
    void nodesReadBackThroughTheImporter(String line) {
        site.view =
                site.view.with(
                        site.view
                                .host("n2")
                                .withOutages(List.of(new Outage("gpu3", "ECC errors"))));
        ClusterView read =
                ClusterSources.read(
                        List.of(
                                Source.of(
                                        "nodes.txt",
                                        scontrol(line).getBytes(StandardCharsets.UTF_8))));
        assertThat(read.hosts()).hasSameSizeAs(site.view.hosts());
        for (HostView host : site.view.hosts()) {
            HostView copy = read.host(host.name());
            assertThat(copy.host().hardware().cores()).isEqualTo(host.host().hardware().cores());
            assertThat(copy.host().features()).isEqualTo(host.host().features());
            assertThat(copy.isInService()).isEqualTo(host.isInService());
            assertThat(copy.free().devices()).isEqualTo(host.free().devices());
            assertThat(copy.free().cpus().size()).isEqualTo(host.free().cpus().size());
            assertThat(copy.free().memoryMib()).isEqualTo(host.free().memoryMib());
        }
    }

    @Test
    void detailsNumberCpusAsSlurmDoes() {
        assertThat(scontrol("-d show job 4"))
                .contains(
                        "\n"
                                + "   JOB_GRES=gpu:a100:2\n"
                                + "     Nodes=n1 CPU_IDs=0-3 Mem=16384 GRES=gpu:a100:2(IDX:0-1)\n");
    }

    @Test
    void aJobAsJson() {
        assertThat(scontrol("show job 5 --json").replaceAll("\\s", ""))
                .contains("\"job_id\":5,", "\"job_state\":[\"RUNNING\"]", "\"nodes\":\"n[2-3]\"")
                .contains("\"time_limit\":{\"set\":true,\"infinite\":false,\"number\":30}");
    }

    @Test
    void aNameCannotForgeARecord() {
        site.submit(FakeSite.ANA, "a\nJobId=1", "", 0);
        assertThat(scontrol("-o show job 8").lines())
                .singleElement()
                .asString()
                .startsWith("JobId=8 JobName=a\\nJobId=1 ");
    }

    @Test
    void anUpdateChangesOnlyTheFlagsThatItNames() {
        JobUpdate update =
                new JobUpdate(
                        Assignment.parse(
                                List.of(
                                        "job",
                                        "6",
                                        "minmemorynode=2G",
                                        "Features=",
                                        "NumNodes=2",
                                        "TimeLimit-=1:30")),
                        FakeSite.NOW,
                        site.timeZone());
        JobEdit edit =
                update.edit(RequestFlags.parse("-N3 --gpus-per-node=4 --mem-per-cpu=1G -C nvlink"));
        assertThat(RequestFlags.print(edit.request().orElseThrow()))
                .isEqualTo("--gpus-per-node=4 --nodes=2 --mem=2G");
        assertThat(edit.extraTime()).isEqualTo(Duration.ofSeconds(-90));
        assertThat(edit.timeLimit()).isEmpty();
    }

    @Test
    void aReasonAloneDrainsNothing() {
        scontrol("update nodename=n1 reason=odd");
        assertThat(site.errors()).startsWith("slurm_update error: Invalid node state specified\n");
        assertThat(site.status).isEqualTo(1);
    }
}
