package dev.berth.kubernetes.claims;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.formats.condor.CardPredicates;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.ClusterView;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;

class DevicesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            quoteCharacter = '`',
            textBlock =
                    """
                    gpu.nvidia.com → type: {string: gpu}, productName: {string: NVIDIA L4} → gpu 'NVIDIA L4'
                    gpu.nvidia.com → type: {string: mig}, profile: {string: 1g.5gb} → gpu 'MIG 1g.5gb' by type
                    gpu.nvidia.com → type: {string: vfio}, productName: {string: NVIDIA L4} → gpu 'vfio' by type
                    gpu.nvidia.com → type: {string: imex-channel} → compute-domain ''
                    compute-domain.nvidia.com → type: {string: channel}, id: {int: 0} → compute-domain ''
                    gpu.amd.com → type: {string: amdgpu}, productName: {string: MI300X} → gpu 'MI300X'
                    gpu.amd.com → type: {string: amdgpu-partition}, partitionProfile: {string: cpx} → gpu 'partition cpx' by type
                    gpu.intel.com → model: {string: Max 1550} → gpu 'Max 1550'
                    gpu.example.com → index: {int: 0} → gpu ''
                    dra.net → dra.net/pciDevice: {string: ConnectX-7} → nic 'ConnectX-7'
                    nic.example.com → index: {int: 0} → nic ''
                    sriovnetwork.k8snetworkplumbingwg.io → index: {int: 0} → nic ''
                    dra.cpu → index: {int: 0} → dra-cpu ''
                    fpga.example.com → model: {string: U280} → fpga 'U280'
                    """)
    void knowsWhatEachDriverPublishes(String driver, String attributes, String expected) {
        Device device = Catalogue.device(driver, "name: one\nattributes: {" + attributes + "}");
        assertThat(
                        device.kind()
                                + " '"
                                + device.label()
                                + "'"
                                + (device.onlyByType() ? " by type" : ""))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            quoteCharacter = '`',
            textBlock =
                    """
                    --gres=gpu:h100:2 → NOW
                    --gres=gpu:h100:3 → NEVER
                    --gres=gpu:3 → NEVER
                    --gres=gpu:1g.10gb:1 → NOW
                    --gres=nic:ConnectX-7:1 → NOW
                    -G2 --gpu-mem=40G → NOW
                    -G2 --gpu-mem=41G → NEVER
                    -G2 --require-gpus='Capability >= 8 && DriverVersion >= 12.8' → NOW
                    -G1 --require-gpus='Capability > 9' → NEVER
                    -G1 --require-gpus='DeviceUuid == "a-1"' → NOW
                    """)
    void theUsualFlagsWorkOnThem(String flags, Verdict expected) {
        Hardware hardware =
                Hardware.builder()
                        .devices(
                                List.of(
                                        Catalogue.gpu("a", 0, "r", "80Gi"),
                                        Catalogue.gpu("a", 1, "r", "40Gi"),
                                        Catalogue.slice("a", 0, 0),
                                        Catalogue.nic("a", 0, "r")))
                        .build();
        ClusterView view = ClusterView.empty(Cluster.of(List.of(Host.of("a", hardware))));
        assertThat(
                        new Placer(CelPredicates.over(CardPredicates.INSTANCE))
                                .explain(view, RequestFlags.parse(flags))
                                .verdict())
                .isEqualTo(expected);
    }

    @Test
    void devicesOfLikeHostsDifferOnlyInTheirIdentities() {
        Device card = Catalogue.gpu("a", 1, "r", "80Gi");
        assertThat(List.of(card.uuid(), card.pciAddress()))
                .containsExactly("GPU-a-1", "0000:1b:01.0");
        assertThat(card.anonymous()).isEqualTo(Catalogue.gpu("b", 1, "r", "81920Mi").anonymous());
        assertThat(Catalogue.slice("a", 0, 0).anonymous())
                .isEqualTo(Catalogue.slice("b", 0, 0).anonymous());
        assertThat(Catalogue.nic("a", 0, "r").anonymous())
                .isEqualTo(Catalogue.nic("b", 0, "r").anonymous());
    }
}
