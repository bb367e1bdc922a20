package dev.berth.placement.view;

import dev.berth.placement.Internal;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.index.HostIndex;
import dev.berth.placement.index.HostKind;
import dev.berth.placement.index.HostTable;
import dev.berth.placement.index.RecentShapes;
import dev.berth.placement.index.Supply;
import dev.berth.placement.request.Request;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;

/**
 * What is free on a whole cluster: all that the placer sees.
 *
 * <p>Immutable and persistent. A change gives a new view that shares nearly everything with the old
 * one and costs O(log hosts) for each host touched, so a snapshot is just a reference, and any
 * thread may read it. Naming a host that is not in the view is an {@link IllegalArgumentException}.
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know that Javadoc can hide a method.
public final class ClusterView {
    private final Ground ground;
    private final HostTable<HostView> hosts;
    private final HostIndex index;
    private final RecentShapes recent;

    private ClusterView(
            Ground ground, HostTable<HostView> hosts, HostIndex index, RecentShapes recent) {
        this.ground = ground;
        this.hosts = hosts;
        this.index = index;
        this.recent = recent;
    }

    private ClusterView(Ground ground, RecentShapes recent) {
        this(ground, ground.emptyHosts(), ground.emptyIndex(), recent);
    }

    /** The cluster with nothing taken and everything in service. */
    public static ClusterView empty(Cluster cluster) {
        return new ClusterView(Ground.of(cluster), RecentShapes.NONE);
    }

    public Cluster cluster() {
        return ground.cluster();
    }

    /** Whether this view is {@link #within} a parent. */
    public boolean isNested() {
        return ground.nested();
    }

    public boolean contains(String host) {
        return ground.positions().containsKey(host);
    }

    public HostView host(String name) {
        return host(position(name));
    }

    /** The host at a position in the cluster's order. */
    public HostView host(int position) {
        return Objects.requireNonNull(hosts.get(position));
    }

    /** Every host, in the cluster's order. */
    public List<HostView> hosts() {
        return hosts.values();
    }

    /** Where the host is in the cluster's order. */
    public int position(String name) {
        Integer position = ground.positions().get(name);
        if (position == null) {
            throw new IllegalArgumentException("no host is named " + name);
        }
        return position;
    }

    /**
     * Replaces one host's view with another of the same host. For other changes see {@link #on}.
     */
    public ClusterView with(HostView host) {
        int position = position(host.name());
        HostView old = host(position);
        if (!old.host().equals(host.host()) || !old.capacity().equals(host.capacity())) {
            throw new IllegalArgumentException("the view is not of this cluster's " + host.name());
        }
        Supply supply = host.supply(index.kind(position).topology());
        return new ClusterView(
                ground, hosts.put(position, host), index.with(position, supply), recent);
    }

    /** {@link HostView#take} on each host of the placement. */
    public ClusterView take(Placement placement) {
        return change(placement, HostView::take);
    }

    /** {@link HostView#minus} on each host of the placement. */
    public ClusterView minus(Placement placement) {
        return change(placement, HostView::minus);
    }

    /** {@link HostView#release} on each host of the placement. */
    public ClusterView release(Placement placement) {
        return change(placement, HostView::release);
    }

    private ClusterView change(
            Placement placement, BiFunction<HostView, Resources, HostView> change) {
        ClusterView view = this;
        for (HostPlacement part : placement.hosts()) {
            view = view.with(change.apply(view.host(part.host()), part.resources()));
        }
        return view;
    }

    /** The same hosts with nothing taken and everything in service. */
    public ClusterView emptied() {
        return new ClusterView(ground, recent);
    }

    /**
     * This view on a changed cluster. Hosts that stay keep what is taken and out of service, and
     * what was learnt is kept. Costs O(hosts).
     */
    public ClusterView on(Cluster changed) {
        return carriedTo(ground.changedTo(changed));
    }

    private ClusterView carriedTo(Ground other) {
        List<HostView> views = other.emptyHosts().values();
        List<Supply> supplies = new ArrayList<>(views.size());
        boolean isEmpty = true;
        for (int position = 0; position < views.size(); position++) {
            HostView fresh = views.get(position);
            HostKind kind = other.emptyIndex().kind(position);
            Integer before = ground.positions().get(fresh.name());
            HostView old = before == null ? fresh : host(before);
            if (before == null || (old.taken().isEmpty() && old.outages().isEmpty())) {
                supplies.add(kind.empty());
                continue;
            }
            isEmpty = false;
            boolean same =
                    old.host().equals(fresh.host()) && old.capacity().equals(fresh.capacity());
            views.set(position, same ? old : fresh.minus(old.taken()).withOutages(old.outages()));
            supplies.add(same ? index.supply(before) : views.get(position).supply(kind.topology()));
        }
        return isEmpty
                ? new ClusterView(other, recent)
                : new ClusterView(
                        other,
                        HostTable.of(views),
                        other.emptyIndex().withSupplies(supplies),
                        recent);
    }

    /**
     * An empty view in which the parent's allocation is the whole cluster, for its steps. "Never"
     * there means "not within this job". The site's settings and partitions do not apply, and
     * memory or disk that the parent did not book is not checked.
     */
    public ClusterView within(Placement parent) {
        List<HostView> views =
                parent.hosts().stream()
                        .map(part -> HostView.of(host(part.host()).host(), part.resources()))
                        .toList();
        return new ClusterView(
                Ground.nested(views, host -> index.kind(position(host.name())).topology()),
                RecentShapes.NONE);
    }

    /**
     * Tells the packing policy that a request arrived. Call it once for each job, before placing.
     */
    public ClusterView learn(Request request) {
        return new ClusterView(ground, hosts, index, recent.plus(request));
    }

    /**
     * This view, with what the other has learnt in place of its own.
     *
     * @hidden
     */
    @Internal
    public ClusterView asLearntBy(ClusterView other) {
        return recent.equals(other.recent)
                ? this
                : new ClusterView(ground, hosts, index, other.recent);
    }

    /**
     * For the search.
     *
     * @hidden
     */
    @Internal
    public HostIndex index() {
        return index;
    }

    /**
     * For the search.
     *
     * @hidden
     */
    @Internal
    public RecentShapes recentShapes() {
        return recent;
    }

    /**
     * This view with each host in a class of its own, for predicates that read a device's identity.
     *
     * @hidden
     */
    @Internal
    public ClusterView hostByHost() {
        return carriedTo(ground.hostByHost());
    }
}
