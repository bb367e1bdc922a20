package dev.berth.placement.explain;

import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.HostGroup;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.index.FreeParts;
import dev.berth.placement.index.HostClass;
import dev.berth.placement.index.HostKind;
import dev.berth.placement.index.Supply;
import dev.berth.placement.index.Topology;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Agreement;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.SameAttribute;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.search.Engine;
import dev.berth.placement.search.Probe;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Sorts the hosts by what stops them from serving a conflict. */
final class Survey {
    /** On how many hosts the resources in the way are named. */
    private static final int WANTED_HOSTS = 5;

    private record Key(
            HostGroup.Obstacle obstacle,
            List<Clause> met,
            List<Clause> unmet,
            List<String> models) {}

    /**
     * One clause, tried apart from the others.
     *
     * @param basis what the clause means nothing without; null if it stands alone
     */
    private record Trial(Clause clause, Probe probe, @Nullable Probe basis) {}

    private final Engine engine;
    private final ClusterView view;
    private final List<Clause> cause;
    private final Probe whole;
    private final List<Trial> trials = new ArrayList<>();
    private final Set<String> deviceKinds = new TreeSet<>();
    private final Map<HostKind, Key> lacking = new HashMap<>();
    private final Map<Key, List<HostClass>> groups = new LinkedHashMap<>();

    Survey(Engine engine, ClusterView view, List<Clause> cause, Verdict verdict) {
        this.engine = engine;

        this.cause = cause;
        whole =
                engine.probe(verdict == Verdict.NEVER ? view.emptied() : view, new Request(cause))
                        .orElseThrow();
        // A predicate may part like hosts, and then every trial must see them apart.
        this.view = whole.view();
        for (Clause clause : cause) {
            deviceKinds.addAll(kindsIn(clause.requirement()));
            trial(clause).ifPresent(trials::add);
        }
        for (HostClass hosts : whole.classes()) {
            groups.computeIfAbsent(classify(hosts), _ -> new ArrayList<>()).add(hosts);
        }
    }

    private static List<String> kindsIn(Requirement requirement) {
        if (requirement instanceof Devices devices) {
            return List.of(devices.kind());
        }
        if (requirement.subject() == Closeness.Between.GPU_AND_NIC) {
            return List.of(Device.NIC);
        }
        return requirement instanceof Share || requirement.subject() == Quantity.TASKS_PER_GPU
                ? List.of(Device.GPU)
                : List.of();
    }

    /** Clauses that pick hosts by name, or that size a job of several hosts, frame every trial. */
    private boolean frames(Clause clause) {
        return clause.requirement() instanceof Names
                || (whole.maySpanHosts() && Conflicts.givesRoom(clause));
    }

    private Optional<Trial> trial(Clause clause) {
        if (frames(clause)) {
            return Optional.empty();
        }
        Requirement requirement = clause.requirement();
        boolean qualifies =
                requirement instanceof Option option
                        ? option.kind() != Option.Kind.EXCLUSIVE
                        : requirement instanceof DeviceFilter
                                || requirement.subject() == Quantity.CPUS_PER_GPU
                                || requirement instanceof SameAttribute
                                || requirement instanceof Agreement;
        Optional<Probe> alone =
                qualifies
                        ? Optional.empty()
                        : probe(other -> frames(other) || other.equals(clause));
        if (alone.isPresent()) {
            return Optional.of(new Trial(clause, alone.get(), null));
        }
        Predicate<Clause> basis =
                other ->
                        !other.equals(clause)
                                && (frames(other)
                                        || !kindsIn(other.requirement()).isEmpty()
                                        || other.requirement().subject()
                                                == Quantity.SOCKETS_PER_HOST
                                        || other.requirement().subject() == Quantity.TASKS
                                        || (qualifies && other.requirement() instanceof Count));
        return probe(basis.or(clause::equals))
                .map(probe -> new Trial(clause, probe, probe(basis).orElse(null)));
    }

    private Optional<Probe> probe(Predicate<Clause> included) {
        return engine.probe(view, new Request(cause.stream().filter(included).toList()));
    }

    private Key classify(HostClass hosts) {
        HostKind kind = hosts.kind();
        Key empty =
                lacking.computeIfAbsent(
                        kind,
                        _ ->
                                whole.takesPart(kind, kind.empty())
                                        ? new Key(
                                                HostGroup.Obstacle.TOO_FEW,
                                                trials.stream().map(Trial::clause).toList(),
                                                List.of(),
                                                List.of())
                                        : judge(
                                                HostGroup.Obstacle.LACKS,
                                                kind,
                                                kind.empty(),
                                                stock(kind, kind.empty()).stream()
                                                        .map(HostGroup.DeviceStock::model)
                                                        .toList()));
        if (empty.obstacle() == HostGroup.Obstacle.LACKS || whole.takesPart(kind, hosts.supply())) {
            return empty;
        }
        return hosts.supply().inService()
                ? judge(HostGroup.Obstacle.BUSY, kind, hosts.supply(), List.of())
                : new Key(HostGroup.Obstacle.OUT_OF_SERVICE, empty.met(), List.of(), List.of());
    }

    private Key judge(
            HostGroup.Obstacle obstacle, HostKind kind, Supply supply, List<String> models) {
        List<Clause> met = new ArrayList<>();
        List<Clause> unmet = new ArrayList<>();
        // Any trial needs a CPU. A host without one must not be said to lack everything else.
        Supply tried =
                supply.cpus() == 0 ? withCoresOf(kind.empty(), supply, kind.topology()) : supply;
        for (Trial trial : trials) {
            Object subject = trial.clause().requirement().subject();
            Supply used =
                    subject == Quantity.CPUS_PER_TASK
                                    || subject == Quantity.CPUS_PER_GPU
                                    || subject == Quantity.CPUS_PER_HOST
                            ? supply
                            : tried;
            if (trial.probe().takesPart(kind, used)) {
                met.add(trial.clause());
            } else if (trial.basis() == null || trial.basis().takesPart(kind, used)) {
                unmet.add(trial.clause());
            }
        }
        return new Key(obstacle, met, unmet, models);
    }

    private static Supply withCoresOf(Supply empty, Supply supply, Topology topology) {
        int[] cores = IntStream.range(0, topology.zoneCount()).map(empty.parts()::cores).toArray();
        long[] units =
                IntStream.range(0, topology.deviceCount())
                        .mapToLong(supply.parts()::units)
                        .toArray();
        return new Supply(
                new FreeParts(cores, units, supply.parts().wholeGpus()),
                empty.cpus(),
                supply.usableGpus(),
                supply.memoryMib(),
                supply.diskMib(),
                supply.idle(),
                supply.inService());
    }

    List<HostGroup> groups() {
        List<HostGroup> all = new ArrayList<>();
        groups.forEach(
                (key, classes) ->
                        all.add(
                                new HostGroup(
                                        names(positions(classes)),
                                        names(classes.stream().mapToInt(HostClass::first)),
                                        key.obstacle(),
                                        key.met(),
                                        key.unmet(),
                                        most(classes, key.obstacle() == HostGroup.Obstacle.BUSY))));
        all.sort(
                Comparator.<HostGroup>comparingInt(group -> -group.hosts().size())
                        .thenComparingInt(group -> view.position(group.hosts().getFirst())));
        return all;
    }

    private List<String> names(IntStream positions) {
        return positions.mapToObj(position -> view.host(position).name()).toList();
    }

    private static IntStream positions(List<HostClass> classes) {
        return classes.stream()
                .flatMap(hosts -> hosts.members().values().stream())
                .mapToInt(Integer::intValue)
                .sorted();
    }

    private HostGroup.Stock most(List<HostClass> classes, boolean free) {
        int cpus = 0;
        long memory = 0;
        long disk = 0;
        Map<List<Object>, HostGroup.DeviceStock> devices = new LinkedHashMap<>();
        for (HostClass hosts : classes) {
            Supply supply = free ? hosts.supply() : hosts.kind().empty();
            cpus = Math.max(cpus, supply.cpus());
            memory = Math.max(memory, supply.memoryMib());
            disk = Math.max(disk, supply.diskMib());
            for (HostGroup.DeviceStock stock : stock(hosts.kind(), supply)) {
                devices.merge(
                        List.of(stock.kind(), stock.model(), stock.memoryMib()),
                        stock,
                        (one, other) -> one.count() >= other.count() ? one : other);
            }
        }
        return new HostGroup.Stock(cpus, memory, disk, List.copyOf(devices.values()));
    }

    private List<HostGroup.DeviceStock> stock(HostKind kind, Supply supply) {
        Map<HostGroup.DeviceStock, Integer> counts = new LinkedHashMap<>();
        for (int position = 0; position < kind.topology().deviceCount(); position++) {
            Device device = kind.topology().device(position);
            if (deviceKinds.contains(device.kind())
                    && supply.parts().units(position) == device.shareUnits()) {
                counts.merge(
                        new HostGroup.DeviceStock(
                                device.kind(), device.label(), device.memoryMib(), 0),
                        1,
                        Integer::sum);
            }
        }
        List<HostGroup.DeviceStock> stock = new ArrayList<>();
        counts.forEach(
                (model, count) ->
                        stock.add(
                                new HostGroup.DeviceStock(
                                        model.kind(), model.model(), model.memoryMib(), count)));
        return stock;
    }

    private List<HostClass> stoppedBy(HostGroup.Obstacle... obstacles) {
        return groups.entrySet().stream()
                .filter(group -> List.of(obstacles).contains(group.getKey().obstacle()))
                .flatMap(group -> group.getValue().stream())
                .toList();
    }

    List<Explanation.OutOfService> outOfService() {
        Map<Outage, List<String>> hosts = new LinkedHashMap<>();
        for (int position :
                positions(
                                stoppedBy(
                                        HostGroup.Obstacle.BUSY,
                                        HostGroup.Obstacle.OUT_OF_SERVICE,
                                        HostGroup.Obstacle.TOO_FEW))
                        .toArray()) {
            HostView host = view.host(position);
            for (Outage outage : host.outages()) {
                if (outage.isWholeHost()
                        || host.host()
                                .hardware()
                                .device(outage.device())
                                .filter(device -> deviceKinds.contains(device.kind()))
                                .isPresent()) {
                    hosts.computeIfAbsent(outage, _ -> new ArrayList<>()).add(host.name());
                }
            }
        }
        return hosts.entrySet().stream()
                .map(entry -> new Explanation.OutOfService(entry.getValue(), entry.getKey()))
                .toList();
    }

    Map<String, Resources> wanted() {
        List<HostClass> busy = stoppedBy(HostGroup.Obstacle.BUSY);
        Map<String, Resources> wanted = new LinkedHashMap<>();
        // An uneven split may be held up where no host is too full for an even part.
        (busy.isEmpty() ? stoppedBy(HostGroup.Obstacle.TOO_FEW, HostGroup.Obstacle.LACKS) : busy)
                .stream()
                        .sorted(
                                Comparator.<HostClass>comparingInt(
                                                hosts ->
                                                        deviceKinds.contains(Device.GPU)
                                                                ? -hosts.supply().usableGpus()
                                                                : 0)
                                        .thenComparingInt(hosts -> -hosts.supply().cpus())
                                        .thenComparingInt(HostClass::first))
                        .flatMap(
                                hosts ->
                                        hosts.members().values().stream()
                                                .map(
                                                        position ->
                                                                Map.entry(
                                                                        view.host(position).name(),
                                                                        inTheWay(
                                                                                hosts,
                                                                                view.host(
                                                                                        position)))))
                        .filter(entry -> !entry.getValue().isEmpty())
                        .limit(WANTED_HOSTS)
                        .forEachOrdered(entry -> wanted.put(entry.getKey(), entry.getValue()));
        return wanted;
    }

    /**
     * What is taken on a host, less each sort of resource that need not be freed for it to serve.
     */
    private Resources inTheWay(HostClass hosts, HostView host) {
        Resources taken = host.taken();
        List<Resources> sorts =
                new ArrayList<>(
                        List.of(
                                devices(hosts, host, (_, asked) -> !asked),
                                new Resources(
                                        IdSet.EMPTY, Map.of(), taken.diskMib(), Set.of(), Map.of()),
                                new Resources(
                                        IdSet.EMPTY, taken.memoryByNode(), 0, Set.of(), Map.of()),
                                new Resources(taken.cpus(), Map.of(), 0, Set.of(), Map.of())));
        deviceKinds.forEach(
                kind ->
                        sorts.add(
                                devices(
                                        hosts,
                                        host,
                                        (device, asked) -> asked && device.kind().equals(kind))));
        if (!whole.takesPart(hosts.kind(), hosts.kind().empty())
                || whole.takesPart(hosts.kind(), hosts.supply())) {
            Resources wanted = devices(hosts, host, (_, asked) -> asked);
            return wanted.isEmpty() ? taken : wanted;
        }
        // What is out of service is counted on only if freeing everything would not do.
        HostView mended =
                takesPart(hosts.kind(), host.release(taken)) ? host : host.withOutages(List.of());
        Resources needed = taken;
        for (Resources sort : sorts) {
            Resources rest = needed.minus(sort);
            needed = takesPart(hosts.kind(), mended.release(rest)) ? rest : needed;
        }
        return needed;
    }

    private boolean takesPart(HostKind kind, HostView host) {
        return whole.takesPart(kind, view.with(host).index().supply(view.position(host.name())));
    }

    /**
     * The taken devices and shares that pass a test, which is told if the request could use each.
     */
    private Resources devices(HostClass hosts, HostView host, BiPredicate<Device, Boolean> test) {
        List<Device> all = host.host().hardware().devices();
        Set<String> names = new LinkedHashSet<>();
        for (int position = 0; position < all.size(); position++) {
            if (test.test(all.get(position), whole.wants(hosts.kind(), position))) {
                names.add(all.get(position).name());
            }
        }
        Map<String, Long> shares = new HashMap<>(host.taken().shares());
        shares.keySet().retainAll(names);
        names.retainAll(host.taken().devices());
        return new Resources(IdSet.EMPTY, Map.of(), 0, names, shares);
    }
}
