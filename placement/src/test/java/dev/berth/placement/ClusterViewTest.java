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
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Set;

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

    @Test
    void aChangedHostKeepsWhatIsTakenAndOutOfService() {
        ClusterView before = view(2);
        List<Outage> outages = List.of(new Outage("gpu3", "hot"));
        before =
                before.with(before.host("h0").take(devices("gpu0")).withOutages(outages))
                        .with(before.host("h1").withOutages(outages));
        Host changed = before.host("h0").host().keepingForSystem(IdSet.of(0), 0);
        ClusterView after = before.on(Cluster.of(List.of(before.host("h1").host(), changed)));
        assertThat(after.host("h0"))
                .isEqualTo(HostView.empty(changed).take(devices("gpu0")).withOutages(outages));
        assertThat(after.host(0)).isEqualTo(before.host("h1"));
        assertThat(verdict(after, gpus(4))).isEqualTo(Verdict.LATER);
        assertThat(
                        verdict(
                                after,
                                cpus(15),
                                new Names(Names.Selector.REQUIRED_HOSTS, List.of("h0"))))
                .isEqualTo(Verdict.NEVER);
    }

    @Test
    void newPartitionsTellLikeHostsApart() {
        ClusterView before = view(2);
        ClusterView after =
                before.on(
                        new Cluster(
                                before.cluster().hosts(),
                                List.of(Partition.of("back", Set.of("h1"), true)),
                                List.of(),
                                Settings.NONE));
        Placement placement = place(after);
        assertThat(placement.hostNames()).containsExactly("h1");
        assertThat(placement.on("h1")).contains(placement.hosts().getFirst());
        assertThat(placement.on("h0")).isEmpty();
    }

    @Test
    void onlyItsOwnHostsCanBeNamedOrReplaced() {
        ClusterView view = view(1);
        Host host = view.host(0).host();
        assertThatIllegalArgumentException().isThrownBy(() -> view.host("h1"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> view.with(HostView.empty(host.withWeight(2))));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> view.with(HostView.of(host, devices("gpu0"))));
    }

    @Test
    void aPlacementCanBeSubtractedWhereItCannotBeTaken() {
        Placement job = place(view(1), gpus(4));
        ClusterView busy = view(1).take(place(view(1), gpus(1)));
        assertThatIllegalArgumentException().isThrownBy(() -> busy.take(job));
        assertThat(busy.minus(job).host(0).free().devices()).isEmpty();
    }

    @Test
    void whatWasLearntOutlivesChangesAndCanBePassedOn() {
        ClusterView learnt = view(1).learn(Request.of(gpus(2)));
        assertThat(
                        List.of(
                                learnt.emptied(),
                                learnt.on(view(2).cluster()),
                                view(1).asLearntBy(learnt),
                                learnt.asLearntBy(learnt)))
                .extracting(ClusterView::recentShapes)
                .containsOnly(learnt.recentShapes());
    }

    @Test
    void aStepGetsNoDefaultsAndOnlyTheMemoryAndDiskOfItsJob() {
        Placement job =
                place(
                        Handmade.VIEW,
                        cpus(4),
                        new Count(Quantity.MEMORY_PER_HOST, 100),
                        new Count(Quantity.DISK_PER_HOST, 10));
        Settings settings =
                Settings.NONE.withDefaults(Defaults.NONE.withAdded(Request.of(cpus(4))));
        ClusterView inside =
                Handmade.VIEW.on(Handmade.VIEW.cluster().withSettings(settings)).within(job);
        assertThat(
                        place(inside, new Names(Names.Selector.PARTITIONS, List.of("any")))
                                .hosts()
                                .getFirst()
                                .tasks()
                                .getFirst()
                                .cpus()
                                .size())
                .isEqualTo(1);
        assertThat(verdict(inside, new Count(Quantity.MEMORY_PER_HOST, 101)))
                .isEqualTo(Verdict.NEVER);
        assertThat(verdict(inside, new Count(Quantity.DISK_PER_HOST, 11))).isEqualTo(Verdict.NEVER);
        assertThat(verdict(inside.within(place(inside)), new Count(Quantity.DISK_PER_HOST, 11)))
                .isEqualTo(Verdict.NOW);
    }
}
