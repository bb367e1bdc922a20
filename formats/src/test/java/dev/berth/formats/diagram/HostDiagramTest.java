package dev.berth.formats.diagram;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.berth.formats.host.HostUse;
import dev.berth.formats.slurm.report.LeasedHosts;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.User;

import org.junit.jupiter.api.Test;

import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;

final class HostDiagramTest {
    private static Hardware.Builder withGpus(int count) {
        Hardware.Builder hardware = Hardware.builder().cores(2, 4, 2).memoryMib(65_536);
        for (int at = 0; at < count; at++) {
            hardware.device(
                    Device.builder("gpu" + at, "gpu")
                            .model("H100")
                            .memoryMib(81_920)
                            .shards(4)
                            .build());
        }
        return hardware;
    }

    private static HostView view(Hardware.Builder hardware) {
        return HostView.empty(Host.of("n1", hardware.build()));
    }

    private static String query(String svg, String path) throws Exception {
        return XPathFactory.newInstance()
                .newXPath()
                .evaluate(
                        path,
                        DocumentBuilderFactory.newInstance()
                                .newDocumentBuilder()
                                .parse(new ByteArrayInputStream(svg.getBytes(US_ASCII))));
    }

    @Test
    void eightCardsThatAreAllJoinedAreOneFabricAndAPairIsAnArc() throws Exception {
        Hardware.Builder all = withGpus(8);
        for (int one = 0; one < 8; one++) {
            for (int other = 0; other < one; other++) {
                all.link("gpu" + one, "gpu" + other, Link.NV18);
            }
        }
        String arcs = "count(//path[@class='d-link'][contains(@d,'C')])";
        String fabric = HostDiagram.of(view(all)).svg();
        assertThat(query(fabric, arcs)).isEqualTo("0");
        assertThat(query(fabric, "/svg/desc")).contains("NVSwitch fabric, NV18 joins gpu0, gpu1");

        String pair =
                HostDiagram.of(
                                view(
                                        withGpus(4)
                                                .link("gpu0", "gpu1", Link.NV4)
                                                .link("gpu2", "gpu3", Link.PIX)))
                        .svg();
        assertThat(query(pair, arcs)).isEqualTo("1");
        assertThat(query(pair, "count(//rect[@class='d-fork'])")).isEqualTo("1");
    }

    @Test
    void aShareIsABarOfItsLengthWithItsUseUnderIt() throws Exception {
        Resources half = new Resources(IdSet.EMPTY, Map.of(), 0, Set.of(), Map.of("gpu0", 2L));
        HostView view = view(withGpus(1)).take(half);
        Job job =
                Job.submitted(
                        1,
                        new User(7, 7, "root"),
                        JobSpec.asking(new Request(List.of()), Optional.empty(), Map.of()),
                        Instant.EPOCH);
        String svg =
                HostDiagram.of(
                                new HostUse(
                                        view,
                                        view.free(),
                                        List.of(new HostUse.Holding(job, half)),
                                        new LeasedHosts(List.of())),
                                List.of(new Reading("gpu0", 1, 40_960, 10_240, OptionalInt.of(35))))
                        .svg();
        String card = "//g[starts-with(title,'gpu0')]";
        assertThat(query(svg, card + "/title"))
                .contains("job 1", "(root): 50%", "uses 10G of 40G, load 35%");
        String eighths =
                "round(8 * "
                        + card
                        + "/rect[@class='%s']/@width div "
                        + card
                        + "/rect[@class='d-free']/@width)";
        assertThat(query(svg, eighths.formatted("d-job1"))).isEqualTo("4");
        assertThat(query(svg, eighths.formatted("d-ink"))).isEqualTo("1");
    }

    @Test
    void aFencedCardIsHatchedAndItsCauseStaysText() throws Exception {
        String cause = "<script>&\"é]]>";
        String svg =
                HostDiagram.of(
                                view(withGpus(2))
                                        .withOutages(
                                                List.of(
                                                        new Outage(
                                                                "gpu1",
                                                                cause + (char) 0 + (char) 0xD800))))
                        .svg();
        assertThat(query(svg, "//g[path/@class='d-hatch']/title[starts-with(.,'gpu')]"))
                .startsWith("gpu1")
                .contains("fenced: " + cause);
        assertThat(query(svg, "count(//script)")).isEqualTo("0");
    }

    @Test
    void everyCoreIsDrawnAndWhatIsUnsaidIsSaidToBe() throws Exception {
        String large = HostDiagram.of(view(Hardware.builder().cores(2, 64, 2))).svg();
        assertThat(query(large, "count(//g[starts-with(title,'CPU ')])")).isEqualTo("128");
        assertThat(query(large, "/svg/desc")).contains("256 CPUs, no GPU");
        assertThat(query(HostDiagram.of(view(Hardware.builder())).svg(), "/svg/desc"))
                .contains("cores not described");
    }

    @Test
    void aStackSaysWhatItLeavesOut() throws Exception {
        String svg =
                HostDiagram.stacked(Collections.nCopies(20, HostDiagram.of(view(withGpus(1)))), 20);
        assertThat(query(svg, "count(/svg/g)")).isEqualTo("16");
        assertThat(query(svg, "/svg/text")).isEqualTo("These are the first 16 of 20 hosts.");
    }
}
