package dev.berth.placement.request;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** One thing that a job asks for. Numbers are checked by the placer, not here. */
public sealed interface Requirement {
    /**
     * What the requirement is about, as a key. Of two on one subject the later holds, and a site's
     * default gives way to the user's own.
     */
    default Object subject() {
        return switch (this) {
            case Count count -> count.quantity();
            case Closeness closeness -> closeness.between();
            case Names names -> names.selector();
            case Pinning pinning -> pinning.target();
            case Devices devices when !devices.selections().isEmpty() ->
                    devices.selections().getFirst().name();
            case Devices devices ->
                    List.of(
                            devices.scope(),
                            devices.alternatives().stream()
                                    .map(option -> List.of(option.kind(), option.type()))
                                    .toList());
            case HostCount _, Share _, Distribution _ -> getClass();
            case Option _, Features _, DeviceFilter _, SameAttribute _, Agreement _ -> this;
        };
    }

    /** A plain number. */
    record Count(Quantity quantity, long value) implements Requirement {}

    /** How many hosts. A range takes the most that fit. */
    record HostCount(int min, int max) implements Requirement {}

    /**
     * Whole devices. Such requirements in one scope add up. In different scopes they count the same
     * devices: 8 GPUs for the job and 4 per host is two hosts.
     *
     * @param alternatives the first that can start is taken; all are of one kind
     */
    record Devices(Scope scope, List<Alternative> alternatives) implements Requirement {
        /** What the count is for. */
        public enum Scope {
            JOB,
            HOST,
            SOCKET,
            TASK
        }

        /** So many devices of a kind. An empty type takes any; a count of 0 asks for nothing. */
        public record Alternative(
                String kind, String type, long count, Optional<Selection> selection) {
            public Alternative {
                kind = kind.toLowerCase(Locale.ROOT);
            }

            public Alternative(String kind, String type, long count) {
                this(kind, type, count, Optional.empty());
            }
        }

        /**
         * Narrows one alternative to the devices that pass every predicate, even those that are
         * {@linkplain Device#onlyByType only given by type}. The count must be for each host, and
         * the job's other devices of the kind must have selections too.
         *
         * @param name unique in the request; explanations and {@link Agreement}s use it
         */
        public record Selection(String name, String language, List<String> predicates) {
            public Selection {
                predicates = List.copyOf(predicates);
            }
        }

        public Devices {
            alternatives = List.copyOf(alternatives);
            if (alternatives.isEmpty()) {
                throw new IllegalArgumentException("devices need at least one alternative");
            }
        }

        public static Devices of(Scope scope, String kind, String type, long count) {
            return new Devices(scope, List.of(new Alternative(kind, type, count)));
        }

        /** GPUs of any type. */
        public static Devices gpus(Scope scope, long count) {
            return of(scope, Device.GPU, "", count);
        }

        public String kind() {
            return alternatives.getFirst().kind();
        }

        /** One for each alternative, or none. */
        public List<Selection> selections() {
            List<Selection> selections = new ArrayList<>(0);
            for (Alternative alternative : alternatives) {
                alternative.selection().ifPresent(selections::add);
            }
            return selections;
        }
    }

    /** Part of one GPU on each host. An empty type takes any. */
    record Share(Unit unit, long amount, String type) implements Requirement {
        /** What the amount counts. On a card with shards it is rounded up to whole shards. */
        public enum Unit {
            SHARDS,
            MIB,
            MILLIONTHS
        }

        /** How many of the card's units this is, or 0 if the card cannot be shared that way. */
        public long unitsOf(Device card) {
            long all = card.shareUnits();
            long whole =
                    switch (unit) {
                        case SHARDS -> card.shards();
                        case MIB -> card.memoryMib();
                        case MILLIONTHS -> 1_000_000;
                    };
            if (amount < 1 || amount > whole) {
                return 0;
            }
            return all % whole == 0 ? all / whole * amount : Math.ceilDiv(all * amount, whole);
        }
    }

    /** The farthest link allowed. For the best there is, see {@link Option.Kind#BEST_GPU_LINK}. */
    record Closeness(Between between, Link link) implements Requirement {
        /** Which devices must be close. */
        public enum Between {
            /** Every two of the job's GPUs on a host. */
            GPUS,
            /** Each GPU and one of the job's NICs; or one of the host's, if the job books none. */
            GPU_AND_NIC
        }
    }

    /** A requirement that is simply there or not. */
    record Option(Kind kind) implements Requirement {
        /** The options. */
        public enum Kind {
            /** CPUs must be local to GPUs. */
            ENFORCE_BINDING,
            /** Sets aside a site's default of {@link #ENFORCE_BINDING}. */
            RELAX_BINDING,
            /** Idle hosts only, with all their cores and devices. */
            EXCLUSIVE,
            /** The same counts on each host. */
            EVEN,
            /** GPUs as close as any empty host could give. */
            BEST_GPU_LINK
        }
    }

    /** Picks hosts by name, or by the name of something that they belong to. */
    record Names(Selector selector, List<String> names) implements Requirement {
        /** What the names are of. */
        public enum Selector {
            /** Hosts at any of these sites. */
            SITES,
            /** The first of these partitions in which the job can start. */
            PARTITIONS,
            /**
             * All of these hosts, and others if the job needs more. If the job may not have so many
             * hosts, it takes some of these.
             */
            REQUIRED_HOSTS,
            EXCLUDED_HOSTS,
            /** No host but these. */
            ALLOWED_HOSTS
        }

        public Names {
            names = List.copyOf(names);
        }
    }

    /** Picks hosts by their features. */
    record Features(FeatureExpression expression) implements Requirement {}

    /** Only devices of this kind that satisfy a predicate, which {@link DevicePredicates} reads. */
    record DeviceFilter(String kind, String language, String text) implements Requirement {}

    /** All of the job's devices of these kinds have the attribute, and agree on its value. */
    record SameAttribute(List<String> kinds, String attribute) implements Requirement {
        public static final SameAttribute GPU_MODEL =
                new SameAttribute(List.of(Device.GPU), Device.MODEL);

        public SameAttribute {
            kinds = List.copyOf(kinds);
        }
    }

    /**
     * On each host, the devices given for these {@linkplain Devices.Selection selections} have the
     * attribute, and agree on its value. A name that gets no devices is passed over.
     */
    record Agreement(List<String> selections, String attribute) implements Requirement {
        public Agreement {
            selections = List.copyOf(selections);
        }
    }

    /**
     * The order of ranks. It never changes what the job gets.
     *
     * @param hostBlock how many ranks a host takes in its turn when hosts are cyclic; at least 1
     */
    record Distribution(Order hosts, int hostBlock, Order sockets) implements Requirement {
        public static final Distribution DEFAULT = new Distribution(Order.BLOCK, 1, Order.CYCLIC);

        /** How ranks are dealt. */
        public enum Order {
            /** Fill one, then the next. */
            BLOCK,
            /** One to each in turn. */
            CYCLIC,
            /** For sockets: even one task's CPUs go to each in turn. For hosts: as cyclic. */
            INTERLEAVED
        }
    }

    /**
     * What each task is held to, within what the job gets. It never changes what the job gets.
     *
     * @param count for {@link Mode#PER_TASK} and {@link Mode#SINGLE}; otherwise 0
     * @param sets for the listed modes; otherwise empty
     */
    record Pinning(Target target, Mode mode, int count, List<IdSet> sets) implements Requirement {
        /** What is pinned. */
        public enum Target {
            CPUS,
            GPUS,
            MEMORY
        }

        /** To what. */
        public enum Mode {
            /** Everything that the job has on the host. */
            NONE,
            /** CPUs: the task's own. This is the default. */
            THREADS,
            /** CPUs: the whole cores of the task's own. */
            CORES,
            /** CPUs: the job's on the task's NUMA nodes. */
            NUMA_NODES,
            /** CPUs: the job's on the task's sockets. */
            SOCKETS,
            /** GPUs or memory: those local to the task's CPUs. */
            CLOSEST,
            /** GPUs: {@code count} for each task. */
            PER_TASK,
            /** GPUs: one each, with {@code count} tasks to a GPU. */
            SINGLE,
            /**
             * The n-th task on a host gets the n-th set, wrapping round. A set holds CPU ids, NUMA
             * node ids, or positions among the job's GPUs on the host.
             */
            LISTED,
            /** CPUs: as {@link #LISTED}, but each set holds the NUMA nodes whose CPUs are meant. */
            LISTED_NUMA_NODES
        }

        public Pinning {
            sets = List.copyOf(sets);
        }

        public static Pinning of(Target target, Mode mode) {
            return new Pinning(target, mode, 0, List.of());
        }
    }
}
