package dev.berth.placement.index;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One kind of hardware, worked into the tables that the search reads.
 *
 * <p>A <i>position</i> is a place in the hardware's list of devices. A <i>gpu</i> is a place among
 * its GPUs, and a set of them is the bits of a long, as is a set of zones. A <i>level</i> is a
 * place among the link classes that occur here, closest first.
 */
public final class Topology {
    // Each level counts for so much less than the one before that closer links decide.
    private static final double AFFINITY_STEP = 1.0 / 32;

    private final Hardware hardware;
    private final List<Zone> zones;
    private final boolean coarse;
    private final long[] socketZones;
    private final long[] localZones;
    private final int[] gpus;
    private final List<Link> levels;
    private final byte[][] levelOf;
    private final long[][] within;
    private final double[][] affinity;
    private final long[] sameModel;
    private final long[] twins;
    private final long[] twinsForDevices;

    public Topology(Hardware hardware) {
        this.hardware = hardware;
        List<Device> devices = hardware.devices();
        List<Zone> exact = Zone.exact(hardware);
        coarse = exact.isEmpty() && !hardware.cores().isEmpty();
        zones = coarse ? Zone.coarse(hardware) : exact;
        socketZones = new long[zones.isEmpty() ? 0 : zones.getLast().socket() + 1];
        localZones = new long[devices.size()];
        for (int zone = 0; zone < zones.size(); zone++) {
            socketZones[zones.get(zone).socket()] |= 1L << zone;
            for (int position = 0; position < devices.size(); position++) {
                if (zones.get(zone).cores().stream().allMatch(devices.get(position)::isLocalTo)) {
                    localZones[position] |= 1L << zone;
                }
            }
        }
        gpus = IntStream.range(0, devices.size()).filter(i -> devices.get(i).isGpu()).toArray();
        levelOf = new byte[gpus.length][devices.size()];
        levels = readLinks();
        within = new long[levels.size()][devices.size()];
        affinity = new double[gpus.length][gpus.length];
        sameModel = new long[gpus.length];
        twins = new long[gpus.length];
        twinsForDevices = new long[gpus.length];
        for (int gpu = 0; gpu < gpus.length; gpu++) {
            relate(gpu);
        }
    }

    private List<Link> readLinks() {
        List<Device> devices = hardware.devices();
        Link[][] links = new Link[gpus.length][devices.size()];
        Set<Link> seen = EnumSet.of(Link.SYS);
        for (int gpu = 0; gpu < gpus.length; gpu++) {
            for (int position = 0; position < devices.size(); position++) {
                links[gpu][position] =
                        position == gpus[gpu]
                                ? Link.SYS
                                : hardware.link(gpu(gpu).name(), devices.get(position).name());
                seen.add(links[gpu][position]);
            }
        }
        List<Link> found = List.copyOf(seen);
        for (int gpu = 0; gpu < gpus.length; gpu++) {
            for (int position = 0; position < devices.size(); position++) {
                levelOf[gpu][position] = (byte) found.indexOf(links[gpu][position]);
            }
        }
        return found;
    }

    private void relate(int gpu) {
        for (int position = 0; position < localZones.length; position++) {
            for (int level = levelOf[gpu][position]; level < levels.size(); level++) {
                within[level][position] |= position == gpus[gpu] ? 0 : 1L << gpu;
            }
        }
        for (int other = 0; other < gpus.length; other++) {
            boolean sameZones = gpuZones(gpu) == gpuZones(other);
            boolean oneModel = gpu(gpu).label().equals(gpu(other).label());
            if (other != gpu) {
                affinity[gpu][other] =
                        Math.pow(AFFINITY_STEP, level(gpu, gpus[other]))
                                + (sameZones ? Math.pow(AFFINITY_STEP, levels.size() - 1) : 0);
            }
            sameModel[gpu] |= oneModel ? 1L << other : 0;
            if (sameZones
                    && oneModel
                    && gpu(gpu).memoryMib() == gpu(other).memoryMib()
                    && gpu(gpu).shards() == gpu(other).shards()) {
                twins[gpu] |= linkedAlike(gpu, other, true) ? 1L << other : 0;
                twinsForDevices[gpu] |= linkedAlike(gpu, other, false) ? 1L << other : 0;
            }
        }
    }

    private boolean linkedAlike(int one, int other, boolean toGpusOnly) {
        for (int position = 0; position < localZones.length; position++) {
            if (position != gpus[one]
                    && position != gpus[other]
                    && levelOf[one][position] != levelOf[other][position]
                    && (!toGpusOnly || device(position).isGpu())) {
                return false;
            }
        }
        return true;
    }

    public Hardware hardware() {
        return hardware;
    }

    public boolean hasCores() {
        return !zones.isEmpty();
    }

    /** Whether the host has so many zones that its sockets are not told apart. */
    public boolean isCoarse() {
        return coarse;
    }

    public int zoneCount() {
        return zones.size();
    }

    public Zone zone(int zone) {
        return zones.get(zone);
    }

    public long allZones() {
        return zones.isEmpty() ? 0 : -1L >>> (Long.SIZE - zones.size());
    }

    public int socketCount() {
        return socketZones.length;
    }

    public long socketZones(int socket) {
        return socketZones[socket];
    }

    public int deviceCount() {
        return localZones.length;
    }

    public Device device(int position) {
        return hardware.devices().get(position);
    }

    public long localZones(int position) {
        return localZones[position];
    }

    public int gpuCount() {
        return gpus.length;
    }

    public int position(int gpu) {
        return gpus[gpu];
    }

    public Device gpu(int gpu) {
        return device(gpus[gpu]);
    }

    public long gpuZones(int gpu) {
        return localZones[gpus[gpu]];
    }

    /** Never empty: the last is always SYS. */
    public List<Link> levels() {
        return levels;
    }

    /** The farthest level that is at least as close as the link, or -1 if there is none. */
    public int levelWithin(Link link) {
        int level = levels.size() - 1;
        while (level >= 0 && !levels.get(level).isAtLeastAsCloseAs(link)) {
            level--;
        }
        return level;
    }

    public int level(int gpu, int position) {
        return levelOf[gpu][position];
    }

    /** The other GPUs that are no farther than a level from a device. */
    public long gpusWithin(int level, int position) {
        return within[level][position];
    }

    /** How much is lost by giving two GPUs to different jobs. */
    public double affinity(int gpu, int other) {
        return affinity[gpu][other];
    }

    public long sameModel(int gpu) {
        return sameModel[gpu];
    }

    /** The GPUs that could stand in for this one, itself included. */
    public long twins(int gpu, boolean otherDevicesMatter) {
        return otherDevicesMatter ? twinsForDevices[gpu] : twins[gpu];
    }
}
