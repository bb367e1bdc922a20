package dev.berth.placement.search;

import dev.berth.placement.index.HostKind;
import dev.berth.placement.index.Supply;
import dev.berth.placement.index.Topology;
import dev.berth.placement.request.Requirement;

/** Fits parts on hosts during one decision: plain sums first, then the cache, then the search. */
final class Fitter {

    private final Fits cache;
    private boolean unsure;

    Fitter(Fits cache) {
        this.cache = cache;
    }

    /** Whether some search ran out of steps, so that finding nothing proves nothing. */
    boolean isUnsure() {
        return unsure;
    }

    void ranOutOfSteps() {
        unsure = true;
    }

    Fit fit(Query query, HostKind kind, Supply supply, Part part, Goal goal) {
        if (!addsUp(query.demand(), kind, supply, part) || !query.eligibility(kind).isAdmitted()) {
            return Fit.NONE;
        }
        Fit fit = cache.get(query, kind, supply.parts(), part, goal);
        unsure |= fit == Fit.UNKNOWN;
        return fit;
    }

    private static boolean addsUp(Demand demand, HostKind kind, Supply supply, Part part) {
        return supply.inService()
                && part.gpus() <= supply.usableGpus()
                && (supply.idle() || !demand.isExclusive())
                && (!kind.topology().hasCores() || part.cpus() <= cpusOnOffer(demand, supply, part))
                && (!kind.checksMemory()
                        || memoryMib(demand, kind, part) <= memoryOnOffer(demand, supply, part))
                && (!kind.checksDisk() || demand.diskMib() <= supply.diskMib())
                && hasCards(demand, kind, supply, part);
    }

    /** A packed cluster is full of slivers that are too thin, and they need no search. */
    private static boolean hasCards(Demand demand, HostKind kind, Supply supply, Part part) {
        boolean enough = part.gpus() <= Long.bitCount(supply.parts().wholeGpus());
        Requirement.Share share = enough ? null : demand.share();
        Topology topology = kind.topology();
        for (int gpu = 0; share != null && !enough && gpu < topology.gpuCount(); gpu++) {
            long free = supply.parts().units(topology.position(gpu));
            enough = free > 0 && share.unitsOf(topology.gpu(gpu)) <= free;
        }
        return enough;
    }

    /** The memory that the part must get. */
    static long memoryMib(Demand demand, HostKind kind, Part part) {
        return demand.wantsAllMemory() ? kind.empty().memoryMib() : part.memoryMib();
    }

    static long cpusOnOffer(Demand demand, Supply supply, Part part) {
        return onOffer(demand, supply, part, supply.cpus(), demand.settings().cpusPerIdleGpu());
    }

    static long memoryOnOffer(Demand demand, Supply supply, Part part) {
        return onOffer(
                demand, supply, part, supply.memoryMib(), demand.settings().memoryPerIdleGpuMib());
    }

    /**
     * What is free, less what is kept for the GPUs that stay idle. A job may use its own GPUs'
     * part.
     */
    private static long onOffer(
            Demand demand, Supply supply, Part part, long free, long keptPerGpu) {
        if (keptPerGpu == 0 || demand.isExclusive()) {
            return free;
        }
        int idle = Math.max(0, Long.bitCount(supply.parts().wholeGpus()) - part.gpus());
        return Math.clamp(Math.max(free - keptPerGpu * idle, keptPerGpu * part.gpus()), 0, free);
    }
}
