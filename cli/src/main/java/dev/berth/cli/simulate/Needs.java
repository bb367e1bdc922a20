package dev.berth.cli.simulate;

import dev.berth.formats.condor.CardPredicates;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Decision;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What each request would get on the empty cluster: its size, and the best link there is for it.
 * Thread-safe.
 */
final class Needs {
    /** GPUs are counted in millionths, so that shares add up exactly. */
    static final long GPU = 1_000_000;

    /**
     * @param fits whether the empty cluster can hold it; if not, only its GPUs are known
     * @param link between its GPUs on a host; empty if it has no two there
     */
    record Need(
            boolean fits, long gpus, int cpus, long memoryMib, int hosts, Optional<Link> link) {}

    private final ClusterView view;
    private final long allGpus;
    private final Placer placer = new Placer(CardPredicates.INSTANCE);
    private final Map<Request.Shape, Need> known = new ConcurrentHashMap<>();

    Needs(ClusterView view) {
        this.view = view.emptied();
        allGpus =
                view.hosts().stream()
                        .mapToLong(host -> gpus(host.host().hardware(), host.free()))
                        .sum();
    }

    /** What the files call busy or out of service is not counted. */
    long allGpus() {
        return allGpus;
    }

    /** What a job adds to a fill. One that is larger than the cluster would be all of it. */
    long demand(Need need) {
        return need.gpus() > allGpus ? 0 : need.gpus();
    }

    Need of(Request request) {
        return known.computeIfAbsent(request.shape(), _ -> find(request));
    }

    private Need find(Request request) {
        if (!(placer.place(view, request) instanceof Decision.Placed(Placement plain))) {
            return new Need(false, askedGpus(request), 0, 0, 0, Optional.empty());
        }
        // A site's weights, or a baseline policy, may rank a worse link first.
        Request insisting =
                request.plus(
                        new Clause(
                                new Requirement.Option(Requirement.Option.Kind.BEST_GPU_LINK),
                                Origin.user("")));
        Placement best =
                worstLink(plain).isPresent()
                                && placer.place(view, insisting)
                                        instanceof Decision.Placed(Placement closer)
                        ? closer
                        : plain;
        long gpus = 0;
        int cpus = 0;
        long memoryMib = 0;
        for (HostPlacement part : plain.hosts()) {
            gpus += gpus(hardware(part), part.resources());
            cpus += part.resources().cpus().size();
            memoryMib += part.resources().memoryMib();
        }
        return new Need(true, gpus, cpus, memoryMib, best.hosts().size(), worstLink(best));
    }

    /** Whether the job is on no more hosts than it must be, with no worse a link. */
    boolean hasBestLink(Need need, Placement placement) {
        return placement.hosts().size() <= need.hosts()
                && worstLink(placement)
                        .map(link -> link.isAtLeastAsCloseAs(need.link().orElse(Link.SYS)))
                        .orElse(false);
    }

    private Optional<Link> worstLink(Placement placement) {
        return placement.hosts().stream()
                .flatMap(part -> hardware(part).worstLink(gpuNames(part)).stream())
                .max(Comparator.naturalOrder());
    }

    private List<String> gpuNames(HostPlacement part) {
        return part.resources().devices().stream()
                .filter(name -> hardware(part).device(name).orElseThrow().isGpu())
                .toList();
    }

    private Hardware hardware(HostPlacement part) {
        return view.host(part.host()).host().hardware();
    }

    static long gpus(Hardware hardware, Resources resources) {
        long total = 0;
        for (Device device : hardware.devices()) {
            if (device.isGpu()) {
                total +=
                        resources.devices().contains(device.name())
                                ? GPU
                                : resources.shares().getOrDefault(device.name(), 0L)
                                        * GPU
                                        / device.shareUnits();
            }
        }
        return total;
    }

    /** The least that the request's own words ask for. */
    private static long askedGpus(Request request) {
        long hosts =
                request.all(Requirement.HostCount.class).stream()
                        .mapToLong(Requirement.HostCount::min)
                        .max()
                        .orElse(1);
        double most = 0;
        for (Requirement.Devices devices : request.all(Requirement.Devices.class)) {
            long times =
                    switch (devices.scope()) {
                        case JOB -> 1;
                        case HOST, SOCKET -> hosts;
                        case TASK -> request.count(Quantity.TASKS).orElse(hosts);
                    };
            if (devices.kind().equals(Device.GPU)) {
                most =
                        Math.max(
                                most,
                                (double) devices.alternatives().getFirst().count() * times * GPU);
            }
        }
        for (Requirement.Share share : request.all(Requirement.Share.class)) {
            if (share.unit() == Requirement.Share.Unit.MILLIONTHS) {
                most = Math.max(most, (double) share.amount() * hosts);
            }
        }
        return (long) Math.min(most, (double) Cluster.MAX_HOSTS * GPU);
    }
}
