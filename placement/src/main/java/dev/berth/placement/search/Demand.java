package dev.berth.placement.search;

import dev.berth.placement.answer.Invalid;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.PlacementPolicy;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement.Agreement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Share;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A valid request with its alternatives chosen, its defaults applied and its counts derived.
 *
 * <p>A job is split over hosts along <i>dimensions</i>: its tasks, then each ask that floats. The
 * amounts that one host takes along them make a {@link Part}.
 */
final class Demand {
    private final Clauses clauses;
    private final List<Ask> asks;
    private final Map<String, Predicate<Device>> selections;
    private final List<Agreement> agreements;
    private final Counts counts;
    private final Defaults defaults;
    private final Settings settings;
    private final @Nullable Share share;
    private final int[] floating;
    private final boolean namesCpus;
    private final boolean namesMemory;
    private final boolean wholeGpus;
    private final boolean allMemory;
    private final boolean exclusive;
    private final long diskMib;
    private final int gpusPerTask;
    private final @Nullable Part wholeJob;

    Demand(
            Clauses clauses,
            List<Devices> chosen,
            Map<String, Predicate<Device>> selections,
            int namedHosts,
            Defaults defaults,
            Settings settings,
            Partition.Limits limits) {
        this.clauses = clauses;
        this.defaults = defaults;
        this.settings = settings;
        this.selections = selections;
        agreements = clauses.all(Agreement.class);
        asks = Ask.read(clauses, chosen);
        counts = Counts.read(clauses, asks, namedHosts).within(limits);
        share = clauses.on(Share.class, Share.class).orElse(null);
        int gpuAsks = 0;
        int perTask = 0;
        long floats = 0;
        for (int i = 0; i < asks.size(); i++) {
            gpuAsks += asks.get(i).isGpu() ? 1 : 0;
            perTask += asks.get(i).isGpu() ? asks.get(i).perTask() : 0;
            floats |= asks.get(i).floats() ? 1L << i : 0;
        }
        if (gpuAsks == 1 && tasksPerGpu() > 0) {
            floats &= ~asksOfKind(Device.GPU);
        }
        floating = Bits.members(floats);
        gpusPerTask = perTask;
        wholeGpus = gpuAsks > 0 && share == null;
        namesCpus =
                !clauses.about(Clauses.CPUS).isEmpty() || clauses.count(Quantity.CPUS_PER_HOST) > 0;
        List<Clause> memory = clauses.about(Clauses.MEMORY);
        namesMemory = !memory.isEmpty();
        allMemory = namesMemory && ((Count) memory.getFirst().requirement()).value() == 0;
        exclusive = clauses.has(Option.Kind.EXCLUSIVE);
        diskMib = clauses.number(Quantity.DISK_PER_HOST);
        wholeJob = counts.minHosts() == 1 ? part(totals(1)) : null;
        if (clauses.has(Option.Kind.EVEN)
                && IntStream.rangeClosed(counts.minHosts(), counts.maxHosts())
                        .noneMatch(this::dividesEvenly)) {
            throw new Refusal(
                    Invalid.Reason.COUNTS_DISAGREE,
                    clauses.matching(
                            other ->
                                    Counts.isAboutCounts(other)
                                            || other.equals(new Option(Option.Kind.EVEN))));
        }
    }

    Clauses clauses() {
        return clauses;
    }

    List<Ask> asks() {
        return asks;
    }

    /** The asks for a kind of device, as a set. */
    long asksOfKind(String kind) {
        long found = 0;
        for (int i = 0; i < asks.size(); i++) {
            found |= asks.get(i).kind().equals(kind) ? 1L << i : 0;
        }
        return found;
    }

    /** Whether the ask may have a device that is of its kind and type. */
    boolean selects(Ask ask, Device device) {
        return ask.selection().isPresent()
                ? Objects.requireNonNull(selections.get(ask.selection().get())).test(device)
                : !(device.onlyByType() && ask.type().isEmpty());
    }

    List<Agreement> agreements() {
        return agreements;
    }

    Counts counts() {
        return counts;
    }

    @Nullable Share share() {
        return share;
    }

    Settings settings() {
        return settings;
    }

    int gpusPerTask() {
        return gpusPerTask;
    }

    int tasksPerGpu() {
        return clauses.count(Quantity.TASKS_PER_GPU);
    }

    /** Whether each task is a unit of binding, rather than the job's whole part on a host. */
    boolean bindsByTask() {
        return gpusPerTask > 0 || tasksPerGpu() > 0;
    }

    boolean enforcesBinding() {
        return clauses.has(Option.Kind.ENFORCE_BINDING) && !clauses.has(Option.Kind.RELAX_BINDING);
    }

    boolean isExclusive() {
        return exclusive;
    }

    boolean wantsAllMemory() {
        return allMemory;
    }

    long diskMib() {
        return diskMib;
    }

    boolean getsProportionalCpus() {
        return defaults.proportionalCpus()
                && !namesCpus
                && (share != null || (wholeGpus && defaults.cpusPerGpu() == 0));
    }

    boolean getsProportionalMemory(Part part) {
        return defaults.proportionalMemory() && !namesMemory && part.memoryMib() == 0;
    }

    int dimensions() {
        return 1 + floating.length;
    }

    /** The ask that a dimension after the first counts. */
    int askOf(int dimension) {
        return floating[dimension - 1];
    }

    /** Amounts along a dimension are multiples of this. */
    int stride(int dimension) {
        return dimension == 0 ? Math.max(1, tasksPerGpu()) : 1;
    }

    /** The whole job's amounts, when it has so many hosts. */
    int[] totals(int hosts) {
        int[] totals = new int[dimensions()];
        totals[0] = (int) counts.tasksOn(hosts);
        for (int dimension = 1; dimension < totals.length; dimension++) {
            totals[dimension] = asks.get(askOf(dimension)).perJob();
        }
        return totals;
    }

    /** The least that any host takes along a dimension. */
    int least(int dimension) {
        if (dimension == 0) {
            return counts.fewestTasks();
        }
        return asksOfKind(Device.GPU) == 1L << askOf(dimension) ? 1 : 0;
    }

    boolean dividesEvenly(int hosts) {
        int[] totals = totals(hosts);
        for (int dimension = 0; dimension < totals.length; dimension++) {
            if (totals[dimension] / stride(dimension) % hosts != 0) {
                return false;
            }
        }
        return true;
    }

    /** The whole job as one part, or null if it cannot be on one host. */
    @Nullable Part wholeJob() {
        return wholeJob;
    }

    /** The part with these amounts, or null if no host may take them. */
    @Nullable Part part(int[] amounts) {
        int tasks = amounts[0];
        List<Integer> devices = new ArrayList<>(asks.size());
        long gpus = 0;
        int dimension = 1;
        for (int i = 0; i < asks.size(); i++) {
            long count =
                    dimension < amounts.length && askOf(dimension) == i
                            ? amounts[dimension++]
                            : count(asks.get(i), tasks);
            // More than any host has is as good as the true number, and cannot overflow.
            devices.add((int) Math.min(count, Hardware.MAX_DEVICES + 1));
            gpus += asks.get(i).isGpu() ? devices.getLast() : 0;
        }
        if (tasks < counts.fewestTasks()
                || tasks > counts.mostTasks()
                || (wholeGpus && gpus == 0)
                || (tasksPerGpu() > 0 && tasks != gpus * tasksPerGpu())) {
            return null;
        }
        long cpus = cpus(tasks, gpus);
        return new Part(tasks, devices, (int) gpus, cpus, memoryMib(cpus, gpus));
    }

    private long count(Ask ask, int tasks) {
        if (ask.perTask() > 0) {
            return (long) ask.perTask() * tasks;
        }
        long perHost =
                Math.max(
                        ask.perHost(),
                        (long) ask.perSocket() * clauses.count(Quantity.SOCKETS_PER_HOST));
        return perHost > 0 ? perHost : tasks / tasksPerGpu();
    }

    private long cpus(int tasks, long gpus) {
        long perGpu =
                namesCpus || !wholeGpus
                        ? clauses.count(Quantity.CPUS_PER_GPU)
                        : defaults.cpusPerGpu();
        long cpus =
                Math.max(
                        gpus * perGpu,
                        (long) tasks * Math.max(1, clauses.count(Quantity.CPUS_PER_TASK)));
        long perHost = clauses.count(Quantity.CPUS_PER_HOST);
        return cpus >= perHost ? cpus : Math.ceilDiv(perHost, tasks) * tasks;
    }

    private long memoryMib(long cpus, long gpus) {
        if (namesMemory) {
            return clauses.number(Quantity.MEMORY_PER_HOST)
                    + times(cpus, clauses.number(Quantity.MEMORY_PER_CPU))
                    + times(gpus, clauses.number(Quantity.MEMORY_PER_GPU));
        }
        if (wholeGpus && defaults.memoryPerGpuMib() > 0) {
            return times(gpus, defaults.memoryPerGpuMib());
        }
        return defaults.memoryPerCpuMib() > 0
                ? times(cpus, defaults.memoryPerCpuMib())
                : defaults.memoryPerHostMib();
    }

    private static long times(long count, long mib) {
        return (double) count * mib > Long.MAX_VALUE / 4.0 ? Long.MAX_VALUE / 4 : count * mib;
    }

    /**
     * Whether the site's policy takes any devices that meet the request, however they are wired.
     */
    boolean ignoresWiring() {
        return settings().placement() != PlacementPolicy.BERTH;
    }
}
