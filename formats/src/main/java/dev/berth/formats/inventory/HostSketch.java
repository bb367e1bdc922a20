package dev.berth.formats.inventory;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.hardware.NumaNode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What one file says of a host, or of many alike. Null, empty or zero is unsaid. */
public final class HostSketch {
    /** Counts of cores, from a file that does not say how the kernel numbers them. */
    public record Shape(int sockets, int coresPerSocket, int threadsPerCore) {}

    /** How close two of this sketch's devices are. */
    public record Wire(DeviceSketch first, DeviceSketch second, Link link) {}

    /** Empty for the cluster's only host. */
    public final List<String> names;

    public final Place place;
    public final Evidence evidence;

    /** What to call the only host if no file names it. */
    public String suggestedName = "";

    /** The cores with the kernel's CPU numbers. These beat a {@link #shape}. */
    public List<Core> cores = List.of();

    public @Nullable Shape shape;
    public List<NumaNode> numaNodes = List.of();
    public @Nullable Long memoryMib;
    public @Nullable Long diskMib;
    public String site = "";
    public final Set<String> features = new LinkedHashSet<>();
    public @Nullable Long weight;

    /** So many cores are kept for the system, taken as Slurm takes them: the sockets' last. */
    public int systemCoreCount;

    /** CPUs kept for the system in Slurm's numbers: core by core, a core's threads together. */
    public IdSet systemLogicalCpus = IdSet.EMPTY;

    public long systemMemoryMib;

    /** So many CPUs are in use, and the file does not say which. */
    public int busyCpuCount;

    public long busyMemoryMib;
    public long busyDiskMib;

    /** Why the whole host is out of service; null if it is in service. */
    public @Nullable String outage;

    public final List<DeviceSketch> devices = new ArrayList<>();
    public final List<Wire> links = new ArrayList<>();

    HostSketch(List<String> names, Place place, Evidence evidence) {
        this.names = List.copyOf(names);
        this.place = place;
        this.evidence = evidence;
    }

    /** Adds a device. Two devices of one sketch are never taken for the same. */
    public DeviceSketch device(String kind, Place where) {
        if (devices.size() == Hardware.MAX_DEVICES) {
            throw where.fault("too many devices; the limit is " + Hardware.MAX_DEVICES + " a host");
        }
        DeviceSketch device = new DeviceSketch(kind, where, evidence);
        devices.add(device);
        return device;
    }

    public void link(DeviceSketch first, DeviceSketch second, Link link) {
        links.add(new Wire(first, second, link));
    }
}
