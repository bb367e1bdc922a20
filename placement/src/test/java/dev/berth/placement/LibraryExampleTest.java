package dev.berth.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The example in the manual is this code. */
class LibraryExampleTest {
    @Test
    void theExampleDoesWhatItSays() {
        // example
        Hardware.Builder hardware = Hardware.builder().cores(2, 12, 2).memoryMib(256 * 1024);
        for (int i = 0; i < 4; i++) {
            hardware.device(Device.builder("gpu" + i, Device.GPU).model("A100").build());
        }
        hardware.link("gpu2", "gpu3", Link.NV4);
        ClusterView view = ClusterView.empty(Cluster.of(List.of(Host.of("a", hardware.build()))));

        Placer placer = new Placer();
        Request pair =
                Request.of(
                        Devices.gpus(Devices.Scope.JOB, 2), new Option(Option.Kind.BEST_GPU_LINK));
        Placement placement = placer.brief(view, pair).placement().orElseThrow();
        assertThat(placement.hosts().getFirst().resources().devices())
                .containsExactly("gpu2", "gpu3");

        Answer second = placer.explain(view.take(placement), pair);
        assertThat(second.verdict()).isEqualTo(Verdict.LATER);
        Suggestion nearest = second.explanation().orElseThrow().suggestions().getFirst();
        assertThat(nearest.request()).isEqualTo(Request.of(Devices.gpus(Devices.Scope.JOB, 2)));
        // example
    }

    @Test
    void theManualShowsIt() throws IOException {
        String source =
                Files.readString(
                        Path.of(
                                "../placement/src/test/java/dev/berth/placement/LibraryExampleTest.java"));
        assertThat(Files.readString(Path.of("../docs/library.md")))
                .containsIgnoringWhitespaces(source.split("// example", -1)[1]);
    }
}
