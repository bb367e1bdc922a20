package dev.berth.formats.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.Source;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Outage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;
import java.util.Optional;

class MachineConfigurationTest {
    private static final Host HOST =
            Host.of(
                    "found",
                    Hardware.builder()
                            .cores(1, 4, 1)
                            .memoryMib(8192)
                            .device(
                                    Device.builder("gpu0", "gpu")
                                            .model("Quadro RTX 5000")
                                            .uuid("GPU-aa")
                                            .pciAddress("0000:3b:00.0")
                                            .build())
                            .device(
                                    Device.builder("gpu1", "gpu")
                                            .model("NVIDIA A100")
                                            .uuid("GPU-bb")
                                            .pciAddress("0000:5e:00.0")
                                            .build())
                            .device(
                                    Device.builder("gpu1-mig7", "gpu")
                                            .type("1g.10gb")
                                            .uuid("MIG-cc")
                                            .pciAddress("0000:5e:00.0")
                                            .onlyByType(true)
                                            .build())
                            .device(
                                    Device.builder("nic0", "nic")
                                            .pciAddress("0000:01:00.0")
                                            .onlyByType(true)
                                            .build())
                            .link("gpu0", "nic0", Link.PIX)
                            .build());

    @Test
    void changesAndAddsDevices() {
        ClusterView view =
                apply(
                        """
                        host:
                          name: lab1
                          features: [fast]
                          system: {cpus: 0, memory: 1G}
                          devices:
                            - {match: {model: RTX5000}, rename: small, shards: 4, type: quadro}
                            - {match: {pci_address: "00000000:5E:00.0"}, exclude: true}
                            - {match: {pci_address: "01:00.0"}, dedicated: true}
                            - add: {kind: nic, model: Slingshot}
                        partitions:
                          - {name: batch, hosts: lab1}
                        """);
        Host host = view.host("lab1").host();
        assertThat(host.features()).containsExactly("fast");
        assertThat(host.systemMemoryMib()).isEqualTo(1024);
        assertThat(host.hardware().devices())
                .extracting(Device::name)
                .containsExactly("small", "gpu1", "gpu1-mig7", "nic0", "nic1");
        assertThat(host.hardware().devices().getFirst())
                .extracting(Device::shards, Device::type)
                .containsExactly(4, "quadro");
        assertThat(host.hardware().devices().get(3).dedicated()).isTrue();
        assertThat(host.hardware().link("small", "nic0")).isEqualTo(Link.PIX);
        assertThat(view.host("lab1").outages())
                .containsExactlyInAnyOrder(
                        new Outage("small", "lost"),
                        new Outage("gpu1", "excluded by host.yaml:7"),
                        new Outage("gpu1-mig7", "excluded by host.yaml:7"));
        assertThat(view.cluster().partitions()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|true",
                "settings: {defaults: {memory_per_gpu: 1G}}|true",
                "settings: {defaults: {cpus_per_gpu: 2}}|false",
                "settings: {defaults: {proportional_cpus: false}}|false"
            })
    void cpusAreProportionalUnlessTheFileSaysOtherwise(String text, boolean expected) {
        assertThat(apply(text).cluster().settings().defaults().proportionalCpus())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "health: {}|true",
                "settings: {defaults: {memory_per_gpu: 1G}}|false",
                "settings: {defaults: {proportional_memory: false}}|false"
            })
    void memoryIsProportionalForManyUsersUnlessTheFileSaysOtherwise(String text, boolean expected) {
        assertThat(
                        read(text)
                                .forManyUsers()
                                .apply(HOST, List.of())
                                .cluster()
                                .settings()
                                .defaults()
                                .proportionalMemory())
                .isEqualTo(expected);
        assertThat(apply(text).cluster().settings().defaults().proportionalMemory()).isFalse();
    }

    @Test
    void noneChangesNothing() {
        ClusterView view = MachineConfiguration.NONE.apply(HOST, List.of());
        assertThat(view.cluster().hosts()).containsExactly(HOST);
        assertThat(view.cluster().settings().defaults().proportionalCpus()).isTrue();
    }

    @Test
    void aJoinedHostThatItsEntryDoesNotFitIsOutOfService() {
        MachineConfiguration site =
                read(
                        "host: {name: head}\n"
                                + "joined: [{name: 'w[1-2]', features: [fast]}, {name: w3, devices:"
                                + " [{match: {model: H100}, exclude: true}]}]");
        Host bare = Host.of("machine", Hardware.builder().build());
        assertThat(
                        site.forJoined(Optional.of("w2"))
                                .apply(bare, List.of())
                                .host("w2")
                                .host()
                                .features())
                .containsExactly("fast");
        assertThat(
                        site.forJoined(Optional.empty())
                                .apply(bare, List.of())
                                .host("machine")
                                .outages())
                .isEmpty();
        assertThat(
                        site.forJoined(Optional.of("w3"))
                                .apply(bare, List.of())
                                .host("w3")
                                .outages()
                                .getFirst()
                                .reason())
                .contains("does not fit");
    }

    @Test
    void healthIsReturnedAsWritten() {
        MachineConfiguration read = read("health: {stray_memory: 1G, share_overrun: end}");
        assertThat(read.health("stray_memory")).hasValue("1G");
        assertThat(read.health("check_interval")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "host: {devices: [{match: {model: H100}, exclude: true}]}|gpu0  Quadro RTX 5000",
                "host: {devices: [{match: {name: gpu0}, rename: gpu1}]}|two devices would be named"
                        + " gpu1",
                "host: {devices: [{match: {name: nic0}, shards: 2}]}|only a GPU",
                "host: {devices: [{match: {name: gpu0}}]}|changes nothing",
                "host: {devices: [{match: {}, exclude: true}]}|give a uuid",
                "host: {devices: [{add: {kind: gpu, uuid: GPU-aa}}]}|two devices have the UUID",
                "host: {system: {memory: 1T}}|more than",
                "hosts: [{name: a}]|--cluster",
                "devices: []|indent it under host",
                "joined: [{name: 'a[1-2]'}, {name: a2}]|a2 is already in an earlier entry",
                "health: {stray_memroy: 1G}|stray_memory",
                "health: {share_overrun: kill}|warn or end",
                "health: {check_interval: 0s}|cannot be zero"
            })
    void aMistakeGetsItsPlaceAndAFix(String text, String words) {
        assertThatThrownBy(() -> apply(text))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("host.yaml:1")
                .hasMessageContaining(words);
    }

    private static MachineConfiguration read(String text) {
        return MachineConfiguration.read(Source.of("host.yaml", text.getBytes(UTF_8)));
    }

    private static ClusterView apply(String text) {
        return read(text).apply(HOST, List.of(new Outage("gpu0", "lost")));
    }
}
