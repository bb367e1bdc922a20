package dev.berth.formats.inventory;

import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;

import org.jspecify.annotations.Nullable;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * What one file says of a device. Null, empty or zero is unsaid. Fields that {@link Device} has too
 * mean the same here.
 */
public final class DeviceSketch {
    public final String kind;
    public final Place place;
    public final Evidence evidence;

    /** Left empty, the device is named by kind and order. */
    public String name = "";

    public String model = "";
    public String type = "";
    public String uuid = "";

    /** In any of the usual spellings. */
    public String pciAddress = "";

    public String file = "";

    /** What the system calls a NIC, such as mlx5_0. It identifies the device as a file does. */
    public String systemName = "";

    /** The number that the maker's tool shows. */
    public @Nullable Integer index;

    public long memoryMib;

    /** Local CPUs, in the kernel's numbers. */
    public IdSet cpus = IdSet.EMPTY;

    /** Local cores in Slurm's numbers: from 0, socket by socket, threads not counted. */
    public IdSet logicalCores = IdSet.EMPTY;

    /** The NUMA node, for a file that gives no CPUs. */
    public @Nullable Integer numaNode;

    public int shards;
    public boolean dedicated;
    public boolean onlyByType;
    public final Map<String, Attribute> attributes = new LinkedHashMap<>();

    /** The card of the same sketch that this is a slice of. A sliced card is not given whole. */
    public @Nullable DeviceSketch parent;

    public boolean busy;
    public int busyShards;

    /** Why it is out of service; null if it is in service. */
    public @Nullable String outage;

    DeviceSketch(String kind, Place place, Evidence evidence) {
        this.kind = kind.toLowerCase(Locale.ROOT);
        this.place = place;
        this.evidence = evidence;
    }
}
