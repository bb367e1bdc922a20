package dev.berth.formats.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.formats.answer.AnswerJson;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.cluster.ClusterFileWriter;
import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.inventory.Sketches;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.Allocator.Assessment;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;

class FabricAnswersTest {
    private static ClusterView read(String text) {
        return ClusterSources.read(List.of(Sketches.source(text)));
    }

    private static Assessment assess(ClusterView view, String flags) {
        Request request = RequestFlags.parse(flags);
        return new Assessment(view, request, new Placer().explain(view, request), List.of());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "--gres=gpu:T4:1,nic:ConnectX-6:1; NOW",
                "--gres=gpu:RTX6000:1,nic:ConnectX-6:1; NEVER",
                "--gres=gpu:RTX6000:1,nic:Basic:125; NOW",
                "--gres=nic:NIC_Basic:126 --site=pine; LATER",
                "--gres=gpu:T4:2; LATER",
                "--gres=gpu:A30:1; LATER",
                "--gres=gpu:T4:1 --site=elm; NEVER",
                "-c13; LATER"
            })
    void verdictsFollowEachHost(String flags, Verdict verdict) {
        ClusterView view = read(Sketches.sample("fabric-hosts.json"));
        assertThat(assess(view, flags).answer().verdict()).isEqualTo(verdict);
    }

    @Test
    void theFablibCallSurvivesAnExport() {
        ClusterView view = read(Sketches.sample("fabric-hosts.json"));
        for (ClusterView each : List.of(view, read(ClusterFileWriter.write(view)))) {
            Assessment assessment =
                    assess(each, "-c8 --mem=15.5G --tmp=100G --gres=gpu:1,nic:ConnectX-6:1");
            assertThat(new AnswerText(assessment).full())
                    .contains(
                            "Nothing is reserved on FABRIC",
                            "node1 = slice.add_node(name=\"node1\", site=\"PINE\",",
                            "host=\"pine-w2.fabric-testbed.net\", cores=8, ram=16, disk=100);",
                            "node1.add_component(model=\"GPU_TeslaT4\", name=\"gpu1\");",
                            "node1.add_component(model=\"NIC_ConnectX_6\", name=\"nic0\")");
            assertThat(AnswerJson.write(assessment)).contains("Nothing is reserved", "add_node");
        }
    }

    @Test
    void anyNicIsASharedOne() {
        ClusterView view = read(Sketches.sample("fabric-hosts.json"));
        assertThat(new AnswerText(assess(view, "--gres=gpu:T4:1,nic:1")).explanation())
                .contains("NIC_Basic")
                .doesNotContain("ConnectX");
    }

    @Test
    void otherHostsGetNoCall() {
        assertThat(AnswerJson.write(assess(read("hosts: [{name: a, cores_per_socket: 2}]"), "-c1")))
                .contains("\"now\"")
                .doesNotContain("FABRIC");
    }
}
