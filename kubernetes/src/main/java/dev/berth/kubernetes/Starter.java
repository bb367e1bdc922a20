package dev.berth.kubernetes;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Lists;
import com.google.common.collect.Table;

import dev.berth.kubernetes.claims.ClaimAllocations;
import dev.berth.kubernetes.claims.DeviceId;
import dev.berth.kubernetes.claims.Offer;
import dev.berth.kubernetes.nodes.NodeHost;
import dev.berth.kubernetes.nodes.PodSizes;
import dev.berth.kubernetes.nodes.Size;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Outage;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.AllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Confirms that what the scheduler chose is still free in Kubernetes, and writes it into claims.
 * The API server checks none of this. Thread-safe.
 */
final class Starter {
    /** The start cannot go ahead where it was placed. */
    static final class Obstacle extends Exception {
        Obstacle(String why) {
            super(why, null, false, false);
        }

        String why() {
            return requireNonNull(getMessage());
        }
    }

    private final Mirror mirror;
    private final Writes writes;
    private final NodeBook nodeBook;

    /** By node and uid, the pods that are about to be bound. */
    private final Table<String, String, Pod> expected = HashBasedTable.create();

    Starter(Mirror mirror, Writes writes, NodeBook nodeBook) {
        this.mirror = mirror;
        this.writes = writes;
        this.nodeBook = nodeBook;
    }

    NodeHost node(HostPlacement part) throws Obstacle {
        NodeHost node = nodeBook.stock().hosts().get(part.host());
        if (node == null) {
            throw new Obstacle(part.host() + " has left the cluster");
        }
        for (Outage outage : node.outages()) {
            if (outage.isWholeHost() || part.resources().devices().contains(outage.device())) {
                throw new Obstacle(
                        (outage.device() + " " + part.host()).strip()
                                + " is out of service: "
                                + outage.reason());
            }
        }
        return node;
    }

    List<Offer> offers(HostPlacement part) throws Obstacle {
        Map<String, Offer> all = node(part).offers();
        if (!all.keySet().containsAll(part.resources().devices())) {
            throw new Obstacle(part.host() + " no longer has the devices that were chosen");
        }
        return part.resources().devices().stream()
                .map(name -> requireNonNull(all.get(name)))
                .toList();
    }

    /**
     * Gives the pod's own claims the part's devices. It may be repeated, and goes on where it
     * stopped.
     */
    void allocate(Pod pod, List<ResourceClaim> claims, HostPlacement part)
            throws Obstacle, InterruptedException {
        expect(pod, node(part));
        List<Offer> offers = offers(part);
        List<AllocationResult> allocations =
                ClaimAllocations.of(claims, mirror.classesByName(), part.host(), offers)
                        .orElseThrow(
                                () ->
                                        new Obstacle(
                                                "the devices that were chosen no longer meet its"
                                                        + " claims"));
        requireNoRival(claims, offers, part.host());
        for (int at = 0; at < claims.size(); at++) {
            ResourceClaim claim = claims.get(at);
            List<DeviceId> chosen =
                    Lists.transform(allocations.get(at).getDevices().getResults(), DeviceId::of);
            if (ClaimStatus.isAllocated(claim)
                    && !(ClaimStatus.isAllocatedFor(claim, pod)
                            && ClaimStatus.devices(claim).equals(chosen))) {
                throw new Obstacle(
                        "claim "
                                + claim.getMetadata().getName()
                                + " was given other devices meanwhile");
            }
            writes.reserve(claim, pod, allocations.get(at));
        }
        // The watch has now shown every allocation that came before these.
        requireNoRival(claims, offers, part.host());
    }

    private void requireNoRival(List<ResourceClaim> claims, List<Offer> offers, String node)
            throws Obstacle {
        List<String> own = Lists.transform(claims, Pods::uid);
        for (Offer offer : offers) {
            for (ResourceClaim holder : mirror.holders(offer.id())) {
                if (!own.contains(Pods.uid(holder))) {
                    throw new Obstacle(
                            "another claim took "
                                    + offer.device().name()
                                    + " on "
                                    + node
                                    + " first");
                }
            }
        }
    }

    private synchronized void expect(Pod pod, NodeHost node) throws Obstacle {
        String name = node.host().name();
        Optional<String> exclusion = new Neighbours(mirror).exclusion(pod, node.node());
        if (exclusion.isPresent()) {
            throw new Obstacle(name + " is ruled out by " + exclusion.get());
        }
        Map<String, Pod> pods = new HashMap<>(expected.row(name));
        mirror.podsOn(name).forEach(other -> pods.put(Pods.uid(other), other));
        pods.put(Pods.uid(pod), pod);
        Size own = PodSizes.of(pod);
        Size all = pods.values().stream().map(PodSizes::of).reduce(Size.NOTHING, Size::plus);
        // As for the kubelet, only what a pod asks for can be lacking.
        Size needed =
                new Size(
                        own.cpuMillis() == 0 ? 0 : all.cpuMillis(),
                        own.memoryBytes() == 0 ? 0 : all.memoryBytes(),
                        own.diskBytes() == 0 || node.allocatable().diskBytes() == 0
                                ? 0
                                : all.diskBytes());
        if (pods.size() > node.maxPods() || !needed.fitsIn(node.allocatable())) {
            throw new Obstacle("other pods took the room on " + name + " first");
        }
        expected.put(name, Pods.uid(pod), pod);
    }

    /** The pod is seen bound, or never will be. */
    synchronized void settled(String node, String podUid) {
        expected.remove(node, podUid);
    }
}
