package dev.berth.placement.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;
import java.util.Set;

class HostViewTest {
    private static final Hardware HARDWARE =
            Hardware.builder()
                    .cores(2, 2, 2)
                    .memoryMib(200)
                    .diskMib(50)
                    .device(Device.builder("gpu0", Device.GPU).shards(4).build())
                    .device(Device.builder("gpu1", Device.GPU).shards(4).build())
                    .device(Device.builder("open", Device.NIC).build())
                    .device(Device.builder("own", Device.NIC).dedicated(true).build())
                    .build();
    private static final HostView EMPTY = HostView.empty(Host.of("a", HARDWARE));
    private static final Resources TAKEN =
            new Resources(
                    IdSet.of(0, 4),
                    Map.of(0, 30L),
                    20,
                    Set.of("gpu1", "open", "own"),
                    Map.of("gpu0", 1L));
    private static final HostView BUSY = EMPTY.take(TAKEN);

    private static Resources devices(Set<String> whole, Map<String, Long> shares) {
        return new Resources(IdSet.EMPTY, Map.of(), 0, whole, shares);
    }

    @Test
    void theSystemKeepsWholeCoresAndItsMemoryFromEveryNode() {
        Resources capacity =
                HostView.empty(EMPTY.host().keepingForSystem(IdSet.of(1), 20)).capacity();
        assertThat(capacity.cpus()).hasToString("0,2-4,6-7");
        assertThat(capacity.memoryByNode()).isEqualTo(Map.of(0, 90L, 1, 90L));
    }

    @Test
    void exactlyWhatIsFreeCanBeTaken() {
        Resources free = BUSY.free();
        assertThat(free)
                .isEqualTo(
                        new Resources(
                                IdSet.parse("1-3,5-7"),
                                Map.of(0, 70L, 1, 100L),
                                30,
                                Set.of(),
                                Map.of("gpu0", 3L)));
        assertThat(BUSY.take(free).free()).isEqualTo(Resources.NONE);
        assertThat(
                        List.of(
                                new Resources(IdSet.of(4), Map.of(), 0, Set.of(), Map.of()),
                                new Resources(IdSet.of(8), Map.of(), 0, Set.of(), Map.of()),
                                new Resources(IdSet.EMPTY, Map.of(0, 71L), 0, Set.of(), Map.of()),
                                new Resources(IdSet.EMPTY, Map.of(), 31, Set.of(), Map.of()),
                                devices(Set.of("gpu0"), Map.of()),
                                devices(Set.of("gpu1"), Map.of()),
                                devices(Set.of("gpu9"), Map.of()),
                                devices(Set.of(), Map.of("gpu0", 4L)),
                                devices(Set.of(), Map.of("gpu1", 1L)),
                                devices(Set.of(), Map.of("gpu9", 1L))))
                .noneMatch(BUSY::canTake);
        assertThat(EMPTY.canTake(devices(Set.of("gpu0"), Map.of("gpu0", 1L)))).isFalse();
    }

    @Test
    void aCoreWithOneThreadTakenIsNotFree() {
        HostView view = EMPTY.minus(new Resources(IdSet.of(4), Map.of(), 0, Set.of(), Map.of()));
        assertThat(HARDWARE.cores())
                .extracting(view::isFree)
                .containsExactly(false, true, true, true);
    }

    @Test
    void whatIsOutOfServiceIsNotFree() {
        HostView drained = EMPTY.withOutages(List.of(Outage.ofHost("drained")));
        assertThat(drained.free()).isEqualTo(Resources.NONE);
        assertThat(drained.freeMemoryMib(0)).isZero();
        assertThat(HARDWARE.cores()).noneMatch(drained::isFree);
        assertThat(drained.canTake(Resources.NONE)).isFalse();
        HostView hurt = EMPTY.withOutages(List.of(new Outage("gpu1", "hot")));
        assertThat(hurt.free().devices()).containsExactly("gpu0", "open", "own");
        assertThat(hurt.canTake(devices(Set.of("gpu1"), Map.of()))).isFalse();
    }

    @Test
    void aNicThatAnotherJobHoldsIsReachableUnlessItIsDedicated() {
        List<Device> nics = HARDWARE.devices().subList(2, 4);
        assertThat(nics).extracting(EMPTY::isReachable).containsExactly(true, true);
        assertThat(nics).extracting(BUSY::isReachable).containsExactly(true, false);
    }

    @Test
    void releasingOrEmptyingGivesTheEmptyHostBack() {
        HostView drained = EMPTY.withOutages(List.of(Outage.ofHost("drained")));
        assertThat(BUSY.release(TAKEN)).isEqualTo(EMPTY).hasSameHashCodeAs(EMPTY);
        assertThat(drained.minus(TAKEN).emptied()).isEqualTo(EMPTY);
        assertThat(
                        List.of(
                                BUSY,
                                drained,
                                HostView.of(EMPTY.host(), TAKEN),
                                HostView.empty(EMPTY.host().withWeight(2))))
                .noneMatch(EMPTY::equals);
    }
}
