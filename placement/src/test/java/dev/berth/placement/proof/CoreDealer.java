package dev.berth.placement.proof;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement.Devices.Scope;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;

/** Tries every way to deal a host's free cores, and some chosen GPUs, to a part's tasks. */
final class CoreDealer {
    private final Part part;
    private final List<Core> cores;
    private final int[] wanted;
    private final int slot;
    private final int[] slotsLeft;
    private final int[] cpusUsed;
    private final int[] tasksOnSocket;
    private final Set<List<Long>> deadEnds = new HashSet<>();

    /** For each GPU, its local cores as bits. */
    private final int[] local;

    private final Form form;
    private final boolean spread;

    private CoreDealer(Part part, int[] local, Form form, boolean spread) {
        this.part = part;
        this.local = local;
        this.form = form;
        this.spread = spread;
        cores = part.hardware().cores();
        wanted = part.cpusByTask();
        slot = part.slot();
        IdSet free = part.view().capacity().cpus().minus(part.view().taken().cpus());
        slotsLeft =
                cores.stream()
                        .mapToInt(core -> free.containsAll(core.cpus()) ? part.slots(core) : 0)
                        .toArray();
        cpusUsed = new int[cores.size()];
        tasksOnSocket = new int[cores.size()];
    }

    /** Each GPU's local cores as bits, sorted: all that the dealing needs to know of them. */
    static List<Integer> localities(Part part, List<Device> gpus) {
        List<Core> cores = part.hardware().cores();
        List<Integer> localities = new ArrayList<>();
        for (Device gpu : gpus) {
            localities.add(
                    IntStream.range(0, cores.size())
                            .map(core -> Part.isLocal(gpu, cores.get(core)) ? 1 << core : 0)
                            .sum());
        }
        Collections.sort(localities);
        return localities;
    }

    /** The best {@link Rank#binding} that the form allows; empty if there is no way. */
    static OptionalInt best(Part part, List<Integer> localities, Form form) {
        int[] local = localities.stream().mapToInt(Integer::intValue).toArray();
        Form bound = form == Form.FREE ? Form.BOUND : form;
        for (int extra = 0;
                local.length > 0 && extra <= (form == Form.EXTRA_CPUS ? local.length : 0);
                extra++) {
            if (new CoreDealer(part, local, bound, false).canDeal(extra)) {
                boolean spread =
                        extra == 0
                                && (part.terms().tasksOwnGpus()
                                        || new CoreDealer(part, local, bound, true).canDeal(0));
                return OptionalInt.of(spread ? Rank.SPREAD : Rank.BOUND + extra);
            }
        }
        return form == Form.FREE && new CoreDealer(part, local, form, false).canDeal(0)
                ? OptionalInt.of(Rank.UNBOUND)
                : OptionalInt.empty();
    }

    /** Whether each group of GPUs with the same local cores has its proportion of the CPUs. */
    static boolean isSpread(Part part, int[] local, int[] cpusUsed) {
        int threads = part.threads(part.hardware().cores().getFirst());
        for (int group : local) {
            long gpus = Arrays.stream(local).filter(other -> other == group).count();
            int has =
                    IntStream.range(0, cpusUsed.length)
                            .map(core -> (group >> core & 1) * cpusUsed[core])
                            .sum();
            if (has < part.cpus() * gpus / local.length / threads * threads) {
                return false;
            }
        }
        return true;
    }

    private boolean canDeal(int extra) {
        return part.cpus() + extra <= Arrays.stream(slotsLeft).sum() * slot
                && deal(0, (1 << local.length) - 1, 0, extra);
    }

    /** Deals to this task and the rest. The task before it had the GPUs in {@code previous}. */
    private boolean deal(int task, int unowned, int previous, int extra) {
        int all = (1 << local.length) - 1;
        if (task == wanted.length) {
            int used =
                    IntStream.range(0, cores.size())
                            .map(core -> cpusUsed[core] > 0 ? 1 << core : 0)
                            .sum();
            return form == Form.FREE
                    || (isBound(all, used) && (!spread || isSpread(part, local, cpusUsed)));
        }
        long counts = 0;
        for (int core = 0; core < cores.size(); core++) {
            counts =
                    counts << 9
                            | slotsLeft[core] << 6
                            | cpusUsed[core] << 3
                            | (part.limitsSockets() ? tasksOnSocket[core] : 0);
        }
        if (!deadEnds.add(
                List.of(counts, (long) (task << 24 | unowned << 16 | previous << 8 | extra)))) {
            return false;
        }
        if (form == Form.FREE || !part.terms().tasksOwnGpus()) {
            return give(
                    new Turn(task, 0, unowned, extra, form == Form.FREE ? -1 : reach(all)),
                    0,
                    0,
                    0);
        }
        if (task % Math.max(1, part.terms().count(Quantity.TASKS_PER_GPU)) > 0) {
            return give(new Turn(task, previous, unowned, extra, reach(previous)), 0, 0, 0);
        }
        // Such tasks are alike, so the first GPU without an owner may as well be this one's.
        for (int own = unowned; own > 0; own = (own - 1) & unowned) {
            if (Integer.bitCount(own) == Math.max(1, part.terms().gpus(Scope.TASK))
                    && (own & Integer.lowestOneBit(unowned)) != 0
                    && give(new Turn(task, own, unowned & ~own, extra, reach(own)), 0, 0, 0)) {
                return true;
            }
        }
        return false;
    }

    private record Turn(int task, int own, int unowned, int extra, int allowedCores) {}

    /**
     * Gives the task CPUs from this core on. So far it has {@code has}, on the cores {@code on}.
     */
    private boolean give(Turn turn, int core, int has, int on) {
        int socket = on == 0 ? -1 : cores.get(Integer.numberOfTrailingZeros(on)).socket();
        if (core == cores.size()) {
            if (has < wanted[turn.task]
                    || (turn.own != 0 && !isBound(turn.own, on))
                    || (part.limitsSockets()
                            && tasksOnSocket[socket]
                                    == part.terms().count(Quantity.TASKS_PER_SOCKET))) {
                return false;
            }
            tasksOnSocket[socket]++;
            boolean done =
                    deal(
                            turn.task + 1,
                            turn.unowned,
                            turn.own,
                            turn.extra - (has - wanted[turn.task]));
            tasksOnSocket[socket]--;
            return done;
        }
        boolean open =
                (turn.allowedCores >> core & 1) == 1
                        && (on == 0
                                || socket == cores.get(core).socket()
                                || !part.keepsTasksOnOneSocket(form));
        for (int cpus =
                        open
                                ? Math.min(
                                        slotsLeft[core] * slot,
                                        wanted[turn.task] + turn.extra - has)
                                : 0;
                cpus >= 0;
                cpus--) {
            slotsLeft[core] -= Math.ceilDiv(cpus, slot);
            cpusUsed[core] += cpus;
            boolean done = give(turn, core + 1, has + cpus, cpus > 0 ? on | 1 << core : on);
            slotsLeft[core] += Math.ceilDiv(cpus, slot);
            cpusUsed[core] -= cpus;
            if (done) {
                return true;
            }
        }
        return false;
    }

    private int reach(int gpus) {
        int reach = 0;
        for (int gpu = 0; gpu < local.length; gpu++) {
            reach |= (gpus >> gpu & 1) * local[gpu];
        }
        return reach;
    }

    private boolean isBound(int gpus, int used) {
        for (int gpu = 0; gpu < local.length; gpu++) {
            if ((gpus >> gpu & 1) == 1 && (local[gpu] & used) == 0) {
                return false;
            }
        }
        return (used & ~reach(gpus)) == 0;
    }
}
