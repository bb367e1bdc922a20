package dev.berth.placement.view;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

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
        for (Outage outage : outages) {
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

    /** How many of the device's {@linkplain Device#shareUnits units} can be given now. */
    public long freeUnits(Device device) {
        String name = device.name();
        if (taken.devices().contains(name) || !isInService(name)) {
            return 0;
        }
        long all =
                capacity.devices().contains(name)
                        ? device.shareUnits()
                        : capacity.shares().getOrDefault(name, 0L);
        return Math.max(0, all - taken.shares().getOrDefault(name, 0L));
    }

    /** Whether all of this is free and in service. */
    public boolean canTake(Resources wanted) {
        Resources free = free();
        for (Map.Entry<String, Long> share : wanted.shares().entrySet()) {
            long units = host.hardware().device(share.getKey()).map(this::freeUnits).orElse(0L);
            if (share.getValue() > units || wanted.devices().contains(share.getKey())) {
                return false;
            }
        }
        Resources lacking = wanted.minus(free);
        return isInService()
                && lacking.cpus().isEmpty()
                && lacking.memoryByNode().isEmpty()
                && lacking.diskMib() == 0
                && lacking.devices().isEmpty();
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
