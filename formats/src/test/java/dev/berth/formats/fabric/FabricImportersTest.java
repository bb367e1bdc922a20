package dev.berth.formats.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Sketches;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

class FabricImportersTest {
    private static final String HOSTS = Sketches.sample("fabric-hosts.json");
    private static final String SITE = Sketches.sample("fabric-site.graphml");

    private static Map<String, Long> counts(HostSketch host, boolean busy) {
        return host.devices.stream()
                .filter(device -> device.busy || !busy)
                .collect(Collectors.groupingBy(device -> device.type, Collectors.counting()));
    }

    @Test
    void aListOfHostsSaysWhatIsAllocatedAndWhatIsInMaintenance() {
        List<HostSketch> hosts = Sketches.survey(new HostListImporter(), HOSTS).hosts();
        assertThat(hosts)
                .extracting(
                        host -> host.site,
                        host -> host.busyCpuCount,
                        host -> host.busyMemoryMib,
                        host -> host.outage)
                .containsExactly(
                        tuple("pine", 4, 16384L, null),
                        tuple("pine", 4, 16384L, null),
                        tuple("elm", 4, 16384L, "FABRIC's state is Maint"));
        assertThat(counts(hosts.get(1), false))
                .isEqualTo(Map.of("NIC_Basic", 127L, "GPU_TeslaT4", 2L, "NIC_ConnectX_6", 1L));
        assertThat(counts(hosts.get(1), true))
                .isEqualTo(Map.of("NIC_Basic", 2L, "GPU_TeslaT4", 1L));
    }

    @Test
    void anOversubscribedHostIsFull() {
        String text = HOSTS.replace("\"cores_available\": 12", "\"cores_available\": -8");
        assertThat(Sketches.host(new HostListImporter(), text).busyCpuCount).isEqualTo(16);
    }

    @Test
    void anUnknownResourceIsNamed() {
        assertThat(Sketches.survey(new HostListImporter(), HOSTS.replace("a30", "loom")).notes())
                .singleElement()
                .asString()
                .contains("loom", "left out");
    }

    @Test
    void aSiteModelGivesWorkersAlone() {
        List<HostSketch> hosts = Sketches.survey(new GraphImporter(), SITE).hosts();
        assertThat(hosts).hasSize(1);
        HostSketch host = hosts.getFirst();
        assertThat(host.shape).isEqualTo(new HostSketch.Shape(2, 8, 1));
        assertThat(counts(host, false))
                .isEqualTo(Map.of("NIC_Basic", 127L, "GPU_RTX6000", 1L, "NIC_ConnectX_5", 1L));
        assertThat(counts(host, true)).isEqualTo(Map.of("NIC_Basic", 3L));
        assertThat(host.devices.getLast().pciAddress).isEqualTo("0000:31:00.0");
    }

    @Test
    void twoPortsOfAnInventoryAreOneSmartNic() {
        HostSketch host =
                Sketches.host(
                        new WorkerInventoryImporter(), Sketches.sample("fabric-workers.json"));
        assertThat(counts(host, false))
                .isEqualTo(Map.of("NIC_Basic", 127L, "GPU_RTX6000", 1L, "NIC_ConnectX_6", 1L));
        assertThat(host.diskMib).isEqualTo(1536L * 1024);
    }

    @Test
    void siteTotalsAreRefused() {
        assertThatThrownBy(
                        () ->
                                Sketches.host(
                                        new GraphImporter(),
                                        SITE.replace("NetworkNode", "CompositeNode")))
                .hasMessageContainingAll("site totals", "list_hosts");
        assertThatThrownBy(
                        () ->
                                Sketches.host(
                                        new HostListImporter(),
                                        HOSTS.replace("pine-w1.fabric-testbed.net", "PINE")))
                .hasMessageContainingAll("f:2:", "site totals", "list_hosts");
    }

    @Test
    void damageIsRefusedWithItsLine() {
        assertThatThrownBy(() -> Sketches.host(new HostListImporter(), HOSTS.substring(0, 700)))
                .hasMessageMatching("f:\\d+: .*cut short.*");
        assertThatThrownBy(
                        () ->
                                Sketches.host(
                                        new HostListImporter(), HOSTS.replace(": 127", ": 5000")))
                .hasMessageContainingAll("f:2:", "1024");
        assertThatThrownBy(
                        () ->
                                Sketches.host(
                                        new GraphImporter(),
                                        SITE.replace("target=\"4\"", "target=\"9\"")))
                .hasMessageMatching("f:\\d+: .*not in the file.*");
    }
}
