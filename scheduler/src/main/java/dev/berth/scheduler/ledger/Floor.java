package dev.berth.scheduler.ledger;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The least that a host must have free to take any part of some requests. It is far cheaper than a
 * search, and lets a sweep pass over the hosts that could not matter. It never turns away one that
 * could. For one thread.
 */
public final class Floor {
    /** So many of these devices, whole. */
    private record Need(List<String> devices, long count) {}

    /** For each request, the devices that it needs on every host. */
    private final List<List<Devices>> requests;

    private final long gpus;
    private final IdentityHashMap<Hardware, List<List<Need>>> needs = new IdentityHashMap<>();

    /**
     * A site whose defaults add flags could change what a request means, so there every host is
     * admitted.
     */
    public Floor(Cluster cluster, List<Request> requests) {
        boolean plain =
                Stream.concat(
                                Stream.of(cluster.settings().defaults()),
                                cluster.partitions().stream().map(Partition::defaults))
                        .flatMap(defaults -> defaults.added().clauses().stream())
                        .allMatch(
                                clause ->
                                        clause.requirement() instanceof Requirement.Option
                                                || clause.requirement().subject()
                                                        == Names.Selector.PARTITIONS);
        this.requests =
                plain ? requests.stream().map(Floor::onEveryHost).toList() : List.of(List.of());
        gpus = this.requests.stream().mapToLong(Floor::gpus).min().orElse(0);
    }

    private static long gpus(List<Devices> request) {
        return request.stream()
                .filter(
                        devices ->
                                devices.alternatives().stream()
                                        .allMatch(option -> option.kind().equals(Device.GPU)))
                .mapToLong(Floor::least)
                .max()
                .orElse(0);
    }

    private static long least(Devices devices) {
        return devices.alternatives().stream()
                .mapToLong(Devices.Alternative::count)
                .min()
                .orElse(0);
    }

    /** A host with fewer GPUs free is under the floor. */
    long gpus() {
        return gpus;
    }

    /** If not, the host at that position is under the floor. */
    public boolean hasGpus(ClusterView view, int position) {
        return view.index().supply(position).usableGpus() >= gpus;
    }

    boolean admits(HostView host, List<Resources> taken) {
        if (!host.isInService()) {
            return false;
        }
        List<List<Need>> ofRequests =
                needs.computeIfAbsent(
                        host.host().hardware(),
                        hardware ->
                                requests.stream()
                                        .map(request -> needs(request, hardware))
                                        .toList());
        for (List<Need> ofRequest : ofRequests) {
            boolean met = true;
            for (Need need : ofRequest) {
                met = met && isMet(need, host, taken);
            }
            if (met) {
                return true;
            }
        }
        return false;
    }

    private static boolean isMet(Need need, HostView host, List<Resources> taken) {
        long spare = need.devices().size() - need.count();
        for (int at = 0; at < need.devices().size() && spare >= 0; at++) {
            String name = need.devices().get(at);
            boolean free = host.outages().isEmpty() || host.isInService(name);
            for (int other = 0; free && other < taken.size(); other++) {
                free = !taken.get(other).devices().contains(name);
            }
            spare -= free ? 0 : 1;
        }
        return spare >= 0;
    }

    private static List<Devices> onEveryHost(Request request) {
        // A count for the whole job says something of one host only if the job has no other.
        boolean oneHost =
                request.all(HostCount.class).stream().allMatch(hosts -> hosts.max() == 1)
                        && request.names(Names.Selector.REQUIRED_HOSTS).size() <= 1
                        && request.all(Requirement.Features.class).isEmpty()
                        && request.all(Devices.class).stream()
                                .allMatch(devices -> devices.scope() == Devices.Scope.JOB)
                        && Stream.of(
                                        Quantity.TASKS,
                                        Quantity.TASKS_PER_HOST,
                                        Quantity.TASKS_PER_GPU,
                                        Quantity.TASKS_PER_SOCKET)
                                .allMatch(count -> request.count(count).isEmpty());
        Map<Object, Devices> holding = new LinkedHashMap<>();
        request.all(Devices.class).forEach(devices -> holding.put(devices.subject(), devices));
        return holding.values().stream()
                .filter(devices -> devices.scope() != Devices.Scope.JOB || oneHost)
                .toList();
    }

    private static List<Need> needs(List<Devices> request, Hardware hardware) {
        List<Need> needs = new ArrayList<>();
        for (Devices devices : request) {
            List<String> names = new ArrayList<>();
            for (Device device : hardware.devices()) {
                if (serves(device, devices)) {
                    names.add(device.name());
                }
            }
            needs.add(new Need(names, least(devices)));
        }
        return needs;
    }

    private static boolean serves(Device device, Devices devices) {
        for (Devices.Alternative option : devices.alternatives()) {
            if (option.kind().equals(device.kind())
                    && (option.type().isEmpty() || device.matchesType(option.type()))) {
                return true;
            }
        }
        return false;
    }
}
