package dev.berth.kubernetes.nodes;

import static dev.berth.kubernetes.nodes.Manifests.node;
import static dev.berth.kubernetes.nodes.Manifests.slice;
import static dev.berth.kubernetes.nodes.Manifests.sliceOfPool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.formats.text.HostLists;
import dev.berth.kubernetes.claims.DeviceId;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.Nodes;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

class NodeReaderTest {
    private static final String GPUS = "gpu.example.com";
    private static final String NICS = "nic.example.com";

    private static NodeHost read(Node node) {
        return NodeReader.read(node, List.of(), List.of());
    }

    private static NodeHost read(ResourceSlice... slices) {
        return NodeReader.read(node("", ""), List.of(slices), List.of());
    }

    private static List<String> names(NodeHost read) {
        return read.host().hardware().devices().stream().map(Device::name).toList();
    }

    @Test
    void takesWhatIsAllocatableAndElseTheCapacity() {
        NodeHost read =
                read(
                        node(
                                "",
                                "",
                                "capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 1Ti, pods:"
                                        + " '30'}, allocatable: {cpu: 63500m, memory: 500Gi}"));
        Hardware hardware = read.host().hardware();
        assertThat(read.allocatable()).isEqualTo(new Size(63_500, 500L << 30, 1L << 40));
        assertThat(read.maxPods()).isEqualTo(30);
        assertThat(hardware.cores()).hasSize(63);
        assertThat(hardware.cpusAreNameless()).isTrue();
        assertThat(hardware.memoryMib()).hasValue(500 * 1024);
        assertThat(hardware.diskMib()).hasValue(1024 * 1024);
        assertThat(read.outages()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    the node is cordoned | unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}] | phase: x
                    the node is not Ready (Lost) | taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute}] | conditions: [{type: Ready, status: Unknown, reason: Lost}]
                    the node is short of disk | taints: [{key: node.kubernetes.io/disk-pressure, effect: NoSchedule}] | phase: x
                    the node has less than one CPU for pods | taints: [] | capacity: {cpu: 900m, memory: 1Gi}
                    the node has no memory for pods | taints: [] | capacity: {cpu: 2}
                    Berth cannot read the node | taints: [] | capacity: {cpu: lots}
                    """)
    void aNodeInTroubleIsAnOutageAndNotTainted(String reason, String spec, String status) {
        NodeHost read = read(node("", spec, status));
        assertThat(read.outages()).hasSize(1).allMatch(Outage::isWholeHost);
        assertThat(read.outages().getFirst().reason()).startsWith(reason);
        assertThat(read.host().features()).isEmpty();
    }

    @Test
    void aNodeThatIsBeingDeletedTakesNoMore() {
        Node node = node("", "");
        node.getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z");
        assertThat(read(node).outages())
                .containsExactly(Outage.ofHost("the node is being deleted"));
    }

    @Test
    void batchJobsKeepOffWindows() {
        Node node = node("", "");
        node.getMetadata().setLabels(Map.of("kubernetes.io/os", "windows"));
        assertThat(read(node).host().features()).contains(Nodes.TAINTED);
    }

    @Test
    void taintsCountUnlessBatchJobsTolerateThem() {
        Node node =
                node(
                        "",
                        "taints: [{key: gpu, effect: NoSchedule}, {key: spot, effect:"
                                + " PreferNoSchedule}]");
        assertThat(read(node).host().features()).containsExactly(Nodes.TAINTED);
        assertThat(read(node).host().weight()).isEqualTo(2);
        NodeHost tolerant =
                NodeReader.read(
                        node,
                        List.of(),
                        List.of(Manifests.read("operator: Exists", Toleration.class)));
        assertThat(tolerant.host().features()).isEmpty();
        assertThat(tolerant.host().weight()).isEqualTo(1);
    }

    @Test
    void labelsAreFeaturesButForThoseThatNameTheNode() {
        NodeHost read =
                read(
                        node(
                                "kubernetes.io/hostname: n1, nvidia.com/gfd.timestamp: '17',"
                                        + " alpha.eksctl.io/instance-id: i-1,"
                                        + " topology.hostpath.csi/node: n1, tainted: '',"
                                        + " node-role.kubernetes.io/worker: '',"
                                        + " topology.kubernetes.io/zone: west",
                                ""));
        assertThat(read.host().features())
                .containsExactly(
                        "node-role.kubernetes.io/worker", "topology.kubernetes.io/zone=west");
        assertThat(read.host().site()).isEqualTo("west");
    }

    @Test
    void nodeNamesSurviveHostLists() {
        List<String> names =
                List.of(
                        "ip-10-0-1-9.ec2.internal",
                        "ip-10-0-1-10.ec2.internal",
                        "gke-a-3f2c-x09",
                        "gke-a-3f2c-x9",
                        "10.0.0.7",
                        "10.0.0.8",
                        "node-1",
                        "node-2");
        assertThat(HostLists.expand(HostLists.compress(names))).isEqualTo(names);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    PHB  | ROOT: {string: a} | ROOT: {string: a}
                    SYS  | ROOT: {string: a} | ROOT: {string: b}
                    NODE | ROOT: {string: a}, numa: {int: 1} | ROOT: {string: b}, dra.net/numaNode: {int: 1}
                    SYS  | numa: {int: 0} | numa: {int: 1}
                    SYS  | numaNode: {int: -1} | numaNode: {int: -1}
                    SYS  | index: {int: 0} | index: {int: 0}
                    """)
    void aLinkIsTheFarthestThatTheAttributesAllow(Link link, String ofGpu, String ofNic) {
        NodeHost read =
                read(slice(GPUS, device("gpu-0", ofGpu)), slice(NICS, device("nic-0", ofNic)));
        assertThat(read.host().hardware().link("gpu-0", "nic-0")).isEqualTo(link);
        assertThat(read.host().hardware().devices()).allMatch(device -> device.cpus().isEmpty());
    }

    @Test
    void aNicTellsTheNumaNodeOfItsRoot() {
        NodeHost read =
                read(
                        slice(
                                GPUS,
                                device("gpu-0", "ROOT: {string: a}"),
                                device("gpu-1", "ROOT: {string: b}")),
                        slice(
                                NICS,
                                device("nic-0", "ROOT: {string: a}, numaNode: {int: 0}"),
                                device("nic-1", "ROOT: {string: b}, numaNode: {int: 0}")));
        assertThat(read.host().hardware().link("gpu-0", "gpu-1")).isEqualTo(Link.NODE);
    }

    private static String device(String name, String attributes) {
        return "name: %s, attributes: {%s}"
                .formatted(name, attributes.replace("ROOT", "resource.kubernetes.io/pcieRoot"));
    }

    @Test
    void namesAreDistinctAndInNaturalOrder() {
        NodeHost read =
                read(
                        slice(NICS, "name: card"),
                        sliceOfPool(
                                GPUS,
                                "name: other, generation: 1, resourceSliceCount: 1",
                                "name: twin"),
                        slice(GPUS, "name: gpu-10", "name: twin", "name: gpu-2", "name: card"));
        assertThat(names(read))
                .containsExactly(
                        "gpu-2",
                        "gpu-10",
                        GPUS + "/card",
                        GPUS + "/n1/twin",
                        GPUS + "/other/twin",
                        NICS + "/card");
        assertThat(read.offers())
                .hasEntrySatisfying(
                        NICS + "/card",
                        offer ->
                                assertThat(offer.id()).isEqualTo(new DeviceId(NICS, "n1", "card")));
    }

    @Test
    void onlyTheNewestGenerationCountsAndOnlyOnceItIsWhole() {
        ResourceSlice old = slice(GPUS, "name: gone");
        String pool = "name: n1, generation: 2, resourceSliceCount: 2";
        ResourceSlice first = sliceOfPool(GPUS, pool, "name: gpu-0");
        assertThat(read(old, first).outages())
                .containsExactly(
                        new Outage(
                                "gpu-0",
                                "its pool is incomplete: gpu.example.com has published 1 of 2"
                                        + " ResourceSlices"));
        NodeHost whole = read(sliceOfPool(GPUS, pool, "name: gpu-1"), old, first);
        assertThat(names(whole)).containsExactly("gpu-0", "gpu-1");
        assertThat(whole.outages()).isEmpty();
        assertThat(read(first, first).outages())
                .containsExactly(new Outage("gpu-0", "gpu.example.com lists it twice"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    the taint xid=79:NoExecute | taints: [{key: note, effect: None}, {key: xid, value: "79", effect: NoExecute}]
                    consumesCounters | consumesCounters: [{counterSet: card}]
                    allowMultipleAllocations | allowMultipleAllocations: true
                    bindingConditions | bindingConditions: [attached]
                    """)
    void aDeviceThatIsUnsafeToGiveIsOutAlone(String reason, String fields) {
        NodeHost read = read(slice(GPUS, "name: gpu-0", "name: gpu-1, " + fields));
        assertThat(names(read)).containsExactly("gpu-0", "gpu-1");
        assertThat(read.outages()).extracting(Outage::device).containsExactly("gpu-1");
        assertThat(read.outages().getFirst().reason()).contains(reason);
    }

    @Test
    void devicesPastTheLimitsAreAccountedFor() {
        NodeHost read =
                read(
                        slice("fabric.example.com", numbered("channel", 2048)),
                        slice(GPUS, numbered("gpu", 70)));
        assertThat(names(read))
                .hasSize(Hardware.MAX_DEVICES)
                .contains("gpu-63")
                .doesNotContain("gpu-64");
        assertThat(read.outages())
                .containsExactly(
                        new Outage(
                                "left_out",
                                "1095 more of the node's devices, such as gpu-64: a host may have"
                                        + " 64 GPUs and 1024 devices"));
    }

    private static String[] numbered(String stem, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "name: " + stem + "-" + i)
                .toArray(String[]::new);
    }
}
