package dev.berth.placement.hardware;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * One machine's cores, memory, disk, devices and links. Hosts that are alike may share one
 * instance.
 *
 * <p>Cores, memory and disk may each be unsaid. Requests for what is unsaid are not checked, and
 * the answer notes that.
 */
public final class Hardware {
    public static final int MAX_CPUS = 8192;
    public static final int MAX_DEVICES = 1024;
    public static final int MAX_GPUS = 64;

    /** The largest size of memory or disk: one exbibyte. */
    public static final long MAX_MIB = 1L << 40;

    private final List<Core> cores;
    private final boolean cpusAreNameless;
    private final List<NumaNode> numaNodes;
    private final OptionalLong diskMib;
    private final List<Device> devices;
    private final List<DeviceLink> links;

    private final IdSet cpus;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Map<Integer, Link> linksByPair = new TreeMap<>();
    private final int hash;

    private Hardware(Builder builder) {
        cores =
                builder.cores.stream()
                        .sorted(Comparator.comparingInt(core -> core.cpus().first()))
                        .toList();
        cpus = distinctCpus(cores);
        cpusAreNameless = builder.cpusAreNameless;
        numaNodes = builder.memory();
        diskMib = builder.diskMib;
        devices = List.copyOf(builder.devices);
        checkNumaNodes();
        indexDevices();
        for (DeviceLink link : builder.links) {
            linksByPair.put(pair(position(link.first()), position(link.second())), link.link());
        }
        links =
                linksByPair.entrySet().stream()
                        .map(
                                entry ->
                                        new DeviceLink(
                                                devices.get(entry.getKey() / MAX_DEVICES).name(),
                                                devices.get(entry.getKey() % MAX_DEVICES).name(),
                                                entry.getValue()))
                        .toList();
        hash = Objects.hash(cores, numaNodes, diskMib, devices, links);
    }

    private static IdSet distinctCpus(List<Core> cores) {
        BitSet seen = new BitSet();
        for (Core core : cores) {
            for (int cpu : core.cpus().toArray()) {
                if (seen.get(cpu)) {
                    throw new IllegalArgumentException("CPU " + cpu + " is in two cores");
                }
                seen.set(cpu);
            }
        }
        checkCount("CPUs", seen.cardinality(), MAX_CPUS);
        return IdSet.copyOf(seen);
    }

    private void checkNumaNodes() {
        Set<Integer> ids = new HashSet<>();
        for (NumaNode node : numaNodes) {
            if (!ids.add(node.id())) {
                throw new IllegalArgumentException("NUMA node " + node.id() + " is listed twice");
            }
        }
        for (Core core : cores) {
            if (!ids.isEmpty() && !ids.contains(core.numaNode())) {
                throw new IllegalArgumentException(
                        "CPU "
                                + core.cpus().first()
                                + " is on NUMA node "
                                + core.numaNode()
                                + ", which is not listed");
            }
        }
    }

    private void indexDevices() {
        checkCount("devices", devices.size(), MAX_DEVICES);
        checkCount("GPUs", devices.stream().filter(Device::isGpu).count(), MAX_GPUS);
        for (Device device : devices) {
            if (positions.put(device.name(), positions.size()) != null) {
                throw new IllegalArgumentException("two devices are named " + device.name());
            }
        }
    }

    private static void checkCount(String what, long count, int limit) {
        if (count > limit) {
            throw new IllegalArgumentException(
                    "a host may have at most " + limit + " " + what + ", not " + count);
        }
    }

    static void checkSize(String what, long mib) {
        if (mib < 0 || mib > MAX_MIB) {
            throw new IllegalArgumentException(what + " must be between 0 and " + MAX_MIB + " MiB");
        }
    }

    private static int pair(int first, int second) {
        return Math.min(first, second) * MAX_DEVICES + Math.max(first, second);
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        Builder builder =
                new Builder()
                        .cores(cores)
                        .cpusAreNameless(cpusAreNameless)
                        .numaNodes(numaNodes)
                        .devices(devices)
                        .links(links);
        diskMib.ifPresent(builder::diskMib);
        return builder;
    }

    /** The cores, by their lowest CPU id. Empty if unsaid. */
    public List<Core> cores() {
        return cores;
    }

    /** All CPU ids. */
    public IdSet cpus() {
        return cpus;
    }

    /**
     * Whether its CPUs are only counted, because something else chooses them. Their ids, sockets
     * and NUMA nodes then stand for nothing, and must not be shown.
     */
    public boolean cpusAreNameless() {
        return cpusAreNameless;
    }

    /** Every CPU of the cores that have a CPU in {@code some}. */
    public IdSet wholeCores(IdSet some) {
        BitSet whole = new BitSet();
        for (Core core : cores) {
            if (some.intersects(core.cpus())) {
                for (int cpu : core.cpus().toArray()) {
                    whole.set(cpu);
                }
            }
        }
        return IdSet.copyOf(whole);
    }

    /** The NUMA nodes, by id. Empty if memory is unsaid. */
    public List<NumaNode> numaNodes() {
        return numaNodes;
    }

    public OptionalLong memoryMib() {
        return numaNodes.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(numaNodes.stream().mapToLong(NumaNode::memoryMib).sum());
    }

    /** Deals an amount, up to all there is, over the NUMA nodes in proportion to their sizes. */
    public Map<Integer, Long> spreadMemory(long mib) {
        Map<Integer, Long> spread = new TreeMap<>();
        long room = memoryMib().orElse(0);
        long left = Math.min(mib, room);
        for (NumaNode node : numaNodes) {
            long fair = Math.round((double) left * node.memoryMib() / Math.max(1, room));
            room -= node.memoryMib();
            long part =
                    Math.clamp(fair, Math.max(0, left - room), Math.min(left, node.memoryMib()));
            spread.put(node.id(), part);
            left -= part;
        }
        return spread;
    }

    public OptionalLong diskMib() {
        return diskMib;
    }

    public List<Device> devices() {
        return devices;
    }

    public Optional<Device> device(String name) {
        return Optional.ofNullable(positions.get(name)).map(devices::get);
    }

    /** Where the named device is in {@link #devices}. */
    public int position(String name) {
        Integer position = positions.get(name);
        if (position == null) {
            throw new IllegalArgumentException("no device is named " + name);
        }
        return position;
    }

    /** The links that were stated, each once, in device order. */
    public List<DeviceLink> links() {
        return links;
    }

    /** The stated link; or else NODE if the two have a local CPU in common, and SYS if not. */
    public Link link(String first, String second) {
        int one = position(first);
        int other = position(second);
        Link stated = linksByPair.get(pair(one, other));
        if (stated != null) {
            return stated;
        }
        IdSet near = devices.get(one).cpus();
        IdSet far = devices.get(other).cpus();
        return near.isEmpty() || far.isEmpty() || near.intersects(far) ? Link.NODE : Link.SYS;
    }

    /** The farthest link between any two of the named devices; empty for fewer than two. */
    public Optional<Link> worstLink(List<String> names) {
        List<Link> all = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            for (int j = 0; j < i; j++) {
                all.add(link(names.get(i), names.get(j)));
            }
        }
        return all.stream().max(Comparator.naturalOrder());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Hardware that
                        && hash == that.hash
                        && cores.equals(that.cores)
                        && cpusAreNameless == that.cpusAreNameless
                        && numaNodes.equals(that.numaNodes)
                        && diskMib.equals(that.diskMib)
                        && devices.equals(that.devices)
                        && links.equals(that.links));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return "Hardware[cores=%s, numaNodes=%s, diskMib=%s, devices=%s, links=%s]"
                .formatted(cores, numaNodes, diskMib, devices, links);
    }

    /**
     * Builds hardware. Methods that take a list replace what was there; the others add to it.
     * Anything wrong is an {@link IllegalArgumentException} with a message fit for the user.
     */
    public static final class Builder {
        private List<Core> cores = List.of();
        private boolean cpusAreNameless;
        private List<NumaNode> numaNodes = List.of();
        private OptionalLong memoryMib = OptionalLong.empty();
        private OptionalLong diskMib = OptionalLong.empty();
        private List<Device> devices = new ArrayList<>();
        private List<DeviceLink> links = new ArrayList<>();

        private Builder() {}

        public Builder cores(List<Core> cores) {
            this.cores = List.copyOf(cores);
            return this;
        }

        /**
         * Cores in the usual numbering, with a NUMA node to each socket: thread t of core c is CPU
         * c + t * (cores in the host).
         */
        public Builder cores(int sockets, int coresPerSocket, int threadsPerCore) {
            if (sockets < 1 || coresPerSocket < 1 || threadsPerCore < 1) {
                throw new IllegalArgumentException(
                        "sockets, cores and threads must each be at least 1");
            }
            checkCount(
                    "CPUs", (long) ((double) sockets * coresPerSocket * threadsPerCore), MAX_CPUS);
            int count = sockets * coresPerSocket;
            List<Core> made = new ArrayList<>();
            for (int core = 0; core < count; core++) {
                int[] threads = new int[threadsPerCore];
                for (int thread = 0; thread < threadsPerCore; thread++) {
                    threads[thread] = core + thread * count;
                }
                made.add(new Core(core / coresPerSocket, core / coresPerSocket, IdSet.of(threads)));
            }
            return cores(made);
        }

        public Builder cpusAreNameless(boolean cpusAreNameless) {
            this.cpusAreNameless = cpusAreNameless;
            return this;
        }

        /** Memory node by node, in place of {@link #memoryMib}. */
        public Builder numaNodes(List<NumaNode> numaNodes) {
            this.numaNodes = List.copyOf(numaNodes);
            memoryMib = OptionalLong.empty();
            return this;
        }

        /**
         * Memory in all, split evenly over the cores' NUMA nodes, in place of {@link #numaNodes}.
         */
        public Builder memoryMib(long memoryMib) {
            checkSize("memory", memoryMib);
            this.memoryMib = OptionalLong.of(memoryMib);
            return this;
        }

        public Builder diskMib(long diskMib) {
            checkSize("disk", diskMib);
            this.diskMib = OptionalLong.of(diskMib);
            return this;
        }

        public Builder device(Device device) {
            devices.add(device);
            return this;
        }

        public Builder devices(List<Device> devices) {
            this.devices = new ArrayList<>(devices);
            return this;
        }

        /** States a link. A later word on the same pair wins. */
        public Builder link(String first, String second, Link link) {
            links.add(new DeviceLink(first, second, link));
            return this;
        }

        public Builder links(List<DeviceLink> links) {
            this.links = new ArrayList<>(links);
            return this;
        }

        public Hardware build() {
            return new Hardware(this);
        }

        private List<NumaNode> memory() {
            if (memoryMib.isEmpty()) {
                return numaNodes.stream().sorted(Comparator.comparingInt(NumaNode::id)).toList();
            }
            int[] ids =
                    cores.isEmpty()
                            ? new int[] {0}
                            : cores.stream().mapToInt(Core::numaNode).distinct().sorted().toArray();
            long total = memoryMib.getAsLong();
            return IntStream.range(0, ids.length)
                    .mapToObj(
                            i ->
                                    new NumaNode(
                                            ids[i],
                                            total / ids.length + (i < total % ids.length ? 1 : 0)))
                    .toList();
        }
    }
}
