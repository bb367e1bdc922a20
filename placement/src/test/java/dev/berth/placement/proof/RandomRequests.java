package dev.berth.placement.proof;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Devices.Alternative;
import dev.berth.placement.request.Requirement.Devices.Scope;
import dev.berth.placement.request.Requirement.Distribution;
import dev.berth.placement.request.Requirement.Features;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Names.Selector;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.request.Requirement.SameAttribute;
import dev.berth.placement.request.Requirement.Share;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Requests over the whole language, sized so that about half of them fit. */
final class RandomRequests {
    /** A language in which a filter's text is the least memory that a card must have. */
    static final DevicePredicates PREDICATES =
            (_, text) ->
                    new DevicePredicates.Accepted(
                            device -> device.memoryMib() >= Long.parseLong(text), false);

    private static final List<String> GPU_TYPES =
            List.of("a100", "a100", "a100", "a10", "RTX5000", "nvidia");

    private final Dice dice;
    private final Scale scale;
    private final Cluster cluster;
    private final List<Requirement> requirements = new ArrayList<>();

    /** How many hosts the job's totals are sized for. */
    private final int span;

    private RandomRequests(Dice dice, Scale scale, Cluster cluster) {
        this.dice = dice;
        this.scale =
                new Scale(
                        scale.hosts(),
                        scale.cores(),
                        most(cluster, Device::isGpu),
                        most(cluster, Device::isNic),
                        scale.tasks());
        this.cluster = cluster;
        this.span = dice.between(1, cluster.hosts().size());
    }

    private static int most(Cluster cluster, Predicate<Device> kind) {
        return cluster.hosts().stream()
                .mapToInt(host -> (int) host.hardware().devices().stream().filter(kind).count())
                .max()
                .orElseThrow();
    }

    static Request next(Dice dice, Scale scale, Cluster cluster) {
        return new RandomRequests(dice, scale, cluster).build();
    }

    private Request build() {
        boolean gpus = dice.percent(85);
        if (gpus) {
            addGpus();
            addGpuConditions();
        }
        addTasks();
        addSizes(gpus);
        addOtherDevices();
        addHostConditions();
        addLayout(gpus);
        return Request.of(dice.shuffled(requirements).toArray(Requirement[]::new));
    }

    private void maybe(int chance, Requirement requirement) {
        if (dice.percent(chance)
                && requirements.stream()
                        .noneMatch(other -> other.subject().equals(requirement.subject()))) {
            requirements.add(requirement);
        }
    }

    private void maybe(int chance, Quantity quantity, int value) {
        maybe(chance, new Count(quantity, value));
    }

    /** Small numbers are likelier. */
    private int upTo(int most) {
        return dice.between(1, dice.between((most + 1) / 2, most));
    }

    private void addGpus() {
        int perHost = upTo(scale.gpus());
        switch (dice.between(0, 11)) {
            case 0, 1, 2 -> maybe(100, gpus(Scope.JOB, upTo(scale.gpus() * span)));
            case 3, 4 -> maybe(100, gpus(Scope.HOST, perHost));
            case 5, 6, 7 -> {
                int perTask = dice.of(1, 1, 2);
                maybe(100, gpus(Scope.TASK, perTask));
                maybe(
                        15,
                        Devices.gpus(
                                dice.of(List.of(Scope.JOB, Scope.HOST)), (long) perTask * upTo(2)));
            }
            case 8 -> {
                maybe(100, gpus(Scope.SOCKET, upTo(scale.gpus() / 2)));
                maybe(97, Quantity.SOCKETS_PER_HOST, dice.of(1, 2));
            }
            case 9 -> {
                maybe(100, Quantity.TASKS_PER_GPU, dice.of(1, 2, 2, 3));
                maybe(
                        80,
                        gpus(
                                dice.of(List.of(Scope.JOB, Scope.HOST)),
                                upTo(Math.min(scale.gpus(), scale.tasks()))));
            }
            case 10 -> {
                Share.Unit unit = dice.of(List.of(Share.Unit.values()));
                int step =
                        switch (unit) {
                            case SHARDS -> 1;
                            case MIB -> 7;
                            case MILLIONTHS -> 250_000;
                        };
                maybe(100, new Share(unit, (long) step * upTo(4), type()));
            }
            default -> {
                maybe(100, Devices.of(Scope.HOST, Device.GPU, dice.of(GPU_TYPES), upTo(perHost)));
                if (dice.percent(50)) {
                    maybe(100, gpus(Scope.HOST, upTo(2)));
                } else {
                    maybe(100, Devices.gpus(Scope.JOB, (long) perHost * span));
                }
            }
        }
    }

    private String type() {
        return dice.percent(15) ? dice.of(GPU_TYPES) : "";
    }

    private Devices gpus(Scope scope, int count) {
        if (dice.percent(90)) {
            return Devices.of(scope, Device.GPU, type(), count);
        }
        return new Devices(
                scope,
                List.of(
                        new Alternative(Device.GPU, dice.of(GPU_TYPES), count),
                        new Alternative(Device.GPU, dice.of(GPU_TYPES), upTo(count + 1))));
    }

    private void addGpuConditions() {
        maybe(35, new Option(Option.Kind.ENFORCE_BINDING));
        if (dice.percent(10)) {
            maybe(100, new Option(Option.Kind.BEST_GPU_LINK));
        } else {
            maybe(15, new Closeness(Closeness.Between.GPUS, dice.of(RandomHardware.LINKS)));
        }
        maybe(
                scale.nics() > 0 ? 18 : 2,
                new Closeness(
                        Closeness.Between.GPU_AND_NIC,
                        dice.of(RandomHardware.LINKS.subList(3, 8))));
        maybe(12, SameAttribute.GPU_MODEL);
        maybe(12, Quantity.GPU_MEMORY, dice.of(10, 20, 30));
        maybe(4, new DeviceFilter(Device.GPU, "memory", "24"));
    }

    private void addTasks() {
        int perHost = upTo(Math.min(scale.tasks(), scale.cores()));
        boolean several = scale.hosts() > 1;
        maybe(60, Quantity.TASKS, Math.min(scale.tasks(), dice.between(span, perHost * span)));
        maybe(15, Quantity.TASKS_PER_HOST, perHost);
        maybe(15, Quantity.TASKS_PER_SOCKET, upTo(scale.tasks() / 2));
        maybe(8, Quantity.TASKS_PER_CORE, dice.of(1, 1, 2));
        maybe(
                several ? 45 : 20,
                new HostCount(span, span + (dice.percent(35) ? dice.between(1, 3) : 0)));
        maybe(several ? 15 : 1, new Option(Option.Kind.EVEN));
    }

    private void addSizes(boolean gpus) {
        int cpus = upTo(Math.max(2, scale.cores() / 2 + 1));
        if (gpus && dice.percent(20)) {
            maybe(100, Quantity.CPUS_PER_GPU, upTo(cpus));
        } else {
            maybe(45, Quantity.CPUS_PER_TASK, cpus);
        }
        maybe(4, Quantity.CPUS_PER_HOST, upTo(scale.cores()));
        switch (dice.between(0, 9)) {
            case 0, 1 -> maybe(100, Quantity.MEMORY_PER_HOST, dice.of(0, 2, 6, 10, 18));
            case 2 -> maybe(100, Quantity.MEMORY_PER_CPU, upTo(4));
            case 3 -> maybe(gpus ? 100 : 0, Quantity.MEMORY_PER_GPU, upTo(8));
            default -> {}
        }
        maybe(5, Quantity.DISK_PER_HOST, dice.of(3, 8, 12));
        maybe(8, Quantity.THREADS_PER_CORE, dice.of(1, 1, 1, 2));
        maybe(3, Quantity.SOCKETS_PER_HOST, dice.of(1, 2));
        maybe(3, Quantity.CORES_PER_SOCKET, dice.of(1, 2));
        maybe(4, new Option(Option.Kind.EXCLUSIVE));
    }

    private void addOtherDevices() {
        String type = dice.percent(25) ? dice.of(RandomHardware.NIC_MODELS) : "";
        Scope scope = dice.percent(90) ? Scope.HOST : Scope.TASK;
        maybe(
                2 + Math.min(45, 18 * scale.nics()),
                Devices.of(scope, Device.NIC, type, upTo((scale.nics() + 1) / 2)));
        maybe(
                scope == Scope.HOST ? 3 : 0,
                Devices.of(Scope.HOST, Device.NIC, RandomHardware.NIC_MODELS.getLast(), 1));
        maybe(3, Devices.of(Scope.HOST, RandomHardware.FPGA, "", 1));
    }

    private void addHostConditions() {
        int chance = scale.hosts() > 1 ? 10 : 1;
        List<String> names = dice.shuffled(cluster.hosts().stream().map(Host::name).toList());
        maybe(chance, new Names(Selector.SITES, List.of(dice.of(RandomClusters.SITES))));
        maybe(
                chance,
                new Names(
                        Selector.REQUIRED_HOSTS,
                        names.subList(0, upTo(Math.min(3, names.size())))));
        maybe(chance / 2, new Names(Selector.EXCLUDED_HOSTS, List.of(names.getLast())));
        maybe(chance / 3, new Names(Selector.ALLOWED_HOSTS, names.subList(0, upTo(names.size()))));
        maybe(2 * chance, new Features(features()));
        maybe(cluster.switches().isEmpty() ? 1 : 25, Quantity.SWITCHES, dice.of(1, 1, 2));
        if (!cluster.partitions().isEmpty()) {
            maybe(
                    60,
                    new Names(
                            Selector.PARTITIONS,
                            dice.shuffled(List.of("p0", "p1")).subList(0, dice.of(1, 2))));
        }
    }

    private FeatureExpression features() {
        List<FeatureExpression> two =
                dice.shuffled(RandomClusters.FEATURES).stream()
                        .limit(2)
                        .map(FeatureExpression::has)
                        .toList();
        return switch (dice.between(0, 5)) {
            case 0 -> two.getFirst();
            case 1 -> FeatureExpression.not(two.getFirst());
            case 2 -> FeatureExpression.all(two);
            case 3 -> FeatureExpression.any(two);
            case 4 -> FeatureExpression.same(two);
            default ->
                    FeatureExpression.all(
                            two.stream()
                                    .map(one -> FeatureExpression.atLeast(upTo(span), one))
                                    .toList());
        };
    }

    private void addLayout(boolean gpus) {
        List<Distribution.Order> orders = List.of(Distribution.Order.values());
        maybe(10, new Distribution(dice.of(orders), dice.of(1, 2), dice.of(orders)));
        List<Pinning.Mode> modes =
                List.of(
                        Pinning.Mode.NONE,
                        Pinning.Mode.CORES,
                        Pinning.Mode.NUMA_NODES,
                        Pinning.Mode.SOCKETS);
        maybe(4, Pinning.of(Pinning.Target.CPUS, dice.of(modes)));
        maybe(
                gpus ? 4 : 0,
                Pinning.of(
                        Pinning.Target.GPUS,
                        dice.of(List.of(Pinning.Mode.NONE, Pinning.Mode.CLOSEST))));
        maybe(2, Pinning.of(Pinning.Target.MEMORY, Pinning.Mode.CLOSEST));
    }
}
