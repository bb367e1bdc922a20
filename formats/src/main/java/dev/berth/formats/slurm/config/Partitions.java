package dev.berth.formats.slurm.config;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Names;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Sizes;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Request;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Partitions, with their node sets, times and defaults. */
final class Partitions {
    /** To drop one of these in silence would open a partition to everyone. */
    private static final Set<String> ACCESS_RULES =
            Set.of(
                    "allowaccounts",
                    "allowgroups",
                    "allowqos",
                    "denyaccounts",
                    "denyqos",
                    "rootonly",
                    "reqresv",
                    "qos");

    private static final Set<String> OPEN = Set.of("all", "no", "n/a");

    /** Limits that Berth's partitions have no place for, in lower case. */
    private static final Set<String> OTHER_LIMITS =
            Set.of("maxcpuspernode", "maxcpuspersocket", "maxmempercpu", "maxmempernode");

    private static final Set<String> UNSET = Set.of("unlimited", "infinite", "none", "0", "");
    private static final Request EXCLUSIVE =
            new Request(
                    RequestFlags.parse("--exclusive").clauses().stream()
                            .map(
                                    clause ->
                                            new Clause(
                                                    clause.requirement(),
                                                    Origin.site("--exclusive")))
                            .toList());
    private static final long MAX_MEMBERS = 10_000_000;

    /** A partition's line, and that line with what DEFAULT lines add. */
    private record Entry(Statement written, Statement whole) {}

    private final Map<String, Entry> declared = new LinkedHashMap<>();
    private final Map<String, Statement> reported = new LinkedHashMap<>();
    private final Map<String, Statement> nodeSets = new HashMap<>();
    private final Set<String> unapplied = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Flaw> flaws;
    private final Set<String> notes;
    private List<Statement.Setting> defaults = List.of();
    private long members;

    Partitions(List<Flaw> flaws, Set<String> notes) {
        this.flaws = flaws;
        this.notes = notes;
    }

    void declare(Statement line) {
        Statement whole = line.over(defaults);
        if (name(line).equalsIgnoreCase("DEFAULT")) {
            defaults = whole.settings();
        } else {
            declared.put(name(line), new Entry(line, whole));
        }
    }

    void report(Statement record) {
        Statement whole = record;
        for (String setting : NodeLine.commaList(record.value("JobDefaults").orElse(""))) {
            String[] parts = setting.split("=", 2);
            whole = parts.length == 2 ? whole.with(parts[0], parts[1]) : whole;
        }
        reported.put(name(record), whole);
    }

    void nodeSet(Statement line) {
        nodeSets.put(line.value("NodeSet").orElse(""), line);
    }

    private static String name(Statement line) {
        return line.read(Names::checked, "PartitionName")
                .orElseThrow(() -> line.fault("PartitionName= has no name"));
    }

    Map<String, Statement> lines() {
        Map<String, Statement> lines = new HashMap<>();
        declared.forEach(
                (name, entry) ->
                        lines.put(
                                name,
                                entry.whole
                                        .value("Nodes")
                                        .map(nodes -> entry.written.with("Nodes", nodes))
                                        .orElse(entry.written)));
        return lines;
    }

    List<Partition> finish(Nodes nodes, boolean areListed) {
        Map<String, Statement> all = new LinkedHashMap<>();
        declared.forEach((name, entry) -> all.put(name, entry.whole));
        all.putAll(reported);
        // Of several defaults Slurm takes the last.
        Optional<Statement> chosen =
                all.values().stream()
                        .filter(line -> line.value("Default").orElse("").matches("(?i)yes|true|1"))
                        .reduce((_, later) -> later);
        Map<String, Partition> partitions = new LinkedHashMap<>();
        Set<String> known = nodes.names();
        all.forEach(
                (name, line) -> {
                    Set<String> hosts = members(line, nodes, known, areListed);
                    boolean isAll = line.value("Nodes").orElse("").equalsIgnoreCase("ALL");
                    if (hosts.isEmpty() && !isAll) {
                        notes.add("Partition " + name + " has no nodes, and was left out.");
                    } else {
                        partitions.put(
                                name, partition(line, hosts, chosen.equals(Optional.of(line))));
                    }
                });
        Map<String, Set<String>> shown = new LinkedHashMap<>();
        nodes.reported.forEach(
                (host, node) -> {
                    for (String name : node.statement().names("Partitions")) {
                        shown.computeIfAbsent(name, _ -> new LinkedHashSet<>()).add(host);
                    }
                });
        shown.forEach(
                (name, hosts) -> partitions.putIfAbsent(name, Partition.of(name, hosts, false)));
        if (!unapplied.isEmpty()) {
            notes.add(
                    "These limits in Slurm's files are not applied: "
                            + String.join(", ", unapplied)
                            + ".");
        }
        return List.copyOf(partitions.values());
    }

    private Partition partition(Statement line, Set<String> hosts, boolean isDefault) {
        line.without("MaxMemPerNode").settings().forEach(this::limit);
        Defaults own = defaults(line, Defaults.NONE);
        if (line.value("OverSubscribe", "Shared").orElse("").equalsIgnoreCase("EXCLUSIVE")) {
            own = own.withAdded(EXCLUSIVE);
        }
        Optional<Duration> most = time(line, "MaxTime");
        Optional<Duration> usual = time(line, "DefaultTime");
        if (usual.isPresent() && most.isPresent() && usual.get().compareTo(most.get()) > 0) {
            flaws.add(
                    new Flaw(
                            line.place(),
                            false,
                            List.of(),
                            "Partition "
                                    + name(line)
                                    + " has a DefaultTime past its MaxTime, so MaxTime is the"
                                    + " default.",
                            "write: DefaultTime=" + Durations.printSacct(most.get())));
            usual = most;
        }
        return new Partition(name(line), hosts, isDefault, usual, most, own, limits(line));
    }

    private Partition.Limits limits(Statement line) {
        String state = line.value("State").orElse("UP");
        if (state.equalsIgnoreCase("DOWN")) {
            notes.add("Partition " + name(line) + " is DOWN in Slurm, and refuses jobs here.");
        }
        int fewest = hostCount(line, "MinNodes").orElse(1);
        return new Partition.Limits(
                fewest,
                Math.max(fewest, hostCount(line, "MaxNodes").orElse(Cluster.MAX_HOSTS)),
                memory(line, "MaxMemPerNode").orElse(0L),
                !state.equalsIgnoreCase("UP"));
    }

    private static Optional<Integer> hostCount(Statement line, String key) {
        return line.read(text -> isSet(text) ? Numbers.parse(text, 0, Integer.MAX_VALUE) : 0, key)
                .filter(count -> count > 0)
                .map(count -> Math.min(count, Cluster.MAX_HOSTS));
    }

    /** Remembers a limit that is set and cannot be applied. */
    void limit(Statement.Setting setting) {
        String key = setting.key().toLowerCase(Locale.ROOT);
        boolean restricts =
                ACCESS_RULES.contains(key)
                        && !OPEN.contains(setting.value().toLowerCase(Locale.ROOT));
        if ((restricts || OTHER_LIMITS.contains(key)) && isSet(setting.value())) {
            unapplied.add(setting.key());
        }
    }

    private static boolean isSet(String value) {
        return !UNSET.contains(value.toLowerCase(Locale.ROOT));
    }

    private static Optional<Duration> time(Statement line, String key) {
        return line.read(
                        text ->
                                isSet(text)
                                        ? Durations.parseLimit(text).orElse(Duration.ZERO)
                                        : Duration.ZERO,
                        key)
                .filter(Duration::isPositive);
    }

    /** {@code earlier}, with the defaults that the line sets. */
    static Defaults defaults(Statement line, Defaults earlier) {
        return new Defaults(
                earlier.added(),
                line.read(text -> Numbers.parse(text, 0, Hardware.MAX_CPUS), "DefCpuPerGPU")
                        .orElse(earlier.cpusPerGpu()),
                false,
                memory(line, "DefMemPerGPU").orElse(earlier.memoryPerGpuMib()),
                memory(line, "DefMemPerCPU").orElse(earlier.memoryPerCpuMib()),
                memory(line, "DefMemPerNode").orElse(earlier.memoryPerHostMib()),
                false);
    }

    private static Optional<Long> memory(Statement line, String key) {
        return line.read(text -> isSet(text) ? Sizes.parseMib(text) : 0L, key);
    }

    private Set<String> members(Statement line, Nodes nodes, Set<String> known, boolean areListed) {
        Set<String> hosts = new LinkedHashSet<>();
        for (String name : line.names("Nodes")) {
            Statement set = nodeSets.get(name);
            if (name.equalsIgnoreCase("ALL")) {
                hosts.addAll(known);
            } else if (set != null) {
                hosts.addAll(nodeSet(set, nodes, known));
            } else {
                hosts.add(name);
            }
        }
        members += hosts.size();
        if (members > MAX_MEMBERS) {
            throw line.fault("the partitions have over " + MAX_MEMBERS + " members together");
        }
        List<String> strangers = hosts.stream().filter(host -> !known.contains(host)).toList();
        if (areListed && !strangers.isEmpty()) {
            flaws.add(
                    new Flaw(
                            line.place(),
                            true,
                            strangers,
                            "A partition lists a node that no NodeName line declares, so Slurm"
                                    + " does not start.",
                            "declare the node, or write: Nodes="
                                    + HostLists.compress(
                                            hosts.stream().filter(known::contains).toList())));
        }
        return hosts;
    }

    private static List<String> nodeSet(Statement set, Nodes nodes, Set<String> known) {
        List<String> hosts = new ArrayList<>();
        for (String name : set.names("Nodes")) {
            hosts.addAll(name.equalsIgnoreCase("ALL") ? known : List.of(name));
        }
        set.value("Feature")
                .ifPresent(
                        feature ->
                                nodes.declared.forEach(
                                        (name, node) -> {
                                            if (node.features().contains(feature)) {
                                                hosts.add(name);
                                            }
                                        }));
        return hosts;
    }
}
