package dev.berth.scheduler.ledger;

import static java.util.Objects.requireNonNull;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.StepId;

import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;
import org.pcollections.TreePSet;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Every claim, and the views of what they leave free. Immutable and persistent, so any thread may
 * keep and read one.
 */
public final class Ledger {
    /**
     * The expected order of release: by time limit, then by age. No two claims on the cluster tie.
     */
    private static final Comparator<Claim> SOONEST_FIRST =
            Comparator.<Claim, Instant>comparing(claim -> claim.end().orElse(Instant.MAX))
                    .thenComparing(Claim::start)
                    .thenComparingLong(Ledger::jobOf);

    private final ClusterView free;
    private final PMap<Holder, Claim> claims;
    private final TreePSet<Claim> onCluster;
    private final PMap<Holder, PSet<Holder>> children;

    private Ledger(
            ClusterView free,
            PMap<Holder, Claim> claims,
            TreePSet<Claim> onCluster,
            PMap<Holder, PSet<Holder>> children) {
        this.free = free;
        this.claims = claims;
        this.onCluster = onCluster;
        this.children = children;
    }

    /** No claims, on a cluster of which only what is out of service is not free. */
    public static Ledger on(ClusterView unclaimed) {
        return new Ledger(
                unclaimed,
                HashTreePMap.empty(),
                TreePSet.empty(SOONEST_FIRST),
                HashTreePMap.empty());
    }

    private static long jobOf(Claim claim) {
        return switch (claim.holder()) {
            case Holder.OfJob(long job) -> job;
            case Holder.OfPlan(long job) -> job;
            case Holder.OfDryRun(int line) -> line;
            case Holder.OfStep(StepId step) -> step.job();
        };
    }

    /** What is free now on the cluster. */
    public ClusterView view() {
        return free;
    }

    /** A claim's resources as a cluster of their own, with none of them taken. */
    public ClusterView whole(Holder parent) {
        return free.within(present(requireNonNull(claims.get(parent)).placement()));
    }

    /** What is free now within a claim. */
    public ClusterView view(Holder parent) {
        ClusterView view = whole(parent);
        for (Holder child : children.getOrDefault(parent, HashTreePSet.empty())) {
            view = view.minus(present(requireNonNull(claims.get(child)).placement()));
        }
        return view;
    }

    /** The claims on the cluster itself, in the order in which they are expected to end. */
    public Collection<Claim> claimsByEnd() {
        return onCluster;
    }

    /** What would be free in a view of this ledger's once the claim has ended. */
    public ClusterView after(ClusterView view, Claim claim) {
        return view.release(present(claim.placement()));
    }

    public boolean has(Holder holder) {
        return claims.containsKey(holder);
    }

    /** Records a claim. Whether it was free is for the allocator to have checked. */
    public Ledger plus(Claim claim) {
        PMap<Holder, Claim> more = claims.plus(claim.holder(), claim);
        if (claim.parent().isEmpty()) {
            return new Ledger(
                    free.minus(present(claim.placement())), more, onCluster.plus(claim), children);
        }
        Holder parent = claim.parent().get();
        PSet<Holder> siblings = children.getOrDefault(parent, HashTreePSet.empty());
        return new Ledger(
                free, more, onCluster, children.plus(parent, siblings.plus(claim.holder())));
    }

    /** A claim on the cluster, with a new end. */
    public Ledger withEnd(Holder holder, Optional<Instant> end) {
        Claim before = requireNonNull(claims.get(holder));
        Claim after = new Claim(holder, before.placement(), before.start(), end, before.parent());
        return new Ledger(
                free, claims.plus(holder, after), onCluster.minus(before).plus(after), children);
    }

    /** Releases the holder's claim, if it has one. */
    public Ledger minus(Holder holder) {
        Claim claim = claims.get(holder);
        if (claim == null) {
            return this;
        }
        if (claim.parent().isEmpty()) {
            return new Ledger(
                    after(free, claim),
                    claims.minus(holder),
                    onCluster.minus(claim),
                    children.minus(holder));
        }
        Holder parent = claim.parent().get();
        PSet<Holder> siblings = requireNonNull(children.get(parent));
        return new Ledger(
                free,
                claims.minus(holder),
                onCluster,
                children.plus(parent, siblings.minus(holder)));
    }

    /**
     * The same claims, with one host's hardware and outages replaced. New hardware costs O(hosts).
     */
    public Ledger with(Host host, List<Outage> outages) {
        ClusterView view = free;
        if (!free.host(host.name()).host().equals(host)) {
            List<Host> hosts = new ArrayList<>(free.cluster().hosts());
            hosts.set(free.position(host.name()), host);
            view = free.on(free.cluster().withHosts(hosts));
        }
        return new Ledger(
                view.with(view.host(host.name()).withOutages(outages)),
                claims,
                onCluster,
                children);
    }

    /** Tells the packing policy that a request arrived. */
    public Ledger learn(Request request) {
        return new Ledger(free.learn(request), claims, onCluster, children);
    }

    /** A job may outlive its host's place in the cluster file. */
    private Placement present(Placement placement) {
        List<HostPlacement> parts = new ArrayList<>(placement.hosts());
        return parts.removeIf(part -> !free.contains(part.host()))
                ? new Placement(parts, placement.partition())
                : placement;
    }
}
