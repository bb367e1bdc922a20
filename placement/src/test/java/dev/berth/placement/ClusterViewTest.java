package dev.berth.placement;

import static dev.berth.placement.Samples.cpus;
import static dev.berth.placement.Samples.devices;
import static dev.berth.placement.Samples.gpus;
import static dev.berth.placement.Samples.place;
import static dev.berth.placement.Samples.verdict;
import static dev.berth.placement.Samples.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;

import org.junit.jupiter.api.Test;

import java.util.List;

class ClusterViewTest {
    @Test
    void hostsThatDifferOnlyInIdentityAreOneClass() {
        ClusterView empty = view(50);
        Placement job = place(empty, gpus(1));
        assertThat(empty.index().classes()).hasSize(1);
        assertThat(empty.take(job).index().classes()).hasSize(2);
        assertThat(empty.take(job).release(job).index().classes()).hasSize(1);
    }

    @Test
    void aChangeLeavesTheOldViewAsItWas() {
        ClusterView before = view(1);
        ClusterView after = before.take(place(before, gpus(4)));
        assertThat(List.of(verdict(before, gpus(1)), verdict(after, gpus(1))))
                .containsExactly(Verdict.NOW, Verdict.LATER);
    }

    @Test
    void onlyMinusToleratesWhatIsAlreadyTaken() {
        HostView host = view(1).host("h0").take(devices("gpu0"));
        assertThatIllegalArgumentException().isThrownBy(() -> host.take(devices("gpu0")));
        assertThat(host.minus(devices("gpu0", "gpu1")).free().devices())
                .containsExactly("gpu2", "gpu3");
    }

    @Test
    void aStepSeesOnlyItsJob() {
        ClusterView cluster = view(2);
        Placement job = place(cluster, gpus(2), cpus(4));
        ClusterView inside = cluster.take(job).within(job);
        assertThat(
                        place(inside, gpus(2), cpus(4), new Count(Quantity.MEMORY_PER_HOST, 100))
                                .hosts()
                                .getFirst()
                                .resources())
                .isEqualTo(job.hosts().getFirst().resources());
        assertThat(verdict(inside, gpus(3))).isEqualTo(Verdict.NEVER);
    }

    @Test
    void aChangedClusterKeepsWhatIsTaken() {
        ClusterView small = view(1);
        ClusterView grown = small.take(place(small, gpus(4))).on(view(2).cluster());
        assertThat(place(grown, gpus(1)).hostNames()).containsExactly("h1");
    }
}
