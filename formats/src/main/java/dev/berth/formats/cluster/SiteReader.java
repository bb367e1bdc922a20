package dev.berth.formats.cluster;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.PlacementPolicies;
import dev.berth.formats.tree.Fields;
import dev.berth.formats.tree.Node;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.NetworkSwitch;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Request;
import dev.berth.scheduler.Setting;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The site's part of one cluster file: partitions, switches and settings. */
final class SiteReader {
    private static final int MAX_SWITCH_LEVELS = 16;
    private static final List<String> PARTITION_KEYS =
            List.of(
                    "name",
                    "hosts",
                    "default",
                    "default_time",
                    "max_time",
                    "min_hosts",
                    "max_hosts",
                    "max_memory",
                    "closed",
                    "defaults");
    private static final List<String> SWITCH_KEYS = List.of("name", "hosts", "switches");
    private static final List<String> SETTING_KEYS =
            Stream.concat(
                            Stream.of("defaults", "placement", "keep_per_idle_gpu"),
                            Setting.ALL.stream().map(Setting::name))
                    .toList();
    private static final List<String> KEPT_KEYS = List.of("cpus", "memory");
    private static final List<String> DEFAULT_KEYS =
            List.of(
                    "flags",
                    "cpus_per_gpu",
                    "proportional_cpus",
                    "memory_per_gpu",
                    "memory_per_cpu",
                    "memory_per_host",
                    "proportional_memory");

    private final ClusterDraft draft;
    private final Set<String> described = new HashSet<>();
    private final Map<String, Integer> switchLevels = new HashMap<>();

    SiteReader(ClusterDraft draft) {
        this.draft = draft;
    }

    void read(Fields file) {
        file.list("partitions").forEach(this::readPartition);
        file.list("switches").forEach(this::readSwitch);
        file.optional("settings").ifPresent(node -> readSettings(node.fields(SETTING_KEYS)));
    }

    private void readPartition(Node entry) {
        Fields fields = entry.fields(PARTITION_KEYS);
        String name = newName(fields, "partition", "batch");
        boolean isDefault = fields.optional("default").map(Node::bool).orElse(false);
        for (Partition other : draft.partitions.values()) {
            if (isDefault && other.isDefault() && !other.name().equals(name)) {
                throw entry.fault(other.name() + " is already the default; only one can be");
            }
        }
        Optional<Duration> defaultTime = time(fields, "default_time");
        Optional<Duration> maxTime = time(fields, "max_time");
        if (defaultTime.isPresent()
                && maxTime.isPresent()
                && defaultTime.get().compareTo(maxTime.get()) > 0) {
            throw entry.fault("default_time is longer than max_time; shorten it");
        }
        draft.partitions.put(
                name,
                new Partition(
                        name,
                        new LinkedHashSet<>(members(fields, "hosts", "host", draft.hosts.keySet())),
                        isDefault,
                        defaultTime,
                        maxTime,
                        fields.optional("defaults").map(SiteReader::defaults).orElse(Defaults.NONE),
                        limits(fields)));
    }

    private static Partition.Limits limits(Fields fields) {
        int fewest =
                fields.optional("min_hosts")
                        .map(node -> node.integer(1, Cluster.MAX_HOSTS))
                        .orElse(1);
        return new Partition.Limits(
                fewest,
                fields.optional("max_hosts")
                        .map(node -> node.integer(fewest, Cluster.MAX_HOSTS))
                        .orElse(Cluster.MAX_HOSTS),
                size(fields, "max_memory"),
                fields.optional("closed").map(Node::bool).orElse(false));
    }

    private void readSwitch(Node entry) {
        Fields fields = entry.fields(SWITCH_KEYS);
        String name = newName(fields, "switch", "leaf1");
        draft.switches.put(
                name,
                new NetworkSwitch(
                        name,
                        members(fields, "hosts", "host", draft.hosts.keySet()),
                        members(fields, "switches", "switch", draft.switches.keySet())));
        draft.checks.add(() -> levelsBelow(name, 0, entry));
    }

    private int levelsBelow(String name, int above, Node entry) {
        Integer levels = switchLevels.get(name);
        if (above + (levels == null ? 0 : levels) > MAX_SWITCH_LEVELS) {
            throw entry.fault(
                    "the switches below this one form a loop, or more than "
                            + MAX_SWITCH_LEVELS
                            + " levels; list each only under those above it");
        }
        if (levels != null) {
            return levels;
        }
        int most = 0;
        NetworkSwitch parent = draft.switches.get(name);
        for (String child : parent == null ? List.<String>of() : parent.switches()) {
            most = Math.max(most, 1 + levelsBelow(child, above + 1, entry));
        }
        switchLevels.put(name, most);
        return most;
    }

    private void readSettings(Fields fields) {
        Settings earlier = draft.settings;
        Optional<Fields> kept =
                fields.optional("keep_per_idle_gpu").map(node -> node.fields(KEPT_KEYS));
        Map<String, String> carried = new HashMap<>(earlier.carried());
        for (Setting<?> setting : Setting.ALL) {
            fields.optional(setting.name())
                    .ifPresent(
                            node -> carried.put(setting.name(), SettingText.read(setting, node)));
        }
        draft.settings =
                new Settings(
                        fields.optional("defaults")
                                .map(SiteReader::defaults)
                                .orElse(earlier.defaults()),
                        kept.map(each -> cpus(each, "cpus")).orElse(earlier.cpusPerIdleGpu()),
                        kept.map(each -> size(each, "memory"))
                                .orElse(earlier.memoryPerIdleGpuMib()),
                        fields.optional("placement")
                                .map(node -> node.read(PlacementPolicies::parse))
                                .orElse(earlier.placement()),
                        carried);
    }

    private String newName(Fields fields, String what, String example) {
        Node node = fields.required("name", example);
        String name = Values.name(node);
        if (!described.add(what + " " + name)) {
            throw node.fault(
                    "there is already a " + what + " named " + name + "; rename or remove one");
        }
        return name;
    }

    /** Names that must be among {@code known} once every file has been read. */
    private List<String> members(Fields fields, String key, String what, Set<String> known) {
        Optional<Node> node = fields.optional(key);
        List<String> names = node.map(Values::hostNames).orElse(List.of());
        draft.checks.add(
                () -> {
                    for (String name : names) {
                        if (!known.contains(name) && !(draft.hostsMayJoin && key.equals("hosts"))) {
                            throw Values.unknown(node.orElseThrow(), what, name, known);
                        }
                    }
                });
        return names;
    }

    private static Defaults defaults(Node node) {
        Fields fields = node.fields(DEFAULT_KEYS);
        List<Clause> added =
                fields
                        .optional("flags")
                        .map(flags -> flags.read(RequestFlags::parse))
                        .orElse(Request.EMPTY)
                        .clauses()
                        .stream()
                        .map(
                                clause ->
                                        new Clause(
                                                clause.requirement(),
                                                Origin.site(RequestFlags.print(clause))))
                        .toList();
        return new Defaults(
                new Request(added),
                cpus(fields, "cpus_per_gpu"),
                fields.optional("proportional_cpus").map(Node::bool).orElse(false),
                size(fields, "memory_per_gpu"),
                size(fields, "memory_per_cpu"),
                size(fields, "memory_per_host"),
                fields.optional("proportional_memory").map(Node::bool).orElse(false));
    }

    private static Optional<Duration> time(Fields fields, String key) {
        return fields.optional(key).flatMap(node -> node.read(Durations::parseLimit));
    }

    private static int cpus(Fields fields, String key) {
        return fields.optional(key).map(node -> node.integer(0, Hardware.MAX_CPUS)).orElse(0);
    }

    private static long size(Fields fields, String key) {
        return fields.optional(key).map(Values::size).orElse(0L);
    }
}
