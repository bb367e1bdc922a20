package dev.berth.placement.view;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.request.Request;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

/**
 * What is free on a whole cluster: all that the placer sees.
 *
 * <p>Immutable and persistent. A change gives a new view that shares nearly everything with the old
 * one and costs O(log hosts) for each host touched, so a snapshot is just a reference, and any
 * thread may read it. Naming a host that is not in the view is an {@link IllegalArgumentException}.
 */
public final class ClusterView {
    private final Cluster cluster;
    private final Map<String, Integer> positions;
    private final IntMap<HostView> hosts;

    private ClusterView(Cluster cluster, Map<String, Integer> positions, IntMap<HostView> hosts) {
        this.cluster = cluster;
        this.positions = positions;
        this.hosts = hosts;
    }

    /** The cluster with nothing taken and everything in service. */
    public static ClusterView empty(Cluster cluster) {
        return of(cluster, cluster.hosts().stream().map(HostView::empty).toList());
    }

    private static ClusterView of(Cluster cluster, List<HostView> views) {
        Map<String, Integer> positions = new HashMap<>();
        IntMap<HostView> hosts = IntMap.empty();
        for (HostView view : views) {
            hosts = hosts.put(positions.size(), view);
            positions.put(view.name(), positions.size());
        }
        return new ClusterView(cluster, positions, hosts);
    }

    public Cluster cluster() {
        return cluster;
    }

    public boolean contains(String host) {
        return positions.containsKey(host);
    }

    public HostView host(String name) {
        return Objects.requireNonNull(hosts.get(position(name)));
    }

    /** Every host, in the cluster's order. */
    public List<HostView> hosts() {
        return hosts.values();
    }

    private int position(String name) {
        Integer position = positions.get(name);
        if (position == null) {
            throw new IllegalArgumentException("no host is named " + name);
        }
        return position;
    }

    /**
     * Replaces one host's view with another of the same host. For other changes see {@link #on}.
     */
    public ClusterView with(HostView host) {
        return new ClusterView(cluster, positions, hosts.put(position(host.name()), host));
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
        return of(cluster, hosts().stream().map(HostView::emptied).toList());
    }

    /**
     * This view on a changed cluster. Hosts that stay keep what is taken and out of service, and
     * what was learnt is kept. Costs O(hosts).
     */
    public ClusterView on(Cluster changed) {
        ClusterView view = empty(changed);
        for (HostView old : hosts()) {
            if (view.contains(old.name())) {
                view =
                        view.with(
                                view.host(old.name())
                                        .minus(old.taken())
                                        .withOutages(old.outages()));
            }
        }
        return view;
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
        return of(Cluster.of(views.stream().map(HostView::host).toList()), views);
    }

    /**
     * Tells the packing policy that a request arrived. Call it once for each job, before placing.
     */
    public ClusterView learn(Request request) {
        return this;
    }
}
