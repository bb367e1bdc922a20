package dev.berth.scheduler;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.ledger.Calendar;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.ledger.Ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Moves a lease off hardware that it cannot use, onto devices of the same models, for the same
 * time.
 */
final class LeaseRepair {
    private final Allocator allocator;

    LeaseRepair(Allocator allocator) {
        this.allocator = allocator;
    }

    /** Replaces what is out of service, or tells the owner once that it cannot. */
    void mend(Change change, Lease lease) {
        if (lease.spec().maintenance()
                || (lease.phase() != Lease.Phase.BOOKED && lease.phase() != Lease.Phase.ACTIVE)) {
            return;
        }
        Lease mended = lease;
        String unmended = "";
        for (int position = 0; position < lease.spec().parts().size(); position++) {
            Optional<String> fault =
                    fault(change.state(), mended.slot().orElseThrow().parts().get(position));
            if (fault.isPresent()) {
                Optional<Lease> moved = move(change, mended, position, fault.get());
                mended = moved.orElse(mended);
                unmended = moved.isPresent() ? unmended : fault.get();
            }
        }
        if (!unmended.equals(mended.note())) {
            Lease noted = change.save(mended.withNote(unmended));
            if (!unmended.isEmpty()) {
                change.tell(
                        Notice.Kind.LEASE_IMPAIRED,
                        noted,
                        unmended + ", and nothing equal is free");
            }
        }
    }

    /**
     * At its start. If it cannot move it starts all the same, and gets the rest of its hardware as
     * that is given up.
     */
    Lease clearOfLateClaims(Change change, Lease lease) {
        Lease moved = lease;
        for (int position = 0;
                !lease.spec().maintenance() && position < lease.spec().parts().size();
                position++) {
            List<Claim> late =
                    Calendar.forLeases(
                                    change.state().ledger().minus(new Holder.OfLease(lease.name())),
                                    change.now())
                            .inTheWay(
                                    moved.slot().orElseThrow().parts().get(position),
                                    change.now(),
                                    Optional.of(Duration.ZERO.minus(Claim.CLEARING).plusMillis(1)));
            if (!late.isEmpty()) {
                String why = late.getFirst().holder().label() + " has not given up its hardware";
                Optional<Lease> elsewhere = move(change, moved, position, why);
                if (elsewhere.isEmpty()) {
                    change.tell(
                            Notice.Kind.LEASE_IMPAIRED, moved, why + ", and nothing equal is free");
                }
                moved = elsewhere.orElse(moved);
            }
        }
        return moved;
    }

    private static Optional<String> fault(SchedulerState state, Placement placement) {
        ClusterView view = state.ledger().view();
        for (HostPlacement part : placement.hosts()) {
            if (!view.contains(part.host())) {
                return Optional.of(part.host() + " has left the cluster");
            }
            HostView host = view.host(part.host());
            for (Outage outage : host.outages()) {
                if ((outage.isWholeHost() && !state.roster().isWaitedOut(part.host(), outage))
                        || part.resources().deviceNames().contains(outage.device())) {
                    return Optional.of(
                            (outage.isWholeHost() ? "" : outage.device() + " on ")
                                    + part.host()
                                    + " is out of service: "
                                    + outage.reason());
                }
            }
            for (String name : part.resources().deviceNames()) {
                if (host.host().hardware().device(name).isEmpty()) {
                    return Optional.of(name + " on " + part.host() + " is gone");
                }
            }
        }
        return Optional.empty();
    }

    /**
     * A part in which jobs run stays on its hosts and cores, and only exchanges devices that they
     * do not hold.
     */
    private Optional<Lease> move(Change change, Lease lease, int position, String why) {
        SchedulerState state = change.state();
        Holder holder = new Holder.OfLease(lease.name());
        Slot slot = lease.slot().orElseThrow();
        Instant from = slot.start().isAfter(change.now()) ? slot.start() : change.now();
        Ledger others = state.ledger().minus(holder);
        Request request = lease.spec().parts().get(position).request();
        Entitlement entitlement = new Entitlement(state, lease.spec().project());
        ClusterView free =
                Calendar.forLeases(others, change.now())
                        .during(
                                entitlement.confine(others.view(), List.of(request)),
                                from,
                                Optional.of(Duration.between(from, slot.end())));
        List<Placement> parts = new ArrayList<>(slot.parts());
        Placement old = parts.remove(position);
        for (Placement other : parts) {
            free =
                    free.minus(
                            new Placement(
                                    other.hosts().stream()
                                            .filter(part -> others.view().contains(part.host()))
                                            .toList(),
                                    ""));
        }
        List<HostPlacement> inUse =
                state.ledger().children(holder).stream()
                        .flatMap(job -> job.placement().hosts().stream())
                        .toList();
        Optional<Placement> replacement = exchange(free, request, old, inUse);
        if (replacement.isEmpty()
                && inUse.stream().noneMatch(part -> old.on(part.host()).isPresent())) {
            replacement = allocator.allocate(sameModels(free, old), request);
        }
        if (replacement.isEmpty()) {
            return Optional.empty();
        }
        parts.add(position, replacement.get());
        if (entitlement
                .barrier(holder, parts, slot.start(), Optional.of(slot.length()), change.now())
                .isPresent()) {
            return Optional.empty();
        }
        Lease moved = change.save(lease.with(new Slot(slot.start(), slot.end(), parts)));
        change.tell(Notice.Kind.LEASE_MOVED, moved, why);
        return Optional.of(moved);
    }

    private static ClusterView sameModels(ClusterView view, Placement old) {
        Map<String, Set<String>> models = new HashMap<>();
        for (HostPlacement part : old.hosts()) {
            for (String name :
                    view.contains(part.host())
                            ? part.resources().deviceNames()
                            : List.<String>of()) {
                view.host(part.host())
                        .host()
                        .hardware()
                        .device(name)
                        .ifPresent(
                                device ->
                                        models.computeIfAbsent(device.kind(), _ -> new HashSet<>())
                                                .add(device.model()));
            }
        }
        return Masks.withoutDevices(
                view,
                view.cluster().hosts().stream().map(Host::name).toList(),
                device ->
                        !models.getOrDefault(device.kind(), Set.of(device.model()))
                                .contains(device.model()),
                "another model");
    }

    /**
     * The placement with each failed device exchanged for its like on the same host, if that still
     * meets the request.
     */
    private Optional<Placement> exchange(
            ClusterView free, Request request, Placement old, List<HostPlacement> inUse) {
        if (!old.hostNames().stream().allMatch(free::contains)) {
            return Optional.empty();
        }
        // Each exchange is judged as if the devices that have yet to be exchanged were well.
        ClusterView lenient = free;
        for (HostPlacement part : old.hosts()) {
            HostView host = free.host(part.host());
            List<Outage> others = new ArrayList<>(host.outages());
            others.removeIf(outage -> part.resources().deviceNames().contains(outage.device()));
            lenient = lenient.with(host.withOutages(others));
        }
        Placement changed = old;
        for (HostPlacement part : old.hosts()) {
            HostView host = free.host(part.host());
            for (Device device : host.host().hardware().devices()) {
                if (holds(part, host, device)
                        && !host.isInService(device.name())
                        && inUse.stream().noneMatch(job -> holds(job, host, device))) {
                    changed = withSpare(lenient, request, changed, host, device).orElse(changed);
                }
            }
        }
        return !changed.equals(old) && allocator.satisfies(free, request, changed)
                ? Optional.of(changed)
                : Optional.empty();
    }

    private static boolean holds(HostPlacement part, HostView host, Device device) {
        return part.host().equals(host.name())
                && part.resources().deviceNames().contains(device.name());
    }

    private Optional<Placement> withSpare(
            ClusterView view, Request request, Placement old, HostView host, Device failed) {
        HostPlacement part = old.on(host.name()).orElseThrow();
        List<Device> devices = host.host().hardware().devices();
        for (Device spare : devices) {
            if (spare.kind().equals(failed.kind())
                    && spare.model().equals(failed.model())
                    && host.isInService(spare.name())
                    && !holds(part, host, spare)) {
                List<HostPlacement> parts = new ArrayList<>(old.hosts());
                parts.set(parts.indexOf(part), exchanged(part, devices, failed, spare));
                Placement changed = new Placement(parts, old.partition());
                if (allocator.satisfies(view, request, changed)) {
                    return Optional.of(changed);
                }
            }
        }
        return Optional.empty();
    }

    private static HostPlacement exchanged(
            HostPlacement part, List<Device> devices, Device failed, Device spare) {
        Function<Collection<String>, List<String>> renamed =
                names ->
                        devices.stream()
                                .filter(
                                        device ->
                                                !device.equals(failed)
                                                        && names.contains(
                                                                (device.equals(spare)
                                                                                ? failed
                                                                                : device)
                                                                        .name()))
                                .map(Device::name)
                                .toList();
        Resources held = part.resources();
        Map<String, Long> shares = new HashMap<>(held.shares());
        Optional.ofNullable(shares.remove(failed.name()))
                .ifPresent(units -> shares.put(spare.name(), units));
        return new HostPlacement(
                part.host(),
                new Resources(
                        held.cpus(),
                        held.memoryByNode(),
                        held.diskMib(),
                        new LinkedHashSet<>(renamed.apply(held.devices())),
                        shares),
                part.tasks().stream()
                        .map(
                                task ->
                                        new Task(
                                                task.rank(),
                                                task.cpus(),
                                                task.affinity(),
                                                renamed.apply(task.devices()),
                                                task.memoryNodes()))
                        .toList());
    }
}
