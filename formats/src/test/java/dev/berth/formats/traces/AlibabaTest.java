package dev.berth.formats.traces;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.condor.CardPredicates;
import dev.berth.formats.inventory.Source;
import dev.berth.placement.Placer;
import dev.berth.placement.cluster.PlacementPolicy;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;

import org.junit.jupiter.api.Test;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

class AlibabaTest {
    private static final String NODES =
            "\ufeffsn,cpu_milli,memory_mib,gpu,model\r\n"
                    + "n0,8000,4096,0,\r\n"
                    + "n1,16000,8192,1,K1\r\n"
                    + "n2,16000,8192,1,K2\r\n";
    private static final String PODS =
            "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,creation_time,deletion_time,scheduled_time\n";

    private static Source source(String text) {
        return Source.of("list.csv", text.getBytes(StandardCharsets.UTF_8));
    }

    @Test
    void sharesAreExactAndKeepToTheirModels() {
        ClusterView view = ClusterSources.read(List.of(source(NODES)));
        Workload pods =
                AlibabaPods.read(
                        source(
                                PODS
                                        + "a,1001,0,1,333,K2|K9,,,\n"
                                        + "b,1000,1,1,667,K2,,,\n"
                                        + "c,1000,1,1,1,K2,,,\n"
                                        + "d,0,1,1,1000,K2|K1,,,\n"));
        List<String> places = new ArrayList<>();
        for (Arrival pod : pods.arrivals()) {
            Optional<Placement> placed =
                    new Placer(CardPredicates.INSTANCE).brief(view, pod.request()).placement();
            places.add(
                    placed.map(found -> found.hosts().getFirst())
                            .map(part -> part.host() + ":" + part.resources().cpus())
                            .orElse("none"));
            view = placed.isPresent() ? view.take(placed.get()) : view;
        }
        assertThat(places).containsExactly("n2:0-1", "n2:2", "none", "n1:0");
        assertThat(pods.notes())
                .containsExactly("CPUs are rounded up to whole ones, for 2 of 4 pods.");
    }

    @Test
    void aPodRunsFromItsStartToItsDeletion() {
        Workload pods =
                AlibabaPods.read(source(PODS + "a,1000,1,0,0,,10,75,15\nb,1000,1,0,0,,10,30,\n"));
        assertThat(pods.arrivals())
                .extracting(pod -> pod.ran().orElseThrow().toSeconds())
                .containsExactly(60L, 20L);
        assertThat(pods.arrivals().getFirst().submitted()).contains(Instant.ofEpochSecond(10));
    }

    @Test
    void faultsNameTheirLine() {
        assertThatThrownBy(() -> AlibabaPods.read(source(PODS + "a,lots,1,0,0,,,,\n")))
                .hasMessageStartingWith("list.csv:2: cpu_milli: ");
        assertThatThrownBy(() -> AlibabaPods.read(source(PODS + "a,1,1,2,500,,,,\n")))
                .hasMessageContaining(":2: a share comes from one card");
        assertThatThrownBy(() -> ClusterSources.read(List.of(source(NODES + "n3,8000"))))
                .hasMessageContaining("list.csv:5: this line has 2 cells");
    }

    @Test
    void thePolicyIsASetting() {
        ClusterView view =
                ClusterSources.read(
                        List.of(source(NODES), source("settings: {placement: best-fit}")));
        assertThat(view.cluster().settings().placement()).isEqualTo(PlacementPolicy.BEST_FIT);
        assertThatThrownBy(
                        () ->
                                ClusterSources.read(
                                        List.of(
                                                source(NODES),
                                                source("settings: {placement: bestfit}"))))
                .hasMessageContaining("did you mean best-fit?");
    }
}
