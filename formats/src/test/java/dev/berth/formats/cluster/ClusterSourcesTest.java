package dev.berth.formats.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.Source;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.hardware.NumaNode;
import dev.berth.placement.request.Origin;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;

class ClusterSourcesTest {
    private static final String EVERYTHING =
            """
            hosts:
              - &twin
                name: gpu[01-02]
                site: Zürich West
                features: ib, fast
                sockets: 2
                cores_per_socket: 2
                threads_per_core: 2
                memory: 256G
                disk: 2T
                devices:
                  - {kind: gpu, model: RTX A5000, memory: 24564M, capability: 8.6, cpus: "0-1,4-5", shards: 24, count: 2}
                  - {kind: GPU, type: t4, memory: 16G, cpus: [2-3, 6, 7], out_of_service: fell off the bus}
                  - {kind: nic, model: ConnectX-6, dedicated: true}
                links:
                  - {between: [gpu1, gpu0], link: NV4}
                  - {between: [gpu0, gpu1, nic0], link: PIX}
                busy: {cpus: "0", memory: 16G, disk: 1G, devices: [nic0], shards: {gpu1: 12}, shares: {gpu2: 0.3}}
              - {<<: *twin, name: dell, cpu_numbering: sockets_alternate, weight: 5, out_of_service: new fans}
              - name: odd
                cores: [{cpus: "0,1"}, {cpus: "2,3"}, {socket: 8, cpus: "7"}]
                numa_nodes: [{cpus: 0-1, memory: 4G}, {cpus: 2-3, memory: 2G}, {id: 8, cpus: 7, memory: 1G}, {id: 252, memory: 16G}]
                system: {cpus: 0, memory: 1G}
                busy: {memory: {8: 1G}}
                devices:
                  - {kind: gpu, name: slice, uuid: MIG-1, pci_address: "0000:3b:00.0", file: /dev/nvidia0, index: 0,
                     only_by_type: true, attributes: {ecc: true, clock: 1410, driver: "550.54", ratio: 0.5}}
              - name: bare
            partitions:
              - {name: batch, hosts: "gpu[01-02],dell", default: true, default_time: 1h, max_time: 2-0, defaults: {cpus_per_gpu: 2}}
              - {name: all}
            switches:
              - {name: spine, switches: "leaf[1-2]"}
              - {name: leaf1, hosts: [gpu01, gpu02]}
              - {name: leaf2, hosts: dell}
            settings:
              defaults: {flags: --gres-flags=enforce-binding, proportional_cpus: true, memory_per_cpu: 2G}
              keep_per_idle_gpu: {cpus: 2, memory: 8G}
            """;

    private static Source source(String text) {
        return Source.of("f", text.getBytes(UTF_8));
    }

    private static ClusterView read(String... texts) {
        return ClusterSources.read(Arrays.stream(texts).map(ClusterSourcesTest::source).toList());
    }

    @Test
    void readsTheShortForm() {
        HostView view = read(EVERYTHING).host("gpu02");
        Hardware hardware = view.host().hardware();
        assertThat(view.host().features()).containsExactly("fast", "ib");
        assertThat(hardware.cores()).isEqualTo(Hardware.builder().cores(2, 2, 2).build().cores());
        assertThat(hardware.devices())
                .extracting(Device::name)
                .containsExactly("gpu0", "gpu1", "gpu2", "nic0");
        assertThat(hardware.link("gpu0", "gpu1")).isEqualTo(Link.NV4);
        assertThat(hardware.link("gpu1", "nic0")).isEqualTo(Link.PIX);
        assertThat(hardware.link("gpu1", "gpu2")).isEqualTo(Link.SYS);
        assertThat(view.taken().cpus()).isEqualTo(IdSet.of(0, 4));
        assertThat(view.free().memoryMib()).isEqualTo(240 * 1024);
        assertThat(view.free().devices()).containsExactly("gpu0");
        assertThat(view.free().shares()).isEqualTo(Map.of("gpu1", 12L));
        assertThat(view.outages()).containsExactly(new Outage("gpu2", "fell off the bus"));
    }

    @Test
    void readsTheLongFormAndTheSitesPart() {
        ClusterView view = read(EVERYTHING);
        assertThat(view.host("dell").host().hardware().cores().get(1))
                .isEqualTo(new Core(1, 1, IdSet.of(1, 5)));
        assertThat(view.host("dell").isInService()).isFalse();
        Hardware odd = view.host("odd").host().hardware();
        assertThat(odd.cores().get(1)).isEqualTo(new Core(0, 1, IdSet.of(2, 3)));
        assertThat(odd.numaNodes().getLast()).isEqualTo(new NumaNode(252, 16384));
        assertThat(odd.devices().getFirst().attributes().values())
                .containsExactly(
                        new Attribute.Whole(1410),
                        new Attribute.Text("550.54"),
                        new Attribute.Truth(true),
                        new Attribute.Decimal(0.5));
        assertThat(view.host("odd").capacity().cpus()).isEqualTo(IdSet.of(2, 3, 7));
        Cluster cluster = view.cluster();
        assertThat(cluster.defaultPartition().orElseThrow().maxTime()).contains(Duration.ofDays(2));
        assertThat(cluster.settings().defaults().added().clauses().getFirst().origin())
                .isEqualTo(Origin.site("--gres-flags=enforce-binding"));
        assertThat(cluster.settings().memoryPerIdleGpuMib()).isEqualTo(8192);
    }

    @Test
    void whatIsWrittenReadsBackTheSame() {
        ClusterView view = read(EVERYTHING);
        ClusterView again = read(ClusterFileWriter.write(view));
        assertThat(again.cluster()).isEqualTo(view.cluster());
        assertThat(again.hosts()).isEqualTo(view.hosts());
    }

    @Test
    void neighboursThatDifferDeepDownStayDifferent() {
        String host = "{name: %s, devices: [{kind: gpu, model: %s}]},";
        ClusterView view =
                read("hosts: [" + host.repeat(3).formatted("a", "T4", "b", "T4", "c", "L4") + "]");
        assertThat(view.cluster().hosts())
                .extracting(each -> each.name() + each.hardware().devices().getFirst().model())
                .containsExactly("aT4", "bT4", "cL4");
    }

    @Test
    void aFileSavedOnWindowsReadsTheSame() {
        Source saved = Source.of("f", EVERYTHING.replace("\n", "\r\n").getBytes(UTF_16));
        assertThat(ClusterSources.read(List.of(saved)).hosts()).isEqualTo(read(EVERYTHING).hosts());
    }

    @Test
    void laterFilesAddHostsAndReplaceKeys() {
        ClusterView view =
                read(
                        "partitions: [{name: p, hosts: b}]",
                        "hosts: [{name: a, memory: 8G, devices: [{kind: gpu}]}]",
                        "hosts: [{name: a, sockets: 2, cores_per_socket: 1, busy: {devices: gpu0}},"
                                + " {name: b}]");
        assertThat(view.cluster().hosts()).extracting(Host::name).containsExactly("a", "b");
        assertThat(view.host("a").free().memoryByNode()).isEqualTo(Map.of(0, 4096L, 1, 4096L));
        assertThat(view.host("a").free().devices()).isEmpty();
    }

    @Test
    void aFileThatNamesNoHostDescribesTheOnlyOneOrThoseGiven() {
        String unnamed = "hosts: [{memory: 1G}]";
        assertThat(read(unnamed).hosts()).extracting(HostView::name).containsExactly("localhost");
        assertThat(read(unnamed, "hosts: [{name: a}]").host("a").free().memoryMib())
                .isEqualTo(1024);
        assertThat(
                        ClusterSources.read(List.of(source(unnamed).describing(List.of("a", "b"))))
                                .hosts())
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            quoteCharacter = '`',
            textBlock =
                    """
                    memroy: 1G                      → f:3: unknown key 'memroy'; did you mean memory?
                    name: b                         → f:3: 'name' is given twice, first at f:2
                    memory: lots                    → f:3: memory: 'lots' is not a size
                    memory: [1G]                    → f:3: memory: expected a single value, but found a list
                    sockets: 2                      → f:2: hosts: cores_per_socket is missing
                    cores: 16                       → f:3: cores: this key lists cores one by one
                    cores_per_socket: 0             → f:3: cores_per_socket: 0 is too small
                    devices: [{kind: gpu, cpus: 0-1,4-5}] → f:3: unknown key '4-5'; inside {...}, put quotes around
                    devices: [{model: T4}]          → f:3: devices: kind is missing
                    devices: [{kind: gpu, count: 65}] → at most 64 GPUs
                    devices: [{kind: gpu, count: 2, uuid: x}] → two devices have the UUID x
                    cores_per_socket: 2¶devices: [{kind: gpu, cpus: 0-3}] → f:4: cpus: the host has no CPU 2-3; its CPUs are 0-1
                    devices: [{kind: gpu}]¶links: [{between: [gpu0, gpu1], link: PIX}] → f:4: between: the host has no device 'gpu1'; it has gpu0
                    memory: 1G¶busy: {memory: 2G}   → f:4: memory: 2G is more than the 1G
                    devices: [{kind: gpu, shards: 4}]¶busy: {shards: {gpu0: 5}} → f:4: gpu0: 5 is too large; the limit is 4
                    cores: [{cpus: "0,1"}]¶numa_nodes: [{cpus: 0}, {cpus: 1}] → CPUs 0-1 are one core
                    devices: [{kind: gpu            → is not closed
                    site: *nowhere                  → f:3: '*nowhere' refers to nothing
                    site: [[[[[[[[[[[[[[[[[[[[      → nested too deeply
                    """)
    void aWrongHostGetsItsLineAndTheFix(String lines, String message) {
        assertThatThrownBy(() -> read("hosts:\n  - name: a\n    " + lines.replace("¶", "\n    ")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            quoteCharacter = '`',
            textBlock =
                    """
                    ``                                   → f: the file is empty
                    Host=a CPUs=4                        → f: this is not a cluster file
                    hosts: []                            → the cluster has no hosts
                    host: []                             → did you mean hosts?
                    hosts: [{name: a}, {name: a}]        → a is already described at f:1
                    hosts: [{name: a}, {memory: 1G}]     → name is missing
                    hosts: [{name: a[1-2]}]              → put quotes around a host list
                    hosts: [{name: gpu 01}]              → a name cannot have a space
                    hosts: [{name: ../a}]                → '../a' cannot be a name
                    hosts: [{name: a}]¶---¶hosts: []     → f:3: a second document
                    {"hosts": [{"name": "a"}             → was the file cut short?
                    {"hosts": [{"name" "a"}]}            → f:1: this is not valid JSON
                    hosts: [{name: gpu1}]¶partitions: [{name: p, hosts: gpu2}] → f:2: hosts: no host is named 'gpu2'; did you mean gpu1?
                    hosts: [{name: a}]¶switches: [{name: s, switches: s}] → form a loop
                    hosts: [{name: a}]¶settings: {defaults: {flags: --gpsu=1}} → f:2: flags: unknown flag --gpsu; did you mean --gpus?
                    """)
    void aWrongFileSaysWhy(String text, String message) {
        assertThatThrownBy(() -> read(text.replace("¶", "\n")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aliasesCannotUnfoldWithoutEnd() {
        StringBuilder text = new StringBuilder("a0: &a0 [x, x]\n");
        for (int level = 1; level < 40; level++) {
            text.append("a%d: &a%d [*a%d, *a%d]\n".formatted(level, level, level - 1, level - 1));
        }
        assertThatThrownBy(() -> read(text.toString())).hasMessageContaining("too many values");
    }

    @Test
    void aDamagedFileIsRefusedCleanlyOrStillReadsBack() {
        Random random = new Random(1);
        String letters = "0189-,:[]{}\"&*!%#|> \n\t\\az.\1";
        List<String> originals = List.of(EVERYTHING, ClusterFileWriter.write(read(EVERYTHING)));
        for (int round = 0; round < 2000; round++) {
            StringBuilder text = new StringBuilder(originals.get(round % 2));
            int at = random.nextInt(text.length());
            text.replace(
                    at,
                    at + random.nextInt(3),
                    "" + letters.charAt(random.nextInt(letters.length())));
            ClusterView view;
            try {
                view = read(text.toString());
            } catch (BadInputException refused) {
                assertThat(refused.getMessage()).startsWith("f:").doesNotContain("\n");
                continue;
            }
            assertThat(read(ClusterFileWriter.write(view)).hosts())
                    .as(text.toString())
                    .isEqualTo(view.hosts());
        }
    }
}
