package dev.berth.cli.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.cli.status.FakeSite;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Resources;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;
import java.util.Set;

class SinfoCommandTest {
    private final FakeSite site = FakeSite.busy();

    private String sinfo(String line) {
        return site.run(new SinfoCommand(site, FakeSite.CLOCK), line);
    }

    @Test
    void theStandardReports() {
        assertThat(sinfo("") + sinfo("-s") + sinfo("-R") + sinfo("-Nl -n n3"))
                .isEqualTo(
                        """
                        PARTITION          AVAIL  TIMELIMIT  NODES  STATE NODELIST
                        gpu*                  up 2-00:00:00      1   drng n3
                        gpu*                  up 2-00:00:00      2    mix n[1-2]
                        gpu*                  up 2-00:00:00      1   idle c1
                        averylongpartition    up   infinite      1   idle c1
                        PARTITION          AVAIL  TIMELIMIT   NODES(A/I/O/T) NODELIST
                        gpu*                  up 2-00:00:00          3/1/0/4 c1,n[1-3]
                        averylongpartition    up   infinite          0/1/0/1 c1
                        REASON               USER      TIMESTAMP           NODELIST
                        bad fan              Unknown   Unknown             n3
                        Mon Mar 02 11:00:00 2026
                        NODELIST   NODES          PARTITION       STATE CPUS    S:C:T MEMORY TMP_DISK WEIGHT AVAIL_FE REASON             \s
                        n3             1               gpu*    draining 16      2:4:2  64000        0      1   nvlink bad fan            \s
                        """);
    }

    @Test
    void hostsFoldByTheFieldsShown() {
        assertThat(sinfo("-ho '%P %c %m %D %N %z'"))
                .isEqualTo(
                        """
                        gpu* 4+ 32000+ 4 c1,n[1-3] 1+:4:1+
                        averylongpartition 4 32000 1 c1 1:4:1
                        """);
        assertThat(sinfo("-ehp gpu -o '%c %N' -S -c")).isEqualTo("16 n[1-3]\n4 c1\n");
        assertThat(sinfo("'-aho %F/%C'")).isEqualTo(" 3/1/0/4/8/30/14/52\n");
        assertThat(sinfo("-Nh -o %N")).isEqualTo("c1\nc1\nn1\nn2\nn3\n");
    }

    @Test
    void aPartitionWithNoHostSelectedKeepsALine() {
        assertThat(sinfo("-h -t alloc -o '%R %D %t %N'"))
                .isEqualTo("gpu 1 drng n3\ngpu 2 mix n[1-2]\naverylongpartition 0 n/a \n");
        assertThat(sinfo("-h -t down -o %N")).isEmpty();
        assertThat(sinfo("-p nope"))
                .isEqualTo("PARTITION AVAIL  TIMELIMIT  NODES  STATE NODELIST\n");
        assertThatThrownBy(() -> sinfo("-t nope"))
                .hasMessageStartingWith("Bad state string: \"nope\"\n");
    }

    @Test
    void devicesAndTheirUse() {
        assertThat(sinfo("-hNO nodehost:3,gres:18,gresused: -p gpu -n c1,n1"))
                .isEqualTo(
                        "c1 (null)            gpu:0\nn1 gpu:a100:4(S:0)   gpu:a100:2(IDX:0-1)\n");
        Device card = Device.builder("gpu0", Device.GPU).model("Tesla T4").shards(8).build();
        HostView shared =
                HostView.empty(
                                Host.of(
                                        "c1",
                                        Hardware.builder().cores(1, 4, 1).device(card).build()))
                        .minus(
                                new Resources(
                                        IdSet.of(0), Map.of(), 0, Set.of(), Map.of("gpu0", 3L)));
        site.view = ClusterView.empty(site.view.cluster().withHosts(List.of(shared.host())));
        site.view = site.view.with(shared);
        assertThat(sinfo("-hO 'gres: ,gresused:' -n c1"))
                .isEqualTo(
                        """
                        gpu:tesla_t4:1,shard:tesla_t4:8 gpu:tesla_t4:0(IDX:N/A),shard:tesla_t4:3(IDX:0)
                        """);
        assertThat(card.matchesType("tesla_t4")).isTrue();
    }
}
