package dev.berth.scheduler;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;

import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;
import org.pcollections.TreePMap;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Why hardware is out of service: what each host reports, and the fences. Immutable. */
record Health(
        PMap<String, List<Outage>> reported,
        PMap<String, TreePMap<String, Fence>> fences,
        PMap<String, Integer> failedLaunches,
        PSet<Fence> timed) {
    static Health of(ClusterView described) {
        PMap<String, List<Outage>> reported = HashTreePMap.empty();
        for (HostView host : described.hosts()) {
            reported =
                    host.outages().isEmpty()
                            ? reported
                            : reported.plus(host.name(), host.outages());
        }
        return new Health(
                reported, HashTreePMap.empty(), HashTreePMap.empty(), HashTreePSet.empty());
    }

    List<Outage> reported(String host) {
        return reported.getOrDefault(host, List.of());
    }

    /** By device; the whole host's is under the empty name. */
    TreePMap<String, Fence> fences(String host) {
        return fences.getOrDefault(host, TreePMap.empty());
    }

    /** A fence on a device that has gone waits for it to return. */
    List<Outage> outages(Host host) {
        List<Outage> outages = new ArrayList<>();
        for (Fence fence : fences(host.name()).values()) {
            if (fence.outage().isWholeHost()
                    || host.hardware().device(fence.outage().device()).isPresent()) {
                outages.add(fence.outage());
            }
        }
        outages.addAll(reported(host.name()));
        return outages;
    }

    Optional<Fence> nextToLift() {
        return timed.stream()
                .min(
                        Comparator.<Fence, Instant>comparing(fence -> fence.until().orElseThrow())
                                .thenComparing(Fence::host));
    }

    Health apply(Event.OfHost event) {
        return switch (event) {
            case Event.MembersSet _, Event.UsedByOthers _, Event.PresenceChanged _ -> this;
            case Event.MemberRemoved(String host) ->
                    new Health(reported.minus(host), fences, failedLaunches.minus(host), timed);
            case Event.HostReported(Host host, List<Outage> outages) ->
                    new Health(reported.plus(host.name(), outages), fences, failedLaunches, timed);
            case Event.LaunchesFailed(String host, int inARow) ->
                    new Health(reported, fences, failedLaunches.plus(host, inARow), timed);
            case Event.FenceLifted(String host, String device) -> {
                Fence old = fences(host).get(device);
                yield new Health(
                        reported,
                        fences.plus(host, fences(host).minus(device)),
                        failedLaunches,
                        old == null ? timed : timed.minus(old));
            }
            case Event.FenceSet(Fence fence) -> {
                String device = fence.outage().device();
                PSet<Fence> others = apply(new Event.FenceLifted(fence.host(), device)).timed();
                yield new Health(
                        reported,
                        fences.plus(fence.host(), fences(fence.host()).plus(device, fence)),
                        failedLaunches,
                        fence.until().isPresent() ? others.plus(fence) : others);
            }
        };
    }
}
