package dev.berth.bench;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Two-socket training hosts with a NIC beside each GPU, and ways to make them partly busy. */
final class Machines {
    private static final int CORES_PER_GPU = 8;
    private static final long MEMORY_PER_GPU_MIB = 128 << 10;
    private static final int SHARDS = 8;

    /** How the GPUs reach each other. */
    enum Wiring {
        /** Every pair alike, through an NVSwitch. */
        SWITCHED,
        /** Cubes whose edges have one link or two. No two GPUs are interchangeable. */
        CUBE_MESH,
        /** PCIe only, with a bridge on each pair, and two models of card. */
        BRIDGED
    }

    private Machines() {}

    /** Four NUMA nodes. Each PCIe switch holds two GPUs and two NICs. */
    static Hardware hardware(int gpus, Wiring wiring) {
        int coreCount = gpus * CORES_PER_GPU;
        List<Core> cores = new ArrayList<>();
        IdSet[] nodes = {IdSet.EMPTY, IdSet.EMPTY, IdSet.EMPTY, IdSet.EMPTY};
        for (int core = 0; core < coreCount; core++) {
            int node = core * nodes.length / coreCount;
            IdSet cpus = IdSet.of(core, core + coreCount);
            cores.add(new Core(node / 2, node, cpus));
            nodes[node] = nodes[node].union(cpus);
        }
        Hardware.Builder builder =
                Hardware.builder()
                        .cores(cores)
                        .memoryMib(gpus * MEMORY_PER_GPU_MIB)
                        .diskMib(4 << 20);
        for (int slot = 0; slot < gpus; slot++) {
            boolean small = wiring == Wiring.BRIDGED && slot % 8 >= 6;
            IdSet local = nodes[slot * nodes.length / gpus];
            builder.device(
                    Device.builder("gpu" + slot, Device.GPU)
                            .model(small ? "NVIDIA A40" : "NVIDIA A100")
                            .memoryMib(small ? 48 << 10 : 80 << 10)
                            .shards(SHARDS)
                            .cpus(local)
                            .build());
            builder.device(
                    Device.builder("nic" + slot, Device.NIC)
                            .model("ConnectX-6")
                            .cpus(local)
                            .build());
            for (int other = 0; other < gpus; other++) {
                builder.link("gpu" + slot, "nic" + other, pcie(slot, other, gpus));
                if (other < slot) {
                    builder.link("gpu" + slot, "gpu" + other, between(slot, other, gpus, wiring));
                }
            }
        }
        return builder.build();
    }

    /** Hosts of eight GPUs, with each wiring in turn, on two sites. */
    static Cluster cluster(int size) {
        List<Hardware> kinds =
                Arrays.stream(Wiring.values()).map(wiring -> hardware(8, wiring)).toList();
        return Cluster.of(
                IntStream.range(0, size)
                        .mapToObj(
                                i ->
                                        Host.of("host" + i, kinds.get(i % kinds.size()))
                                                .withSite(i % 2 == 0 ? "east" : "west"))
                        .toList());
    }

    private static Link pcie(int slot, int other, int gpus) {
        if (slot / 2 == other / 2) {
            return Link.PIX;
        }
        if (slot * 4 / gpus == other * 4 / gpus) {
            return Link.PHB;
        }
        return slot * 2 / gpus == other * 2 / gpus ? Link.NODE : Link.SYS;
    }

    private static Link between(int slot, int other, int gpus, Wiring wiring) {
        return switch (wiring) {
            case SWITCHED -> Link.NV12;
            case BRIDGED -> slot / 2 == other / 2 ? Link.NV4 : pcie(slot, other, gpus);
            case CUBE_MESH ->
                    switch (slot ^ other) {
                        case 1, 2 -> Link.NV1;
                        case 3, 4 -> Link.NV2;
                        default -> pcie(slot, other, gpus);
                    };
        };
    }

    /** Takes each core and device with this chance, and that part of the memory. */
    static HostView busy(HostView host, double chance, Random random) {
        Hardware hardware = host.host().hardware();
        IdSet cpus = IdSet.EMPTY;
        for (Core core : hardware.cores()) {
            cpus = random.nextDouble() < chance ? cpus.union(core.cpus()) : cpus;
        }
        Set<String> devices = new LinkedHashSet<>();
        for (Device device : hardware.devices()) {
            if (random.nextDouble() < chance) {
                devices.add(device.name());
            }
        }
        long memoryMib = (long) (hardware.memoryMib().orElseThrow() * chance);
        return host.take(
                new Resources(cpus, hardware.spreadMemory(memoryMib), 0, devices, Map.of()));
    }
}
