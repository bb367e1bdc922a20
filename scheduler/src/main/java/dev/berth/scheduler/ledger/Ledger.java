package dev.berth.scheduler.ledger;

import static java.util.Objects.requireNonNull;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;

import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;
import org.pcollections.TreePSet;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Every claim, and what they leave free now. A claim is <em>held</em> from its start until its
 * release, and <em>booked</em> before that. {@link Calendar} reads the ledger for other times.
 * Immutable and persistent, so any thread may keep and read one.
 */
public final class Ledger {
    private static final Comparator<Claim> BY_HOLDER =
            Comparator.comparing(Claim::holder, Ledger::compare);
    private static final Comparator<Claim> BY_END =
            Comparator.comparingLong(Claim::endMillis)
                    .thenComparing(Claim::start)
                    .thenComparing(BY_HOLDER);
    private static final Comparator<Claim> BY_START =
            Comparator.comparing(Claim::start).thenComparing(BY_HOLDER);

    /** A claim's part on one host. Times are in milliseconds. */
    record Hold(Claim claim, Resources resources, long start, long end, boolean held) {}

    /** The claims on the cluster itself. */
    private record Index(
            TreePSet<Claim> byEnd, TreePSet<Claim> booked, PMap<String, List<Hold>> byHost) {
        static final Index EMPTY =
                new Index(TreePSet.empty(BY_END), TreePSet.empty(BY_START), HashTreePMap.empty());

        Index plus(Claim claim, boolean held) {
            PMap<String, List<Hold>> hosts = byHost;
            for (HostPlacement part : claim.placement().hosts()) {
                List<Hold> holds = new ArrayList<>(hosts.getOrDefault(part.host(), List.of()));
                holds.add(
                        new Hold(
                                claim,
                                part.resources(),
                                claim.start().toEpochMilli(),
                                claim.endMillis(),
                                held));
                hosts = hosts.plus(part.host(), holds);
            }
            return new Index(byEnd.plus(claim), held ? booked : booked.plus(claim), hosts);
        }

        Index minus(Claim claim) {
            PMap<String, List<Hold>> hosts = byHost;
            for (HostPlacement part : claim.placement().hosts()) {
                List<Hold> holds = new ArrayList<>(hosts.getOrDefault(part.host(), List.of()));
                holds.removeIf(hold -> hold.claim().holder().equals(claim.holder()));
                hosts = holds.isEmpty() ? hosts.minus(part.host()) : hosts.plus(part.host(), holds);
            }
            return new Index(byEnd.minus(claim), booked.minus(claim), hosts);
        }
    }

    private final PMap<String, Resources> background;
    private final ClusterView free;
    private final PMap<Holder, Claim> claims;
    private final Index index;
    private final PMap<Holder, PSet<Holder>> children;

    private Ledger(
            PMap<String, Resources> background,
            ClusterView free,
            PMap<Holder, Claim> claims,
            Index index,
            PMap<Holder, PSet<Holder>> children) {
        this.background = background;
        this.free = free;
        this.claims = claims;
        this.index = index;
        this.children = children;
    }

    /** Jobs by id, which is nearly by age. */
    private static int compare(Holder one, Holder other) {
        if (one instanceof Holder.OfJob(long first) && other instanceof Holder.OfJob(long second)) {
            return Long.compare(first, second);
        }
        if (one instanceof Holder.OfPlan(long first)
                && other instanceof Holder.OfPlan(long second)) {
            return Long.compare(first, second);
        }
        return one.equals(other) ? 0 : one.label().compareTo(other.label());
    }

    /** No claims. What the view has as taken stays so. */
    public static Ledger on(ClusterView unclaimed) {
        PMap<String, Resources> background = HashTreePMap.empty();
        for (HostView host : unclaimed.hosts()) {
            background =
                    host.taken().isEmpty()
                            ? background
                            : background.plus(host.name(), host.taken());
        }
        return new Ledger(
                background, unclaimed, HashTreePMap.empty(), Index.EMPTY, HashTreePMap.empty());
    }

    /** What is free at this moment. */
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
        for (Claim child : children(parent)) {
            view = view.minus(present(child.placement()));
        }
        return view;
    }

    /**
     * A lease's hardware as a ledger of its own, with its jobs as the claims. What is out of
     * service there stays so, and so does what another claim has yet to give up.
     */
    public Ledger inside(Holder lease, boolean overlapsJobs) {
        Claim own = requireNonNull(claims.get(lease));
        ClusterView view = whole(lease);
        Set<Claim> outsiders = new LinkedHashSet<>();
        for (HostView host : view.hosts()) {
            view = view.with(host.withOutages(free.host(host.name()).outages()));
            for (Hold hold : holds(host.name())) {
                if (hold.held()
                        && !hold.claim().equals(own)
                        && (overlapsJobs || hold.end() <= own.start().toEpochMilli())) {
                    outsiders.add(hold.claim());
                }
            }
        }
        Ledger inner = on(view);
        for (Claim claim : Stream.concat(children(lease).stream(), outsiders.stream()).toList()) {
            inner =
                    inner.plus(
                            new Claim(
                                    claim.holder(),
                                    claim.placement(),
                                    claim.start(),
                                    claim.end(),
                                    Optional.empty()));
        }
        return inner;
    }

    public List<Claim> children(Holder parent) {
        return children.getOrDefault(parent, HashTreePSet.empty()).stream()
                .map(child -> requireNonNull(claims.get(child)))
                .sorted(BY_HOLDER)
                .toList();
    }

    /**
     * The claims on the cluster itself, held or booked, in the order in which they are expected to
     * end.
     */
    public Collection<Claim> claimsByEnd() {
        return index.byEnd();
    }

    /** The claims on one host, held or booked, but for those inside another. */
    public List<Claim> claimsOn(String host) {
        return holds(host).stream().map(Hold::claim).toList();
    }

    public Optional<Claim> claim(Holder holder) {
        return Optional.ofNullable(claims.get(holder));
    }

    public boolean has(Holder holder) {
        return claims.containsKey(holder);
    }

    /** Whether any claim on the cluster is expected to have ended by then. */
    public boolean hasEndBy(Instant time) {
        return !index.byEnd().isEmpty() && index.byEnd().first().endMillis() <= time.toEpochMilli();
    }

    public boolean isBooked(Claim claim) {
        return index.booked().contains(claim);
    }

    /** In order of start. */
    Collection<Claim> booked() {
        return index.booked();
    }

    List<Hold> holds(String host) {
        return index.byHost().getOrDefault(host, List.of());
    }

    /** What is taken on the host by no claim. */
    public Resources background(String host) {
        return background.getOrDefault(host, Resources.NONE);
    }

    public Ledger withBackground(String host, Resources used) {
        HostView view = free.host(host);
        view = view.emptied().withOutages(view.outages()).minus(used);
        for (Hold hold : holds(host)) {
            view = hold.held() ? view.minus(hold.resources()) : view;
        }
        return new Ledger(
                used.isEmpty() ? background.minus(host) : background.plus(host, used),
                free.with(view),
                claims,
                index,
                children);
    }

    /** Records a claim as held. Whether it was free is for the allocator to have checked. */
    public Ledger plus(Claim claim) {
        PMap<Holder, Claim> more = claims.plus(claim.holder(), claim);
        if (claim.parent().isEmpty()) {
            return new Ledger(
                    background,
                    free.minus(present(claim.placement())),
                    more,
                    index.plus(claim, true),
                    children);
        }
        Holder parent = claim.parent().get();
        return new Ledger(
                background,
                free,
                more,
                index,
                children.plus(
                        parent,
                        children.getOrDefault(parent, HashTreePSet.empty()).plus(claim.holder())));
    }

    /** Records a claim on the cluster that has yet to start. */
    public Ledger book(Claim claim) {
        return new Ledger(
                background,
                free,
                claims.plus(claim.holder(), claim),
                index.plus(claim, false),
                children);
    }

    /**
     * Removes the holder's claim, if it has one. Claims inside it stay, for a claim that takes its
     * place.
     */
    public Ledger minus(Holder holder) {
        Claim claim = claims.get(holder);
        if (claim == null) {
            return this;
        }
        if (claim.parent().isPresent()) {
            Holder parent = claim.parent().get();
            PSet<Holder> siblings = requireNonNull(children.get(parent)).minus(holder);
            return new Ledger(
                    background,
                    free,
                    claims.minus(holder),
                    index,
                    siblings.isEmpty() ? children.minus(parent) : children.plus(parent, siblings));
        }
        Index rest = index.minus(claim);
        ClusterView view = free;
        for (HostPlacement part :
                isBooked(claim) ? List.<HostPlacement>of() : present(claim.placement()).hosts()) {
            HostView host = view.host(part.host()).release(part.resources());
            if (holder instanceof Holder.OfLease && background.containsKey(part.host())) {
                // Others may have come to the cores that it had booked.
                host =
                        host.minus(
                                new Resources(
                                        background(part.host()).cpus(),
                                        Map.of(),
                                        0,
                                        Set.of(),
                                        Map.of()));
            }
            // A lease can overlap what is late to end, and then the same cores and devices are held
            // twice.
            for (Hold other : rest.byHost().getOrDefault(part.host(), List.of())) {
                if (other.held()
                        && (holder instanceof Holder.OfLease
                                || other.claim().holder() instanceof Holder.OfLease)) {
                    host =
                            host.minus(
                                    new Resources(
                                            other.resources().cpus(),
                                            Map.of(),
                                            0,
                                            other.resources().devices(),
                                            Map.of()));
                }
            }
            view = view.with(host);
        }
        return new Ledger(background, view, claims.minus(holder), rest, children);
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
                background,
                view.with(view.host(host.name()).withOutages(outages)),
                claims,
                index,
                children);
    }

    /**
     * The same claims on other hosts, with those that outlived a host taken again. Costs O(hosts).
     */
    public Ledger withCluster(Cluster cluster) {
        ClusterView view = free.on(cluster);
        for (Map.Entry<String, List<Hold>> host : index.byHost().entrySet()) {
            if (view.contains(host.getKey()) && !free.contains(host.getKey())) {
                for (Hold hold : host.getValue()) {
                    view =
                            hold.held()
                                    ? view.with(view.host(host.getKey()).minus(hold.resources()))
                                    : view;
                }
            }
        }
        List<String> gone = new ArrayList<>(background.keySet());
        gone.removeIf(view::contains);
        return new Ledger(background.minusAll(gone), view, claims, index, children);
    }

    /** What each job holds on a host, inside a lease or not, in order of id. */
    public Map<Long, Resources> jobsOn(String host) {
        Map<Long, Resources> holdings = new TreeMap<>();
        for (Claim outer : claimsOn(host)) {
            for (Claim claim :
                    outer.holder() instanceof Holder.OfLease
                            ? children(outer.holder())
                            : List.of(outer)) {
                if (claim.holder() instanceof Holder.OfJob(long job)) {
                    claim.placement()
                            .on(host)
                            .ifPresent(part -> holdings.put(job, part.resources()));
                }
            }
        }
        return holdings;
    }

    /** Tells the packing policy that a request arrived. */
    public Ledger learn(Request request) {
        return new Ledger(background, free.learn(request), claims, index, children);
    }

    /** A job may outlive its host's place in the cluster file. */
    private Placement present(Placement placement) {
        List<HostPlacement> parts = new ArrayList<>(placement.hosts());
        return parts.removeIf(part -> !free.contains(part.host()))
                ? new Placement(parts, placement.partition())
                : placement;
    }
}
