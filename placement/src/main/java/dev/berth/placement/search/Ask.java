package dev.berth.placement.search;

import dev.berth.placement.answer.Invalid;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Share;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The devices of one kind and type that a job wants, counted in each scope that it named, else 0.
 *
 * @param selection the name of its selection, if it has one
 */
record Ask(
        String kind,
        String type,
        int perJob,
        int perHost,
        int perSocket,
        int perTask,
        Optional<String> selection) {
    Ask(String kind, String type, int perJob, int perHost, int perSocket, int perTask) {
        this(kind, type, perJob, perHost, perSocket, perTask, Optional.empty());
    }

    boolean isGpu() {
        return kind.equals(Device.GPU);
    }

    /** Whether only the job's total is given, so that the search says how many each host gives. */
    boolean floats() {
        return perJob > 0 && perHost == 0 && perSocket == 0 && perTask == 0;
    }

    /** The asks of a request whose alternatives have been chosen. */
    static List<Ask> read(Clauses clauses, List<Devices> chosen) {
        Map<String, Map<Devices.Scope, Map<String, Integer>>> byKind = new LinkedHashMap<>();
        List<Ask> asks = new ArrayList<>();
        for (Devices devices : chosen) {
            Devices.Alternative wanted = devices.alternatives().getFirst();
            if (wanted.count() > 0 && wanted.selection().isPresent()) {
                asks.add(
                        new Ask(
                                wanted.kind(),
                                wanted.type(),
                                0,
                                (int) wanted.count(),
                                0,
                                0,
                                wanted.selection().map(Devices.Selection::name)));
            } else if (wanted.count() > 0) {
                byKind.computeIfAbsent(wanted.kind(), _ -> new EnumMap<>(Devices.Scope.class))
                        .computeIfAbsent(devices.scope(), _ -> new LinkedHashMap<>())
                        .merge(wanted.type(), (int) wanted.count(), Integer::sum);
            }
        }
        byKind.forEach((kind, scopes) -> asks.addAll(ofKind(clauses, kind, scopes)));
        boolean wholeGpus = byKind.containsKey(Device.GPU);
        boolean tasksPerGpu = clauses.count(Quantity.TASKS_PER_GPU) > 0;
        Optional<Share> share = clauses.on(Share.class, Share.class);
        if (share.isPresent()) {
            if (wholeGpus) {
                throw new Refusal(
                        Invalid.Reason.MUTUALLY_EXCLUSIVE,
                        clauses.matching(
                                other -> other instanceof Share || isOfKind(other, Device.GPU)));
            }
            asks.add(new Ask(Device.GPU, share.get().type(), 0, 1, 0, 0));
        } else if (tasksPerGpu && !wholeGpus) {
            // Its count follows from the tasks.
            asks.add(new Ask(Device.GPU, "", 0, 0, 0, 0));
        }
        check(clauses, asks);
        return List.copyOf(asks);
    }

    private static List<Ask> ofKind(
            Clauses clauses, String kind, Map<Devices.Scope, Map<String, Integer>> scopes) {
        Set<String> types = new LinkedHashSet<>();
        boolean oneEach = true;
        for (Map<String, Integer> counts : scopes.values()) {
            types.addAll(counts.keySet());
            oneEach &= counts.size() == 1;
        }
        // "8 GPUs" and "4 A100s on each host" speak of the same cards.
        if (oneEach && types.size() == 2) {
            types.remove("");
        }
        List<Ask> asks = new ArrayList<>();
        for (String type : types) {
            Map<Devices.Scope, Integer> counts = new EnumMap<>(Devices.Scope.class);
            scopes.forEach(
                    (scope, byType) -> {
                        Integer count =
                                types.size() == 1
                                        ? byType.values().iterator().next()
                                        : byType.get(type);
                        if (count == null) {
                            throw new Refusal(
                                    Invalid.Reason.MUTUALLY_EXCLUSIVE,
                                    clauses.matching(other -> isOfKind(other, kind)));
                        }
                        counts.put(scope, count);
                    });
            asks.add(
                    new Ask(
                            kind,
                            type,
                            counts.getOrDefault(Devices.Scope.JOB, 0),
                            counts.getOrDefault(Devices.Scope.HOST, 0),
                            counts.getOrDefault(Devices.Scope.SOCKET, 0),
                            counts.getOrDefault(Devices.Scope.TASK, 0)));
        }
        return asks;
    }

    private static void check(Clauses clauses, List<Ask> asks) {
        if (asks.size() > Limits.ASKS) {
            throw new Refusal(
                    Invalid.Reason.TOO_COMPLEX,
                    clauses.matching(Devices.class::isInstance),
                    "",
                    Limits.ASKS);
        }
        boolean gpus = false;
        for (Ask ask : asks) {
            gpus |= ask.isGpu();
            if (ask.isGpu()
                    && ask.perTask + ask.perSocket > 0
                    && clauses.count(Quantity.TASKS_PER_GPU) > 0) {
                throw new Refusal(
                        Invalid.Reason.MUTUALLY_EXCLUSIVE,
                        clauses.matching(
                                other ->
                                        isOfKind(other, Device.GPU)
                                                || other.subject() == Quantity.TASKS_PER_GPU));
            }
            if (ask.perSocket > 0
                    && asks.stream().filter(Ask::isGpu).skip(1).count()
                                    * clauses.count(Quantity.SOCKETS_PER_HOST)
                            > Long.SIZE / 2) {
                throw new Refusal(
                        Invalid.Reason.TOO_COMPLEX,
                        clauses.matching(other -> isOfKind(other, Device.GPU)),
                        "",
                        Long.SIZE / 2);
            }
            if (ask.perSocket > 0 && clauses.count(Quantity.SOCKETS_PER_HOST) == 0) {
                throw new Refusal(
                        Invalid.Reason.NEEDS_SOCKET_COUNT,
                        clauses.matching(
                                other ->
                                        other instanceof Devices devices
                                                && devices.scope() == Devices.Scope.SOCKET));
            }
        }
        if (!gpus) {
            // As in Slurm, CPUs for each of no GPUs ask for nothing.
            List<Clause> idle =
                    clauses.matching(
                            other ->
                                    Clauses.needsGpus(other)
                                            && other.subject() != Quantity.CPUS_PER_GPU);
            if (!idle.isEmpty()) {
                throw new Refusal(Invalid.Reason.NEEDS_GPUS, idle);
            }
        }
    }

    static boolean isOfKind(Requirement requirement, String kind) {
        return requirement instanceof Devices devices && devices.kind().equals(kind);
    }
}
