package dev.berth.placement.proof;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.proof.Terms.Load;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.FeatureExpression.Operator;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Devices.Scope;

import org.chocosolver.solver.Model;
import org.chocosolver.solver.constraints.extension.Tuples;
import org.chocosolver.solver.search.SearchState;
import org.chocosolver.solver.variables.BoolVar;
import org.chocosolver.solver.variables.IntVar;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** The rules as constraint programs, for sizes past brute force. */
final class Choco {
    private static final int MOST_FAILURES = 3000;

    /** Choco reached its limit, so the case proves nothing. */
    static final class Undecided extends RuntimeException {}

    private final Model model = new Model();

    private Choco() {}

    static boolean fits(Part part, Form form) {
        if (!part.hostCanServe() || DeviceRules.choices(part, RandomHardware.FPGA).isEmpty()) {
            return false;
        }
        Choco program = new Choco();
        Map<Device, BoolVar> gpus =
                program.choose(part.candidates(Device.GPU), part.wanted(Device.GPU));
        program.constrainGpus(part, gpus);
        program.constrainNics(part, gpus);
        program.dealCpus(part, form, gpus);
        return program.solve();
    }

    static boolean splits(HostRules rules, Map<Host, List<Load>> offers, int size) {
        if (!offers.keySet().stream().map(Host::name).toList().containsAll(rules.required)) {
            return false;
        }
        Choco program = new Choco();
        program.constrainHosts(rules, program.chooseLoads(rules, offers, size));
        return program.solve();
    }

    private boolean solve() {
        model.getSolver().limitFail(MOST_FAILURES);
        boolean solved = model.getSolver().solve();
        if (!solved && model.getSolver().getSearchState() == SearchState.STOPPED) {
            throw new Undecided();
        }
        return solved;
    }

    private IntVar sum(Collection<? extends IntVar> terms) {
        IntVar sum = model.intVar(0, terms.stream().mapToInt(IntVar::getUB).sum());
        model.sum(
                        Stream.concat(Stream.of(model.intVar(0)), terms.stream())
                                .toArray(IntVar[]::new),
                        "=",
                        sum)
                .post();
        return sum;
    }

    private <T> IntVar sum(Map<T, ? extends IntVar> terms, Predicate<T> which) {
        return sum(terms.keySet().stream().filter(which).map(terms::get).toList());
    }

    private <T> Map<T, BoolVar> choices(Collection<T> items) {
        Map<T, BoolVar> choices = new LinkedHashMap<>();
        items.forEach(item -> choices.put(item, model.boolVar()));
        return choices;
    }

    /** Gives each chosen device to one place that it suits. Returns how many each place has. */
    private <T> Map<T, IntVar> assign(
            Map<Device, BoolVar> chosen, Collection<T> places, BiPredicate<Device, T> suits) {
        Map<Device, Map<T, BoolVar>> given = new LinkedHashMap<>();
        chosen.forEach(
                (device, taken) -> {
                    given.put(
                            device,
                            choices(
                                    places.stream()
                                            .filter(place -> suits.test(device, place))
                                            .toList()));
                    sum(given.get(device).values()).eq(taken).post();
                });
        Map<T, IntVar> counts = new LinkedHashMap<>();
        places.forEach(
                place ->
                        counts.put(
                                place,
                                sum(
                                        given.values().stream()
                                                .map(row -> row.get(place))
                                                .filter(Objects::nonNull)
                                                .toList())));
        return counts;
    }

    private Map<Device, BoolVar> choose(List<Device> candidates, List<String> wanted) {
        Map<Device, BoolVar> chosen = choices(candidates);
        sum(chosen.values()).eq(wanted.size()).post();
        assign(chosen, new TreeSet<>(wanted), Part::isOfType)
                .forEach((type, count) -> count.eq(Collections.frequency(wanted, type)).post());
        return chosen;
    }

    private void constrainGpus(Part part, Map<Device, BoolVar> gpus) {
        int count = part.load().gpus();
        gpus.forEach(
                (one, taken) -> {
                    model.ifThen(
                            taken,
                            model.arithm(
                                    sum(
                                            gpus,
                                            other -> other.equals(one) || part.mayPair(one, other)),
                                    "=",
                                    count));
                });

        int perSocket = part.terms().gpus(Scope.SOCKET);
        if (perSocket > 0) {
            assign(gpus, part.sockets(), part::isOnSocket)
                    .values()
                    .forEach(on -> model.member(on, new int[] {0, perSocket}).post());
        }
    }

    private void constrainNics(Part part, Map<Device, BoolVar> gpus) {
        List<String> wanted = part.wanted(Device.NIC);
        Map<Device, BoolVar> nics =
                wanted.isEmpty()
                        ? choices(part.nicsInService())
                        : choose(part.candidates(Device.NIC), wanted);
        part.terms()
                .link(Closeness.Between.GPU_AND_NIC)
                .ifPresent(
                        limit ->
                                gpus.forEach(
                                        (gpu, taken) ->
                                                sum(
                                                                nics,
                                                                nic ->
                                                                        part.between(gpu, nic)
                                                                                .isAtLeastAsCloseAs(
                                                                                        limit))
                                                        .ge(taken)
                                                        .post()));
    }

    /** Cores with the same socket and local GPUs are pooled; one of them stands for the pool. */
    private static Map<Core, Integer> pools(Part part, Collection<Device> gpus) {
        Map<List<Object>, Core> firsts = new HashMap<>();
        Map<Core, Integer> slots = new LinkedHashMap<>();
        IdSet free = part.view().free().cpus();
        for (Core core : part.hardware().cores()) {
            if (free.containsAll(core.cpus())) {
                List<Object> key =
                        List.of(
                                core.socket(),
                                gpus.stream().map(gpu -> Part.isLocal(gpu, core)).toList());
                slots.merge(firsts.computeIfAbsent(key, _ -> core), part.slots(core), Integer::sum);
            }
        }
        return slots;
    }

    private void dealCpus(Part part, Form form, Map<Device, BoolVar> gpus) {
        Map<Core, Integer> pools = pools(part, gpus.keySet());
        int slot = part.slot();
        List<Map<Core, IntVar>> tasks = new ArrayList<>();
        List<IntVar> totals = new ArrayList<>();
        List<Map<Integer, BoolVar>> homes = new ArrayList<>();
        for (int cpus : part.cpusByTask()) {
            Map<Core, IntVar> slots = new LinkedHashMap<>();
            pools.forEach((pool, size) -> slots.put(pool, model.intVar(0, size)));
            IntVar total = sum(slots.values());
            total.ge(Math.ceilDiv(cpus, slot)).post();
            total.le(form == Form.EXTRA_CPUS ? cpus + gpus.size() : cpus).post();
            if (part.keepsTasksOnOneSocket(form)) {
                Map<Integer, BoolVar> home = choices(part.sockets());
                sum(home.values()).eq(1).post();
                slots.forEach(
                        (pool, taken) ->
                                model.ifThen(
                                        home.get(pool.socket()).not(),
                                        model.arithm(taken, "=", 0)));
                homes.add(home);
            }
            tasks.add(slots);
            totals.add(total);
        }
        Map<Core, IntVar> used = new LinkedHashMap<>();
        pools.forEach(
                (pool, size) -> {
                    used.put(pool, sum(tasks.stream().map(slots -> slots.get(pool)).toList()));
                    used.get(pool).le(size).post();
                });
        sum(used.values()).eq(sum(totals)).post();
        if (part.limitsSockets()) {
            for (int socket : part.sockets()) {
                sum(homes.stream().map(home -> home.get(socket)).toList())
                        .le(part.terms().count(Quantity.TASKS_PER_SOCKET))
                        .post();
            }
        }
        if (form != Form.FREE) {
            bind(gpus, used);
            if (part.terms().tasksOwnGpus()) {
                bindTasks(part, gpus, tasks);
            }
        }
    }

    private void bindTasks(Part part, Map<Device, BoolVar> gpus, List<Map<Core, IntVar>> tasks) {
        List<Map<Device, BoolVar>> owners = new ArrayList<>();
        for (int task = 0; task < tasks.size(); task++) {
            if (task % Math.max(1, part.terms().count(Quantity.TASKS_PER_GPU)) == 0) {
                owners.add(choices(gpus.keySet()));
                sum(owners.getLast().values())
                        .eq(Math.max(1, part.terms().gpus(Scope.TASK)))
                        .post();
            }
            bind(owners.getLast(), tasks.get(task));
        }
        gpus.forEach(
                (gpu, taken) ->
                        sum(owners.stream().map(own -> own.get(gpu)).toList()).eq(taken).post());
        // The owners are alike, so they may as well be in order.
        for (int next = 1; next < owners.size() && !gpus.isEmpty(); next++) {
            model.lexLess(
                            owners.get(next - 1).values().toArray(IntVar[]::new),
                            owners.get(next).values().toArray(IntVar[]::new))
                    .post();
        }
    }

    private void bind(Map<Device, BoolVar> gpus, Map<Core, IntVar> slots) {
        gpus.forEach((gpu, taken) -> sum(slots, pool -> Part.isLocal(gpu, pool)).ge(taken).post());
        slots.forEach(
                (pool, taken) ->
                        model.ifThen(
                                model.arithm(taken, ">", 0),
                                model.arithm(sum(gpus, gpu -> Part.isLocal(gpu, pool)), ">", 0)));
    }

    private Map<Host, BoolVar> chooseLoads(
            HostRules rules, Map<Host, List<Load>> offers, int size) {
        Map<Host, BoolVar> used = choices(offers.keySet());
        List<IntVar> tasks = new ArrayList<>();
        List<IntVar> gpus = new ArrayList<>();
        offers.forEach(
                (host, loads) -> {
                    Tuples table = new Tuples(true);
                    table.add(0, 0, 0);
                    loads.forEach(load -> table.add(1, load.tasks(), load.gpus()));
                    tasks.add(model.intVar(0, host.hardware().cpus().size()));
                    gpus.add(model.intVar(0, host.hardware().devices().size()));
                    model.table(
                                    new IntVar[] {used.get(host), tasks.getLast(), gpus.getLast()},
                                    table)
                            .post();
                });
        sum(used.values()).eq(size).post();
        requireTotal(tasks, rules.terms.totalTasks(), offers, Load::tasks, used);
        requireTotal(gpus, rules.terms.gpus(Scope.JOB), offers, Load::gpus, used);
        return used;
    }

    private void requireTotal(
            List<IntVar> counts,
            int total,
            Map<Host, List<Load>> offers,
            ToIntFunction<Load> count,
            Map<Host, BoolVar> used) {
        if (total == 0) {
            return;
        }
        sum(counts).eq(total).post();
        // Redundant, but it lets Choco reason about how many hosts of each size are used.
        ToIntFunction<Host> most =
                host -> offers.get(host).stream().mapToInt(count).max().orElseThrow();
        List<IntVar> reach = new ArrayList<>();
        for (int level = 1;
                level <= offers.keySet().stream().mapToInt(most).max().orElse(0);
                level++) {
            int least = level;
            reach.add(sum(used, host -> most.applyAsInt(host) >= least));
            reach.getLast().le(reach.getFirst()).post();
        }
        sum(reach).ge(total).post();
    }

    private void constrainHosts(HostRules rules, Map<Host, BoolVar> used) {
        sum(used, host -> rules.required.contains(host.name())).eq(rules.required.size()).post();
        if (rules.terms.has(Quantity.SWITCHES)) {
            Map<String, BoolVar> leaves =
                    choices(used.keySet().stream().map(rules::leaf).distinct().toList());
            used.forEach((host, taken) -> taken.le(leaves.get(rules.leaf(host))).post());
            sum(leaves.values()).le(rules.terms.count(Quantity.SWITCHES)).post();
        }
        for (FeatureExpression some : rules.conditions(Operator.AT_LEAST)) {
            sum(used, host -> some.operands().getFirst().admits(host.features()))
                    .ge(some.count())
                    .post();
        }
        for (FeatureExpression same : rules.conditions(Operator.SAME)) {
            Map<FeatureExpression, BoolVar> shared = choices(same.operands());
            sum(shared.values()).eq(1).post();
            used.forEach(
                    (host, taken) ->
                            sum(shared, one -> one.admits(host.features())).ge(taken).post());
        }
    }
}
