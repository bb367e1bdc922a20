package dev.berth.placement.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Request;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

class ClusterTest {
    private static final Host HOST = Host.of("a", Hardware.builder().build());

    private static void refused(String words, ThrowingCallable making) {
        assertThatIllegalArgumentException().isThrownBy(making).withMessageContaining(words);
    }

    private static Cluster partitioned(Partition... partitions) {
        return new Cluster(List.of(HOST), List.of(partitions), List.of(), Settings.NONE);
    }

    private static Cluster switched(NetworkSwitch... switches) {
        return new Cluster(List.of(HOST), List.of(), List.of(switches), Settings.NONE);
    }

    @Test
    void namesAreGivenDistinctAndKnown() {
        Partition batch = Partition.of("batch", Set.of(), true);
        NetworkSwitch leaf = new NetworkSwitch("leaf", List.of("a"), List.of());
        refused("a host needs a name", () -> HOST.withName(" "));
        refused("a partition needs a name", () -> Partition.of("", Set.of(), false));
        refused("a switch needs a name", () -> new NetworkSwitch("", List.of(), List.of()));
        refused("two hosts are named a", () -> Cluster.of(List.of(HOST, HOST)));
        refused("two partitions are named batch", () -> partitioned(batch, batch));
        refused("two switches are named leaf", () -> switched(leaf, leaf));
        refused(
                "only one partition",
                () -> partitioned(batch, Partition.of("debug", Set.of(), true)));
        refused(
                "switch top lists lief",
                () -> switched(leaf, new NetworkSwitch("top", List.of(), List.of("lief"))));
    }

    @Test
    void aClusterHasUpToAHundredThousandHosts() {
        // Getting as far as the names shows that the number passed, without making so many.
        refused("two hosts", () -> Cluster.of(Collections.nCopies(100_000, HOST)));
        refused("at most 100000 hosts", () -> Cluster.of(Collections.nCopies(100_001, HOST)));
    }

    @Test
    void numbersAreInRange() {
        assertThat(HOST.withWeight(0).weight()).isZero();
        assertThat(new Partition.Limits(2, 2, 0, false).maxHosts()).isEqualTo(2);
        assertThat(new Settings(Defaults.NONE, 0, Hardware.MAX_MIB).memoryPerIdleGpuMib())
                .isEqualTo(Hardware.MAX_MIB);
        refused("negative", () -> HOST.withWeight(-1));
        refused("negative", () -> HOST.keepingForSystem(IdSet.EMPTY, -1));
        refused("limits", () -> new Partition.Limits(0, 1, 0, false));
        refused("limits", () -> new Partition.Limits(2, 1, 0, false));
        refused("limits", () -> new Partition.Limits(1, 1, -1, false));
        refused("idle GPU", () -> new Settings(Defaults.NONE, -1, 0));
        refused("idle GPU", () -> new Settings(Defaults.NONE, 0, -1));
        refused("idle GPU", () -> new Settings(Defaults.NONE, 0, Hardware.MAX_MIB + 1));
        refused("negative", () -> new Defaults(Request.EMPTY, -1, false, 0, 0, 0, false));
        refused("negative", () -> new Defaults(Request.EMPTY, 0, false, -1, 0, 0, false));
        refused("negative", () -> new Defaults(Request.EMPTY, 0, false, 0, -1, 0, false));
        refused("negative", () -> new Defaults(Request.EMPTY, 0, false, 0, 0, -1, false));
    }

    @Test
    void aPartitionsWordOnCpusOrOnMemoryReplacesAllOfTheSitesOnThat() {
        Defaults site = new Defaults(Request.EMPTY, 4, false, 1, 2, 3, false);
        assertThat(Defaults.NONE.over(site)).isEqualTo(site);
        assertThat(Defaults.NONE.withProportional(true, false).over(site))
                .isEqualTo(new Defaults(Request.EMPTY, 0, true, 1, 2, 3, false));
        assertThat(
                        List.of(
                                new Defaults(Request.EMPTY, 2, false, 9, 0, 0, false),
                                new Defaults(Request.EMPTY, 2, false, 0, 9, 0, false),
                                new Defaults(Request.EMPTY, 2, false, 0, 0, 9, false),
                                new Defaults(Request.EMPTY, 2, false, 0, 0, 0, true)))
                .allSatisfy(own -> assertThat(own.over(site)).isEqualTo(own));
    }

    @Test
    void aChangedCopyKeepsTheRest() {
        Hardware other = Hardware.builder().diskMib(1).build();
        assertThat(
                        HOST.withSite("east")
                                .withFeatures(Set.of("ib"))
                                .withWeight(5)
                                .keepingForSystem(IdSet.of(0), 6)
                                .withHardware(other)
                                .withName("b"))
                .isEqualTo(new Host("b", "east", Set.of("ib"), 5, other, IdSet.of(0), 6));
        Defaults defaults = Defaults.NONE.withProportional(true, true);
        assertThat(
                        new Settings(Defaults.NONE, 1, 2)
                                .withCarried(Map.of("key", "value"))
                                .withPlacement(PlacementPolicy.BEST_FIT)
                                .withDefaults(defaults))
                .isEqualTo(
                        new Settings(
                                defaults, 1, 2, PlacementPolicy.BEST_FIT, Map.of("key", "value")));
        Partition.Limits limits = new Partition.Limits(1, 2, 3, true);
        Optional<Duration> hour = Optional.of(Duration.ofHours(1));
        assertThat(
                        new Partition(
                                        "p",
                                        Set.of(),
                                        false,
                                        Optional.empty(),
                                        hour,
                                        defaults,
                                        limits)
                                .with(Set.of("a"), true))
                .isEqualTo(
                        new Partition(
                                "p", Set.of("a"), true, Optional.empty(), hour, defaults, limits));
        assertThat(partitioned(Partition.of("p", Set.of(), true)).withHosts(List.of()))
                .isEqualTo(
                        new Cluster(
                                List.of(),
                                List.of(Partition.of("p", Set.of(), true)),
                                List.of(),
                                Settings.NONE));
    }

    @Test
    void policiesAreNamedAsInTheClusterFile() {
        assertThat(PlacementPolicy.values())
                .extracting(PlacementPolicy::word)
                .containsExactly("berth", "best-fit", "lowest-index");
    }
}
