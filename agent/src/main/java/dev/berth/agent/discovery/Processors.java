package dev.berth.agent.discovery;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Reads the cores that this process may run on. */
final class Processors {
    static final String NODE = "/sys/devices/system/node/node";
    private static final String CPU = "/sys/devices/system/cpu/cpu";

    private Processors() {}

    static List<Core> read(SystemFiles files, ControlGroups groups, List<String> notes) {
        Optional<BitSet> listed = files.idList("/sys/devices/system/cpu/online");
        Optional<BitSet> allowed = allowed(files, groups);
        BitSet online = listed.or(() -> allowed).orElseGet(() -> assumed(notes));
        BitSet ours = (BitSet) allowed.orElse(online).clone();
        // LXCFS renumbers the online list, but only the kernel's numbers can be pinned to.
        if (ours.intersects(online)) {
            ours.and(online);
        }
        if (ours.cardinality() < online.cardinality()) {
            notes.add(
                    "Using CPUs "
                            + IdSet.copyOf(ours)
                            + " of "
                            + IdSet.copyOf(online)
                            + ": Berth's affinity or cpuset allows no more.");
        }
        return cores(files, ours);
    }

    /** The ids of the machine's NUMA nodes. A kernel built without NUMA has none. */
    static int[] numaNodes(SystemFiles files) {
        return files.idList("/sys/devices/system/node/online").orElseGet(BitSet::new).stream()
                .toArray();
    }

    /** The kernel keeps the affinity mask within the cpuset, so the mask says it all. */
    private static Optional<BitSet> allowed(SystemFiles files, ControlGroups groups) {
        Optional<BitSet> allowed =
                files.field("/proc/self/status", "Cpus_allowed_list")
                        .flatMap(SystemFiles::parseIdList);
        for (String folder : groups.folders("cpuset")) {
            allowed =
                    allowed.or(() -> files.idList(folder + "/cpuset.cpus.effective"))
                            .or(() -> files.idList(folder + "/cpuset.effective_cpus"));
        }
        return allowed;
    }

    private static BitSet assumed(List<String> notes) {
        BitSet cpus = new BitSet();
        cpus.set(0, Runtime.getRuntime().availableProcessors());
        notes.add("Neither /sys nor /proc lists the CPUs; assuming " + IdSet.copyOf(cpus) + ".");
        return cpus;
    }

    /** Groups by sibling lists, because core ids repeat across the dies of one package. */
    private static List<Core> cores(SystemFiles files, BitSet ours) {
        int[] nodeOfCpu = nodeOfCpu(files);
        List<Long> packages = new ArrayList<>();
        List<Core> cores = new ArrayList<>();
        BitSet left = (BitSet) ours.clone();
        for (int cpu = left.nextSetBit(0); cpu >= 0; cpu = left.nextSetBit(cpu)) {
            String topology = CPU + cpu + "/topology/";
            BitSet threads = files.idList(topology + "thread_siblings_list").orElseGet(BitSet::new);
            threads.set(cpu);
            threads.and(left);
            left.andNot(threads);
            // Package ids are labels: -1 on some virtual machines, in the thousands on Arm.
            long label = files.number(topology + "physical_package_id").orElse(-1L);
            if (!packages.contains(label)) {
                packages.add(label);
            }
            cores.add(new Core(packages.indexOf(label), nodeOfCpu[cpu], IdSet.copyOf(threads)));
        }
        return cores;
    }

    private static int[] nodeOfCpu(SystemFiles files) {
        int[] nodeOfCpu = new int[Hardware.MAX_CPUS];
        for (int node : numaNodes(files)) {
            files.idList(NODE + node + "/cpulist").orElseGet(BitSet::new).stream()
                    .forEach(cpu -> nodeOfCpu[cpu] = node);
        }
        return nodeOfCpu;
    }
}
