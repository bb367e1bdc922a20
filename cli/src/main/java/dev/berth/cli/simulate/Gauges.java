package dev.berth.cli.simulate;

import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** What is allocated, stranded and waiting as a run goes on. It reads the scheduler's own view. */
final class Gauges {
    /**
     * How things stand from a time on, or in a fill from an amount of demand on. GPUs are in
     * millionths.
     *
     * @param starved the stranded GPUs whose hosts lack CPUs or memory
     */
    record Sample(long at, long gpus, long cpus, long stranded, long starved, long waiting) {}

    private record Spare(long gpus, long cpus, long starved) {}

    private final long allGpus;
    private final long allCpus;
    private final Spare[] hosts;
    private final List<Sample> samples = new ArrayList<>();

    /** How many waiting jobs ask for each amount of GPUs, if for any. */
    private final TreeMap<Long, Integer> asked = new TreeMap<>();

    private long leastCpus = Long.MAX_VALUE;
    private long leastMemoryMib = Long.MAX_VALUE;
    private long freeGpus;
    private long freeCpus;
    private long starved;
    private long waiting;
    private Sample atLastArrival;

    Gauges(Variant variant, Script script) {
        for (int job : script.jobs()) {
            Needs.Need need = variant.need(job);
            if (need.fits() && need.gpus() > 0) {
                leastCpus = Math.min(leastCpus, need.cpus() / need.hosts());
                leastMemoryMib = Math.min(leastMemoryMib, need.memoryMib() / need.hosts());
            }
        }
        if (leastCpus == Long.MAX_VALUE) {
            leastCpus = 0;
            leastMemoryMib = 0;
        }
        hosts = new Spare[variant.view().cluster().hosts().size()];
        Arrays.fill(hosts, new Spare(0, 0, 0));
        for (int position = 0; position < hosts.length; position++) {
            measure(position, variant.view().host(position));
        }
        allGpus = freeGpus;
        allCpus = freeCpus;
        atLastArrival = current(0);
        samples.add(atLastArrival);
    }

    /** Looks again at the hosts of a job that has started or ended. */
    void measure(ClusterView view, Placement placement) {
        for (HostPlacement part : placement.hosts()) {
            int position = view.position(part.host());
            measure(position, view.host(position));
        }
    }

    private void measure(int position, HostView host) {
        Hardware hardware = host.host().hardware();
        Resources free = host.free();
        long gpus = Needs.gpus(hardware, free);
        boolean isShort =
                (!hardware.cores().isEmpty() && free.cpus().size() < leastCpus)
                        || (!hardware.numaNodes().isEmpty() && free.memoryMib() < leastMemoryMib);
        Spare spare = new Spare(gpus, free.cpus().size(), isShort ? gpus : 0);
        freeGpus += spare.gpus() - hosts[position].gpus();
        freeCpus += spare.cpus() - hosts[position].cpus();
        starved += spare.starved() - hosts[position].starved();
        hosts[position] = spare;
    }

    /** A job that a fill drops never leaves. */
    void joined(Needs.Need need) {
        count(need, 1);
    }

    void started(Needs.Need need) {
        count(need, -1);
    }

    private void count(Needs.Need need, int change) {
        waiting += change;
        if (need.gpus() > 0 && asked.merge(need.gpus(), change, Integer::sum) == 0) {
            asked.remove(need.gpus());
        }
    }

    private Sample current(long at) {
        boolean isWanted = !asked.isEmpty() && asked.firstKey() <= freeGpus;
        return new Sample(
                at,
                allGpus - freeGpus,
                allCpus - freeCpus,
                isWanted ? freeGpus : starved,
                starved,
                waiting);
    }

    void sample(long at) {
        if (samples.getLast().at() == at) {
            samples.removeLast();
        }
        samples.add(current(at));
    }

    void markLastArrival() {
        atLastArrival = current(0);
    }

    Sample atLastArrival() {
        return atLastArrival;
    }

    long end() {
        return samples.getLast().at();
    }

    long allGpus() {
        return allGpus;
    }

    long allCpus() {
        return allCpus;
    }

    /** A quantity's mean in each of so many equal parts from the start to {@code end}. */
    double[] means(ToLongFunction<Sample> quantity, long end, int parts) {
        double[] means = new double[parts];
        if (end == 0) {
            Arrays.fill(means, (double) quantity.applyAsLong(atLastArrival));
            return means;
        }
        for (int at = 0; at < samples.size() && samples.get(at).at() < end; at++) {
            double from = (double) samples.get(at).at() / end * parts;
            double to =
                    at + 1 < samples.size()
                            ? Math.min(parts, (double) samples.get(at + 1).at() / end * parts)
                            : parts;
            long value = quantity.applyAsLong(samples.get(at));
            for (int part = (int) from; part < to; part++) {
                means[part] += value * (Math.min(to, part + 1) - Math.max(from, part));
            }
        }
        return means;
    }
}
