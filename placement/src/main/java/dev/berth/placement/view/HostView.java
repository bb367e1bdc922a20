package dev.berth.placement.view;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.index.FreeParts;
import dev.berth.placement.index.Supply;
import dev.berth.placement.index.Topology;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A host and what is free on it. Immutable. */
public final class HostView {
    private final Host host;
    private final Resources capacity;
    private final Resources taken;
    private final List<Outage> outages;

    private HostView(Host host, Resources capacity, Resources taken, List<Outage> outages) {
        this.host = host;
        this.capacity = capacity;
        this.taken = taken;
        this.outages = outages;
    }

    /** The host with nothing taken and everything in service. */
    public static HostView empty(Host host) {
        Hardware hardware = host.hardware();
        Set<String> devices = new LinkedHashSet<>();
        hardware.devices().forEach(device -> devices.add(device.name()));
        Resources all =
                new Resources(
                        hardware.cpus(),
                        hardware.spreadMemory(Long.MAX_VALUE),
                        hardware.diskMib().orElse(0),
                        devices,
                        Map.of());
        Resources system =
                new Resources(
                        hardware.wholeCores(host.systemCpus()),
                        hardware.spreadMemory(host.systemMemoryMib()),
                        0,
                        Set.of(),
                        Map.of());
        return of(host, all.minus(system));
    }

    /** As {@link #empty}, but with only so much to give. */
    public static HostView of(Host host, Resources capacity) {
        return new HostView(host, capacity, Resources.NONE, List.of());
    }

    public Host host() {
        return host;
    }

    public String name() {
        return host.name();
    }

    /**
     * All that could ever be given: the hardware less the system's part, or a parent's allocation.
     */
    public Resources capacity() {
        return capacity;
    }

    public Resources taken() {
        return taken;
    }

    public List<Outage> outages() {
        return outages;
    }

    /** Whether the host itself is in service, whatever the state of its devices. */
    public boolean isInService() {
        return isInService("");
    }

    /** Whether neither the named device nor the host is out of service. */
    public boolean isInService(String device) {
        for (int at = 0; at < outages.size(); at++) {
            Outage outage = outages.get(at);
            if (outage.isWholeHost() || outage.device().equals(device)) {
                return false;
            }
        }
        return true;
    }

    /**
     * What can be given now. A device that is wholly free is among the devices; what is left of a
     * shared card is among the shares.
     */
    public Resources free() {
        if (!isInService()) {
            return Resources.NONE;
        }
        Set<String> whole = new LinkedHashSet<>();
        Map<String, Long> parts = new HashMap<>();
        for (Device device : host.hardware().devices()) {
            long units = freeUnits(device);
            if (units == device.shareUnits() && capacity.devices().contains(device.name())) {
                whole.add(device.name());
            } else if (units > 0) {
                parts.put(device.name(), units);
            }
        }
        Resources rest = capacity.minus(taken);
        return new Resources(rest.cpus(), rest.memoryByNode(), rest.diskMib(), whole, parts);
    }

    /** Whether the whole core can be given now. */
    public boolean isFree(Core core) {
        return capacity.cpus().containsAll(core.cpus())
                && !taken.cpus().intersects(core.cpus())
                && isInService();
    }

    /** How much of a NUMA node's memory can be given now. */
    public long freeMemoryMib(int node) {
        long rest =
                Amounts.of(capacity.memoryByNode()).amount(node)
                        - Amounts.of(taken.memoryByNode()).amount(node);
        return isInService() ? Math.max(0, rest) : 0;
    }

    /** Whether a job that does not book the device could still use it, as NICs are used. */
    public boolean isReachable(Device device) {
        return isInService(device.name()) && (!device.dedicated() || freeUnits(device) > 0);
    }

    /** What is free, as the counts that the search works on. */
    Supply supply(Topology topology) {
        int[] cores = new int[topology.zoneCount()];
        int cpus = 0;
        IdSet spare = isInService() ? capacity.cpus().minus(taken.cpus()) : IdSet.EMPTY;
        for (int zone = 0; zone < cores.length && !spare.isEmpty(); zone++) {
            List<Core> all = topology.zone(zone).cores();
            for (int core = 0; core < all.size(); core++) {
                cores[zone] += spare.containsAll(all.get(core).cpus()) ? 1 : 0;
            }
            cpus += cores[zone] * topology.zone(zone).threads();
        }
        List<Device> devices = host.hardware().devices();
        long[] units = new long[devices.size()];
        for (int i = 0; i < units.length; i++) {
            long free = freeUnits(devices.get(i));
            units[i] = free > 0 || isReachable(devices.get(i)) ? free : FreeParts.UNREACHABLE;
        }
        long wholeGpus = 0;
        int usableGpus = 0;
        for (int gpu = 0; gpu < topology.gpuCount(); gpu++) {
            Device device = devices.get(topology.position(gpu));
            long free = units[topology.position(gpu)];
            usableGpus += free > 0 ? 1 : 0;
            if (free == device.shareUnits() && capacity.devices().contains(device.name())) {
                wholeGpus |= 1L << gpu;
            }
        }
        long memory =
                isInService()
                        ? Amounts.of(capacity.memoryByNode())
                                .plus(Amounts.of(taken.memoryByNode()), -1)
                                .total()
                        : 0;
        long disk = Math.max(0, capacity.diskMib() - taken.diskMib());
        return new Supply(
                new FreeParts(cores, units, wholeGpus),
                cpus,
                usableGpus,
                memory,
                disk,
                taken.isEmpty(),
                isInService());
    }

    /** How many of the device's {@linkplain Device#shareUnits units} can be given now. */
    public long freeUnits(Device device) {
        String name = device.name();
        if (taken.devices().contains(name) || !isInService(name)) {
            return 0;
        }
        long all =
                capacity.devices().contains(name)
                        ? device.shareUnits()
                        : Amounts.of(capacity.shares()).amount(name);
        return Math.max(0, all - Amounts.of(taken.shares()).amount(name));
    }

    /** Whether all of this is free and in service. */
    public boolean canTake(Resources wanted) {
        boolean free =
                isInService()
                        && capacity.cpus().containsAll(wanted.cpus())
                        && !taken.cpus().intersects(wanted.cpus())
                        && wanted.diskMib() <= Math.max(0, capacity.diskMib() - taken.diskMib());
        for (Map.Entry<Integer, Long> memory : wanted.memoryByNode().entrySet()) {
            free &= memory.getValue() <= freeMemoryMib(memory.getKey());
        }
        for (String name : wanted.devices()) {
            free &=
                    capacity.devices().contains(name)
                            && isInService(name)
                            && !taken.devices().contains(name)
                            && !taken.shares().containsKey(name)
                            && !wanted.shares().containsKey(name);
        }
        for (Map.Entry<String, Long> share : wanted.shares().entrySet()) {
            free &=
                    share.getValue()
                            <= host.hardware()
                                    .device(share.getKey())
                                    .map(this::freeUnits)
                                    .orElse(0L);
        }
        return free;
    }

    /**
     * Books resources that are free.
     *
     * @throws IllegalArgumentException unless {@link #canTake}
     */
    public HostView take(Resources resources) {
        if (!canTake(resources)) {
            throw new IllegalArgumentException("not free on " + name() + ": " + resources);
        }
        return minus(resources);
    }

    /**
     * Marks resources as taken whether or not they are free, in service, or even there. Amounts add
     * up, and a core with any thread taken is not given out. {@link #release} undoes this exactly
     * unless a CPU or whole device was taken twice.
     */
    public HostView minus(Resources resources) {
        return new HostView(host, capacity, taken.plus(resources), outages);
    }

    public HostView release(Resources resources) {
        return new HostView(host, capacity, taken.minus(resources), outages);
    }

    /** Replaces the list of what is out of service. */
    public HostView withOutages(List<Outage> outages) {
        return new HostView(host, capacity, taken, List.copyOf(outages));
    }

    /** The same host with nothing taken and everything in service. */
    public HostView emptied() {
        return of(host, capacity);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HostView that
                && host.equals(that.host)
                && capacity.equals(that.capacity)
                && taken.equals(that.taken)
                && outages.equals(that.outages);
    }

    @Override
    public int hashCode() {
        return Objects.hash(host, capacity, taken, outages);
    }

    @Override
    public String toString() {
        return "HostView[" + name() + ", taken=" + taken + ", outages=" + outages + "]";
    }
}
