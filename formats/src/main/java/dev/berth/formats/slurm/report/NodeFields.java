package dev.berth.formats.slurm.report;

import static dev.berth.formats.slurm.report.Field.fixed;
import static dev.berth.formats.slurm.report.Field.number;
import static dev.berth.formats.slurm.report.Field.text;

import dev.berth.formats.text.Durations;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** sinfo's fields, and the folding of hosts into lines that follows from those shown. */
public final class NodeFields {
    private static final String UNKNOWN = "Unknown";
    private static final String NONE = "N/A";

    /** These add up over a line's hosts, so they never keep two hosts apart. */
    private static final Set<Field<NodeRow>> TOTALS = new HashSet<>();

    /** These show the least value and a plus, unless the report is exact. */
    private static final Set<Field<NodeRow>> RANGES = new HashSet<>();

    private static final Set<Field<NodeRow>> PARTITION_NAMES = new HashSet<>();

    public static final FieldTable<NodeRow> ALL = table();

    private NodeFields() {}

    /** The lettered fields are in the order of {@code %all}. */
    private static FieldTable<NodeRow> table() {
        return new FieldTable<NodeRow>()
                .add(
                        "a Available",
                        text("AVAIL", row -> row.partition().limits().closed() ? "drain" : "up"))
                .add("b features_act", ofHost("ACTIVE_FEATURES", NodeFields::features))
                .add("c CPUs", range("CPUS", host -> hardware(host).cpus().size()))
                .add("d Disk", range("TMP_DISK", host -> hardware(host).diskMib().orElse(0)))
                .add("e FreeMem", range("FREE_MEM", NodeFields::unbookedMemory))
                .add("f Features", ofHost("AVAIL_FEATURES", NodeFields::features))
                .add("g Groups", fixed("GROUPS", "all"))
                .add("h OverSubscribe", fixed("OVERSUBSCRIBE", "NO"))
                .add("l Time", limit("TIMELIMIT", Partition::maxTime, "infinite"))
                .add("m Memory", range("MEMORY", host -> hardware(host).memoryMib().orElse(0)))
                .add("n NodeHost", byHostName(ofHost("HOSTNAMES", HostView::name)))
                .add("o NodeAddr", byHostName(ofHost("NODE_ADDR", HostView::name)))
                .add("p PriorityTier", fixed("PRIO_TIER", "1"))
                .add("r Root", fixed("ROOT", "no"))
                .add("s Size", text("JOB_SIZE", row -> jobSize(row.partition().limits())))
                .add("t StateCompact", state("STATE", NodeState::code))
                .add("u User", fixed("USER", UNKNOWN))
                .add("v Version", fixed("VERSION", ReportContext.VERSION))
                .add("w Weight", range("WEIGHT", host -> host.host().weight()))
                .add(
                        "z SocketCoreThread",
                        in(RANGES, text("S:C:T", NodeFields::socketsCoresThreads)))
                .add("A NodeAI", in(TOTALS, text("NODES(A/I)", row -> hostsByUse(row, false))))
                .add("B MaxCPUsPerNode", fixed("MAX_CPUS_PER_NODE", "UNLIMITED"))
                .add("C CPUsState", in(TOTALS, text("CPUS(A/I/O/T)", NodeFields::cpusByUse)))
                .add("D Nodes", in(TOTALS, number("NODES", row -> row.hosts().size())))
                .add("E Reason", ofHost("REASON", NodeFields::reason))
                .add("F NodeAIOT", in(TOTALS, text("NODES(A/I/O/T)", row -> hostsByUse(row, true))))
                .add("G Gres", ofHost("GRES", Gres::installed))
                .add("H TimeStamp", fixed("TIMESTAMP", UNKNOWN))
                .add("I PriorityJobFactor", fixed("PRIO_JOB_FACTOR", "1"))
                .add("L DefaultTime", limit("DEFAULTTIME", Partition::defaultTime, "n/a"))
                .add("M PreemptMode", fixed("PREEMPT_MODE", "OFF"))
                .add("N NodeList", in(TOTALS, byHostName(text("NODELIST", NodeFields::hostList))))
                .add("O CPUsLoad", fixed("CPU_LOAD", NONE))
                .add(
                        "P Partition",
                        in(PARTITION_NAMES, text("PARTITION", row -> starred(row.partition()))))
                .add(
                        "R PartitionName",
                        in(PARTITION_NAMES, text("PARTITION", row -> row.partition().name())))
                .add("S AllocNodes", fixed("ALLOCNODES", "all"))
                .add("T StateLong", state("STATE", NodeState::word))
                .add("U UserLong", fixed("USER", UNKNOWN))
                .add("V Cluster", fixed("CLUSTER", NONE))
                .add("X Sockets", range("SOCKETS", host -> Shape.of(host).sockets()))
                .add("Y Cores", range("CORES", host -> Shape.of(host).coresPerSocket()))
                .add("Z Threads", range("THREADS", host -> Shape.of(host).threadsPerCore()))
                .add(
                        "AllocMem",
                        ofHost("ALLOCMEM", host -> Long.toString(host.taken().memoryMib())))
                .add("Comment", fixed("COMMENT", "(null)"))
                .add("GresUsed", ofHost("GRES_USED", Gres::used))
                .add("StateComplete", state("STATECOMPLETE", NodeState::word));
    }

    /** The name, with a star if it is the default. */
    public static String starred(Partition partition) {
        return partition.name() + (partition.isDefault() ? "*" : "");
    }

    /** A line for each host in each of its partitions. */
    public static List<NodeRow> separately(
            List<Partition> partitions, List<HostView> hosts, LeasedHosts leased) {
        List<NodeRow> rows = new ArrayList<>();
        for (int position = 0; position < partitions.size(); position++) {
            for (HostView host : hosts) {
                if (partitions.get(position).contains(host.name())) {
                    rows.add(
                            new NodeRow(partitions.get(position), position, List.of(host), leased));
                }
            }
        }
        return rows;
    }

    /** The fewest lines that the layout can tell apart. */
    public static List<NodeRow> folded(
            List<Partition> partitions,
            List<HostView> hosts,
            LeasedHosts leased,
            Layout<NodeRow> layout,
            boolean exact) {
        List<Field<NodeRow>> keys = new ArrayList<>(layout.fields());
        keys.removeIf(field -> TOTALS.contains(field) || (!exact && RANGES.contains(field)));
        Map<List<String>, List<NodeRow>> groups = new LinkedHashMap<>();
        for (NodeRow single : separately(partitions, hosts, leased)) {
            List<String> key = new ArrayList<>(keys.size());
            keys.forEach(field -> key.add(field.text().apply(single)));
            groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(single);
        }
        List<NodeRow> rows = new ArrayList<>();
        Set<Integer> shown = new HashSet<>();
        for (List<NodeRow> group : groups.values()) {
            Map<String, HostView> distinct = new TreeMap<>(HostLists.ORDER);
            group.forEach(
                    single ->
                            distinct.put(
                                    single.hosts().getFirst().name(), single.hosts().getFirst()));
            NodeRow first = group.getFirst();
            rows.add(
                    new NodeRow(
                            first.partition(),
                            first.position(),
                            List.copyOf(distinct.values()),
                            leased));
            shown.add(first.position());
        }
        if (!Collections.disjoint(keys, PARTITION_NAMES)) {
            for (int position = 0; position < partitions.size(); position++) {
                if (!shown.contains(position)) {
                    rows.add(new NodeRow(partitions.get(position), position, List.of(), leased));
                }
            }
        }
        return rows;
    }

    /** A sort order, in which a leading {@code #P} is the order of the cluster file. */
    public static Comparator<NodeRow> order(String letters) {
        return letters.startsWith("#P")
                ? Comparator.comparingInt(NodeRow::position).thenComparing(ALL.order(letters))
                : ALL.order(letters);
    }

    private static Field<NodeRow> in(Set<Field<NodeRow>> sort, Field<NodeRow> field) {
        sort.add(field);
        return field;
    }

    private static Field<NodeRow> ofHost(String heading, Function<HostView, String> text) {
        return text(
                heading, row -> row.hosts().isEmpty() ? "n/a" : text.apply(row.hosts().getFirst()));
    }

    private static Field<NodeRow> state(String heading, Function<NodeState, String> word) {
        return Field.<NodeRow>text(
                        heading,
                        row ->
                                row.hosts().isEmpty()
                                        ? "n/a"
                                        : word.apply(row.leased().state(row.hosts().getFirst())))
                .orderedBy(
                        row ->
                                row.hosts().isEmpty()
                                        ? -1
                                        : row.leased().state(row.hosts().getFirst()).rank());
    }

    private static Field<NodeRow> byHostName(Field<NodeRow> field) {
        Function<NodeRow, String> first =
                row -> row.hosts().isEmpty() ? "" : row.hosts().getFirst().name();
        return new Field<>(
                field.heading(), 0, field.text(), Comparator.comparing(first, HostLists.ORDER));
    }

    private static Field<NodeRow> limit(
            String heading, Function<Partition, Optional<Duration>> limit, String absent) {
        return Field.<NodeRow>text(
                        heading,
                        row ->
                                limit.apply(row.partition())
                                        .map(Durations::printSqueue)
                                        .orElse(absent))
                .orderedBy(
                        row ->
                                limit.apply(row.partition())
                                        .map(Duration::toSeconds)
                                        .orElse(Long.MAX_VALUE));
    }

    private static Field<NodeRow> range(String heading, ToLongFunction<HostView> amount) {
        return in(
                RANGES,
                Field.<NodeRow>text(heading, row -> spread(row, amount))
                        .orderedBy(row -> least(row, amount)));
    }

    private static long least(NodeRow row, ToLongFunction<HostView> amount) {
        return row.hosts().stream().mapToLong(amount).min().orElse(0);
    }

    private static String spread(NodeRow row, ToLongFunction<HostView> amount) {
        long least = least(row, amount);
        return least
                + (row.hosts().stream().anyMatch(host -> amount.applyAsLong(host) > least)
                        ? "+"
                        : "");
    }

    private static String socketsCoresThreads(NodeRow row) {
        return String.join(
                ":",
                spread(row, host -> Shape.of(host).sockets()),
                spread(row, host -> Shape.of(host).coresPerSocket()),
                spread(row, host -> Shape.of(host).threadsPerCore()));
    }

    private static String jobSize(Partition.Limits limits) {
        if (limits.minHosts() == limits.maxHosts()) {
            return Integer.toString(limits.minHosts());
        }
        return limits.minHosts()
                + "-"
                + (limits.maxHosts() == Cluster.MAX_HOSTS ? "infinite" : limits.maxHosts());
    }

    private static String hostList(NodeRow row) {
        return HostLists.compress(row.hosts().stream().map(HostView::name).toList());
    }

    private static String hostsByUse(NodeRow row, boolean withRest) {
        int allocated = 0;
        int idle = 0;
        for (HostView host : row.hosts()) {
            allocated += host.taken().isEmpty() ? 0 : 1;
            idle += NodeState.of(host) == NodeState.IDLE ? 1 : 0;
        }
        int all = row.hosts().size();
        return allocated
                + "/"
                + idle
                + (withRest ? "/" + (all - allocated - idle) + "/" + all : "");
    }

    private static String cpusByUse(NodeRow row) {
        long allocated = 0;
        long idle = 0;
        long all = 0;
        for (HostView host : row.hosts()) {
            allocated += host.taken().cpus().size();
            idle += host.free().cpus().size();
            all += hardware(host).cpus().size();
        }
        return allocated + "/" + idle + "/" + Math.max(0, all - allocated - idle) + "/" + all;
    }

    static String features(HostView host) {
        return host.host().features().isEmpty()
                ? "(null)"
                : String.join(",", host.host().features());
    }

    static String reason(HostView host) {
        StringJoiner reasons = new StringJoiner("; ").setEmptyValue("none");
        for (Outage outage : host.outages()) {
            reasons.add((outage.isWholeHost() ? "" : outage.device() + ": ") + outage.reason());
        }
        return reasons.toString();
    }

    private static Hardware hardware(HostView host) {
        return host.host().hardware();
    }

    static long unbookedMemory(HostView host) {
        return host.capacity().memoryMib() - host.taken().memoryMib();
    }
}
