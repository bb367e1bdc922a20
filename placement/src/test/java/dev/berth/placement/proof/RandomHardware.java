package dev.berth.placement.proof;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.DeviceLink;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.hardware.NumaNode;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Machines with the awkward traits of real ones, and some that no maker would build. */
final class RandomHardware {
    static final String FPGA = "fpga";
    static final List<String> GPU_MODELS = List.of("NVIDIA A100", "NVIDIA A10", "Quadro RTX 5000");
    static final List<String> NIC_MODELS = List.of("ConnectX-6", "ConnectX-5");
    static final List<Link> LINKS =
            List.of(
                    Link.NV4, Link.NV2, Link.NV1, Link.PIX, Link.PXB, Link.PHB, Link.NODE,
                    Link.SYS);

    private final Dice dice;
    private final Scale scale;
    private final List<Core> cores = new ArrayList<>();
    private final List<Device> devices = new ArrayList<>();

    /** For each device: its socket, NUMA node, host bridge, upper switch and lower switch. */
    private final List<int[]> paths = new ArrayList<>();

    private RandomHardware(Dice dice, Scale scale) {
        this.dice = dice;
        this.scale = scale;
    }

    static Hardware next(Dice dice, Scale scale) {
        return new RandomHardware(dice, scale).build();
    }

    private Hardware build() {
        addCores();
        int oddLocality = dice.of(0, 0, 0, 40);
        addDevices(
                Device.GPU,
                dice.between(dice.percent(90) ? scale.gpus() / 2 : 0, scale.gpus()),
                oddLocality);
        addDevices(Device.NIC, dice.between(0, scale.nics()), oddLocality);
        addDevices(FPGA, dice.of(0, 0, 0, 1, 2), 0);
        Hardware.Builder builder = Hardware.builder().cores(cores).devices(devices).links(links());
        if (dice.percent(95)) {
            builder.numaNodes(
                    cores.stream()
                            .map(Core::numaNode)
                            .distinct()
                            .map(id -> new NumaNode(id, dice.of(4, 8, 8, 16)))
                            .toList());
        }
        if (dice.percent(90)) {
            builder.diskMib(10);
        }
        return builder.build();
    }

    private void addCores() {
        int count = dice.between(scale.cores() / 2, scale.cores());
        int sockets = Math.min(count, dice.of(1, 2, 2, 2, 3));
        int nodesPerSocket = dice.of(1, 1, 2);
        int threads = dice.of(1, 2, 2);
        boolean unevenThreads = dice.percent(15);
        boolean interleaved = dice.percent(20);
        int numbering = dice.between(0, 2);
        List<Integer> scattered = dice.shuffled(IntStream.range(0, 2 * count + 3).boxed().toList());
        for (int core = 0; core < count; core++) {
            int nodes = sockets * nodesPerSocket;
            int node = interleaved ? core % nodes : core * nodes / count;
            int[] cpus = new int[unevenThreads ? dice.between(1, 2) : threads];
            for (int thread = 0; thread < cpus.length; thread++) {
                cpus[thread] =
                        switch (numbering) {
                            case 0 -> core + thread * count;
                            case 1 -> 2 * core + thread;
                            default -> scattered.get(2 * core + thread);
                        };
            }
            cores.add(new Core(node / nodesPerSocket, node, IdSet.of(cpus)));
        }
    }

    private void addDevices(String kind, int count, int oddLocality) {
        boolean mixed = dice.percent(50);
        boolean sharded = dice.percent(50);
        int reach = dice.of(0, 0, 0, 1, 1, 2);
        for (int i = 0; i < count; i++) {
            Core home = dice.of(cores);
            List<Core> local =
                    dice.percent(oddLocality)
                            ? dice.some(cores, 40)
                            : cores.stream().filter(core -> reaches(reach, home, core)).toList();
            Device.Builder device =
                    Device.builder(kind + i, kind)
                            .cpus(local.stream().map(Core::cpus).reduce(IdSet.EMPTY, IdSet::union));
            if (kind.equals(Device.GPU)) {
                int model = mixed ? dice.between(0, 2) : 0;
                device.model(GPU_MODELS.get(model))
                        .memoryMib(dice.percent(10) ? 40 : 32 - 8 * model)
                        .shards(sharded ? 4 - model : 0)
                        .onlyByType(mixed && dice.percent(5));
            } else if (kind.equals(Device.NIC)) {
                device.model(mixed ? dice.of(NIC_MODELS) : NIC_MODELS.getFirst());
            }
            devices.add(device.build());
            paths.add(
                    new int[] {
                        home.socket(),
                        home.numaNode(),
                        dice.of(0, 0, 1),
                        dice.of(0, 0, 1),
                        dice.of(0, 1)
                    });
        }
    }

    /** A device is local to its NUMA node, to its socket, or (by naming no CPUs) to all. */
    private static boolean reaches(int reach, Core home, Core core) {
        return reach == 0
                ? core.numaNode() == home.numaNode()
                : reach == 1 && core.socket() == home.socket();
    }

    private List<DeviceLink> links() {
        int style = dice.between(0, 5);
        List<DeviceLink> links = new ArrayList<>();
        for (int one = 0; one < devices.size() && style > 0; one++) {
            for (int other = 0; other < one; other++) {
                links.add(
                        new DeviceLink(
                                devices.get(other).name(),
                                devices.get(one).name(),
                                link(style, one, other)));
            }
        }
        return links;
    }

    /** The styles: arbitrary, a cube mesh, bridged pairs, an NVSwitch, and a plain PCIe tree. */
    private Link link(int style, int one, int other) {
        boolean gpus = devices.get(one).isGpu();
        int edge = one ^ other;
        if (style == 1) {
            return dice.of(LINKS);
        } else if (gpus && style == 2 && edge <= 4) {
            return edge <= 2 ? Link.NV1 : Link.NV2;
        } else if (gpus && ((style == 3 && edge == 1) || style == 4)) {
            return Link.NV4;
        }
        int parting = Arrays.mismatch(paths.get(one), paths.get(other));
        return parting < 0
                ? Link.PIX
                : List.of(Link.SYS, Link.SYS, Link.NODE, Link.PHB, Link.PXB).get(parting);
    }
}
