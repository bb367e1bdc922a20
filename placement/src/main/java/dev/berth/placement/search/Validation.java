package dev.berth.placement.search;

import dev.berth.placement.answer.Invalid;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Agreement;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Distribution;
import dev.berth.placement.request.Requirement.Features;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.request.Requirement.SameAttribute;
import dev.berth.placement.request.Requirement.Share;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Refuses clauses that are out of range, malformed or incompatible. Counts are checked elsewhere.
 */
final class Validation {
    private Validation() {}

    static void check(Clauses clauses) {
        for (Clause clause : clauses.list()) {
            check(clause);
        }
        checkSelections(clauses);
        exclusive(clauses.about(Clauses.CPUS));
        exclusive(clauses.about(Clauses.MEMORY));
        exclusive(clauses.about(List.of(Quantity.TASKS_PER_GPU, Quantity.TASKS_PER_HOST)));
    }

    private static void checkSelections(Clauses clauses) {
        Set<String> names = new HashSet<>();
        for (Clause clause : clauses.list()) {
            if (clause.requirement() instanceof Devices devices
                    && !devices.selections().isEmpty()) {
                supported(
                        clause,
                        devices.scope() == Devices.Scope.HOST
                                && devices.selections().size() == devices.alternatives().size(),
                        "selections are counted per host, and each alternative needs one");
                for (Devices.Selection selection : devices.selections()) {
                    supported(
                            clause,
                            names.add(selection.name()),
                            "two selections have the same name");
                    complexity(clause, selection.predicates().size(), Limits.CLAUSES);
                }
                List<Clause> rivals =
                        clauses.matching(other -> countsUnselected(other, devices.kind()));
                rivals.add(clause);
                exclusive(rivals);
            }
        }
    }

    private static boolean countsUnselected(Requirement requirement, String kind) {
        return requirement instanceof Devices devices
                ? devices.kind().equals(kind) && devices.selections().isEmpty()
                : kind.equals(Device.GPU)
                        && (requirement instanceof Share
                                || requirement.subject() == Quantity.TASKS_PER_GPU);
    }

    private static void exclusive(List<Clause> clauses) {
        if (clauses.size() > 1) {
            throw new Refusal(Invalid.Reason.MUTUALLY_EXCLUSIVE, clauses);
        }
    }

    private static void check(Clause clause) {
        switch (clause.requirement()) {
            case Count count -> {
                boolean size =
                        Clauses.MEMORY.contains(count.quantity())
                                || count.quantity() == Quantity.DISK_PER_HOST
                                || count.quantity() == Quantity.GPU_MEMORY;
                range(clause, count.value(), size ? 0 : 1, size ? Hardware.MAX_MIB : Limits.COUNT);
            }
            case HostCount hosts -> {
                range(clause, hosts.min(), 1, Cluster.MAX_HOSTS);
                if (hosts.max() < hosts.min()) {
                    throw new Refusal(Invalid.Reason.BACKWARD_RANGE, List.of(clause));
                }
            }
            case Devices devices -> {
                for (Devices.Alternative alternative : devices.alternatives()) {
                    range(clause, alternative.count(), 0, Limits.COUNT);
                    supported(
                            clause,
                            alternative.kind().equals(devices.kind()),
                            "alternatives must be of one kind of device");
                }
                supported(
                        clause,
                        devices.scope() != Devices.Scope.SOCKET
                                || devices.kind().equals(Device.GPU),
                        "only GPUs can be counted per socket");
            }
            case Share share ->
                    range(
                            clause,
                            share.amount(),
                            1,
                            share.unit() == Share.Unit.MIB ? Hardware.MAX_MIB : Limits.COUNT);
            case Names names -> complexity(clause, names.names().size(), Cluster.MAX_HOSTS);
            case Features features -> check(clause, features.expression());
            case Distribution distribution ->
                    range(clause, distribution.hostBlock(), 1, Limits.COUNT);
            case Pinning pinning -> check(clause, pinning);
            case Closeness _, Option _, DeviceFilter _, SameAttribute _, Agreement _ -> {}
        }
    }

    private static void check(Clause clause, FeatureExpression top) {
        record Term(FeatureExpression expression, boolean aboutJob) {}
        List<Term> terms = new ArrayList<>(List.of(new Term(top, true)));
        for (int i = 0; i < terms.size(); i++) {
            Term term = terms.get(i);
            FeatureExpression.Operator operator = term.expression().operator();
            supported(
                    clause,
                    term.aboutJob()
                            || (operator != FeatureExpression.Operator.SAME
                                    && operator != FeatureExpression.Operator.AT_LEAST),
                    "a count or a matching choice of features cannot stand inside another choice");
            for (FeatureExpression operand : term.expression().operands()) {
                terms.add(
                        new Term(
                                operand,
                                term.aboutJob() && operator == FeatureExpression.Operator.ALL));
            }
            complexity(clause, terms.size(), Limits.FEATURE_TERMS);
        }
    }

    private static void check(Clause clause, Pinning pinning) {
        boolean suits =
                switch (pinning.mode()) {
                    case NONE, LISTED -> true;
                    case THREADS, CORES, NUMA_NODES, SOCKETS, LISTED_NUMA_NODES ->
                            pinning.target() == Pinning.Target.CPUS;
                    case CLOSEST -> pinning.target() != Pinning.Target.CPUS;
                    case PER_TASK, SINGLE -> pinning.target() == Pinning.Target.GPUS;
                };
        supported(clause, suits, "that cannot be pinned in that way");
        supported(
                clause,
                (pinning.mode() != Pinning.Mode.LISTED
                                && pinning.mode() != Pinning.Mode.LISTED_NUMA_NODES)
                        || !pinning.sets().isEmpty(),
                "the list is empty");
        if (pinning.mode() == Pinning.Mode.PER_TASK || pinning.mode() == Pinning.Mode.SINGLE) {
            range(clause, pinning.count(), 1, Limits.COUNT);
        }
    }

    private static void range(Clause clause, long value, long least, long most) {
        if (value < least) {
            throw new Refusal(Invalid.Reason.TOO_SMALL, List.of(clause), "", least);
        }
        if (value > most) {
            throw new Refusal(Invalid.Reason.TOO_LARGE, List.of(clause), "", most);
        }
    }

    private static void complexity(Clause clause, int size, int most) {
        if (size > most) {
            throw new Refusal(Invalid.Reason.TOO_COMPLEX, List.of(clause), "", most);
        }
    }

    private static void supported(Clause clause, boolean supported, String otherwise) {
        if (!supported) {
            throw new Refusal(Invalid.Reason.UNSUPPORTED, List.of(clause), otherwise, 0);
        }
    }
}
