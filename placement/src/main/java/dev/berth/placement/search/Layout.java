package dev.berth.placement.search;

import dev.berth.placement.answer.Note;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.index.Supply;
import dev.berth.placement.index.Topology;
import dev.berth.placement.request.Requirement.Distribution;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Turns a solution's counts into exact resources and ranked tasks. */
final class Layout {
    private final ClusterView view;
    private final Solution solution;
    private final Demand demand;
    private final Distribution distribution;

    Layout(ClusterView view, Solution solution) {
        this.view = view;
        this.solution = solution;
        demand = solution.query().demand();
        distribution =
                demand.clauses()
                        .on(Distribution.class, Distribution.class)
                        .orElse(Distribution.DEFAULT);
    }

    Placement placement() {
        int[][] ranks = ranks();
        List<HostPlacement> hosts = new ArrayList<>();
        for (Seat seat : solution.seats()) {
            hosts.add(layOut(seat, ranks[hosts.size()]));
        }
        Partition partition = solution.query().rules().partition();
        return new Placement(hosts, partition == null ? "" : partition.name());
    }

    /** The ranks on each host, rising. */
    private int[][] ranks() {
        int[][] ranks = new int[solution.seats().size()][];
        Arrays.setAll(ranks, host -> new int[solution.seats().get(host).part().tasks()]);
        int block =
                distribution.hosts() == Distribution.Order.BLOCK
                        ? Limits.COUNT
                        : distribution.hostBlock();
        Deque<int[]> waiting = new ArrayDeque<>();
        for (int host = 0; host < ranks.length; host++) {
            waiting.add(new int[] {host, 0});
        }
        int rank = 0;
        while (!waiting.isEmpty()) {
            int[] turn = waiting.remove();
            int[] own = ranks[turn[0]];
            for (int end = Math.min(own.length, turn[1] + block); turn[1] < end; turn[1]++) {
                own[turn[1]] = rank++;
            }
            if (turn[1] < own.length) {
                waiting.add(turn);
            }
        }
        return ranks;
    }

    private HostPlacement layOut(Seat seat, int[] ranks) {
        HostView host = view.host(seat.position());
        Topology topology = seat.kind().topology();
        CoreLayout cores =
                new CoreLayout(
                        demand,
                        seat,
                        host,
                        distribution.sockets() == Distribution.Order.INTERLEAVED);
        DeviceDeal.apply(solution.query(), seat, cores.tasks());
        List<Draft> drafts = inRankOrder(cores.tasks());
        if (demand.getsProportionalCpus()) {
            cores.addProportionalCores();
        }
        Resources resources = resources(seat, host, cores);
        if (demand.isExclusive() && seat.part().gpus() == 0) {
            drafts.forEach(
                    task ->
                            resources
                                    .devices()
                                    .forEach(
                                            name ->
                                                    task.devices.set(
                                                            topology.hardware().position(name))));
        }
        Pins pins = new Pins(demand, topology, resources);
        pins.steerGpus(drafts);
        List<Task> tasks = new ArrayList<>();
        for (Draft draft : drafts) {
            IdSet own = IdSet.copyOf(draft.cpus);
            int local = tasks.size();
            tasks.add(
                    new Task(
                            ranks[local],
                            own,
                            pins.affinity(own, local),
                            names(topology, draft.devices),
                            pins.memoryNodes(own, local)));
        }
        return new HostPlacement(host.name(), resources, tasks);
    }

    private List<Draft> inRankOrder(List<Draft> tasks) {
        List<Draft> bySocket = new ArrayList<>(tasks);
        bySocket.sort(
                Comparator.<Draft>comparingInt(task -> task.socket)
                        .thenComparingInt(task -> task.devices.nextSetBit(0))
                        .thenComparingInt(task -> task.cpus.nextSetBit(0)));
        if (distribution.sockets() == Distribution.Order.BLOCK || tasks.size() == 1) {
            return bySocket;
        }
        int[] turns = new int[bySocket.size()];
        for (int i = 1; i < turns.length; i++) {
            turns[i] = bySocket.get(i).socket == bySocket.get(i - 1).socket ? turns[i - 1] + 1 : 0;
        }
        return IntStream.range(0, turns.length)
                .boxed()
                .sorted(Comparator.comparingInt(i -> turns[i]))
                .map(bySocket::get)
                .toList();
    }

    private Resources resources(Seat seat, HostView host, CoreLayout cores) {
        Topology topology = seat.kind().topology();
        BitSet whole = new BitSet();
        DeviceDeal.positions(seat).forEach(whole::set);
        Map<String, Long> shares = Map.of();
        Share share = demand.share();
        if (share != null && !demand.isExclusive()) {
            int gpu = Bits.lowest(seat.fit().gpus);
            shares = Map.of(topology.gpu(gpu).name(), share.unitsOf(topology.gpu(gpu)));
            whole.clear(topology.position(gpu));
        }
        IdSet cpus = demand.isExclusive() ? host.capacity().cpus() : cores.cpus();
        Map<Integer, Long> memory =
                seat.kind().checksMemory()
                        ? MemoryLayout.book(
                                host,
                                memoryMib(seat, cpus),
                                demand.isExclusive()
                                        ? MemoryLayout.coresByNode(host)
                                        : cores.coresByNode())
                        : Map.of();
        long disk = seat.kind().checksDisk() ? demand.diskMib() : 0;
        if (demand.isExclusive()) {
            Resources free = host.free();
            return new Resources(cpus, memory, disk, free.devices(), free.shares());
        }
        return new Resources(
                cpus, memory, disk, new LinkedHashSet<>(names(topology, whole)), shares);
    }

    private long memoryMib(Seat seat, IdSet cpus) {
        if (!demand.getsProportionalMemory(seat.part())) {
            return Fitter.memoryMib(demand, seat.kind(), seat.part());
        }
        Supply empty = seat.kind().empty();
        return Math.min(
                empty.memoryMib() * cpus.size() / Math.max(1, empty.cpus()),
                Fitter.memoryOnOffer(demand, seat.supply(), seat.part()));
    }

    private static List<String> names(Topology topology, BitSet positions) {
        List<String> names = new ArrayList<>();
        for (int position = positions.nextSetBit(0);
                position >= 0;
                position = positions.nextSetBit(position + 1)) {
            names.add(topology.device(position).name());
        }
        return names;
    }

    List<Note> notes(Placement placement) {
        List<Note> notes = new ArrayList<>();
        for (Note.Kind kind : Note.Kind.values()) {
            List<String> hosts = new ArrayList<>();
            for (int i = 0; i < placement.hosts().size(); i++) {
                if (applies(kind, solution.seats().get(i), placement.hosts().get(i).resources())) {
                    hosts.add(placement.hosts().get(i).host());
                }
            }
            if (!hosts.isEmpty()) {
                notes.add(new Note(kind, hosts));
            }
        }
        return notes;
    }

    private boolean applies(Note.Kind kind, Seat seat, Resources resources) {
        int grade = seat.fit().cores.grade();
        List<Core> cores = seat.kind().topology().hardware().cores();
        return switch (kind) {
            case CORES_UNCHECKED -> cores.isEmpty();
            case MEMORY_UNCHECKED ->
                    !seat.kind().checksMemory()
                            && (seat.part().memoryMib() > 0 || demand.wantsAllMemory());
            case DISK_UNCHECKED -> !seat.kind().checksDisk() && demand.diskMib() > 0;
            case EXTRA_CPUS_FOR_BINDING -> grade > CorePlan.BOUND && grade < CorePlan.UNBOUND;
            case NOT_BOUND ->
                    grade == CorePlan.UNBOUND
                            && !demand.getsProportionalCpus()
                            && !demand.isExclusive();
            case REMOTE_MEMORY ->
                    !cores.isEmpty()
                            && !demand.wantsAllMemory()
                            && resources.memoryByNode().keySet().stream()
                                    .anyMatch(
                                            node ->
                                                    cores.stream()
                                                            .noneMatch(
                                                                    core ->
                                                                            core.numaNode() == node
                                                                                    && core.cpus()
                                                                                            .intersects(
                                                                                                    resources
                                                                                                            .cpus())));
        };
    }
}
