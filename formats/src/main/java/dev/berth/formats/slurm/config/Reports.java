package dev.berth.formats.slurm.config;

import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Node;
import dev.berth.formats.tree.Trees;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads what scontrol shows, in any of its three forms, into the same statements. */
final class Reports {
    private static final List<String> REQUIRED =
            List.of("CPUTot", "Gres", "RealMemory", "State", "ThreadsPerCore");
    private static final Set<String> FREE_TEXT = Set.of("Reason", "Comment", "Extra");
    private static final Set<String> NONE = Set.of("(null)", "N/A", "n/a");
    private static final Pattern SIGNATURE = Pattern.compile("\\[[^\\s\\]@]{1,64}+@[^\\s\\]]++]");

    /** The text's keys by the JSON's. */
    private static final Map<String, String> JSON_KEYS =
            Map.ofEntries(
                    Map.entry("name", "NodeName"),
                    Map.entry("sockets", "Sockets"),
                    Map.entry("cores", "CoresPerSocket"),
                    Map.entry("threads", "ThreadsPerCore"),
                    Map.entry("cpus", "CPUTot"),
                    Map.entry("real_memory", "RealMemory"),
                    Map.entry("temporary_disk", "TmpDisk"),
                    Map.entry("weight", "Weight"),
                    Map.entry("features", "AvailableFeatures"),
                    Map.entry("active_features", "ActiveFeatures"),
                    Map.entry("gres", "Gres"),
                    Map.entry("gres_used", "GresUsed"),
                    Map.entry("gres_drained", "GresDrain"),
                    Map.entry("specialized_cores", "CoreSpecCount"),
                    Map.entry("specialized_cpus", "CPUSpecList"),
                    Map.entry("specialized_memory", "MemSpecLimit"),
                    Map.entry("alloc_cpus", "CPUAlloc"),
                    Map.entry("alloc_memory", "AllocMem"),
                    Map.entry("tres", "CfgTRES"),
                    Map.entry("tres_used", "AllocTRES"),
                    Map.entry("state", "State"),
                    Map.entry("state_flags", "StateFlags"),
                    Map.entry("reason", "Reason"),
                    Map.entry("partitions", "Partitions"));

    private static final Set<String> NODE_KEYS = Set.copyOf(JSON_KEYS.values());

    private final Source source;
    private final List<Statement> records = new ArrayList<>();
    private final Map<String, String> open = new LinkedHashMap<>();
    private int openedAt;
    private String lastKey = "";

    private Reports(Source source) {
        this.source = source;
    }

    /** A statement for each node or partition, whether it takes one line or many. */
    static List<Statement> ofText(Source source) {
        Reports reports = new Reports(source);
        int number = 0;
        for (String line : source.lines()) {
            reports.line(line.strip(), ++number);
        }
        reports.close();
        return reports.records;
    }

    private void line(String line, int number) {
        if (line.isEmpty()) {
            lastKey = "";
        }
        int at = 0;
        while (at < line.length()) {
            int end = at;
            int equals = -1;
            for (; end < line.length() && line.charAt(end) > ' '; end++) {
                equals = equals < 0 && line.charAt(end) == '=' ? end : equals;
            }
            if (equals > at) {
                String key = line.substring(at, equals);
                if (FREE_TEXT.contains(key)) {
                    Matcher signature = SIGNATURE.matcher(line);
                    end = signature.find(equals) ? signature.end() : line.length();
                }
                setting(key, line.substring(equals + 1, end), number);
            } else if (end > at && NODE_KEYS.contains(lastKey) && !FREE_TEXT.contains(lastKey)) {
                throw source.at(number)
                        .fault(
                                Texts.quote(line.substring(at, end))
                                        + " is not Key=value; if "
                                        + lastKey
                                        + "= was wrapped, join the lines");
            }
            at = end + 1;
        }
    }

    private void setting(String key, String value, int number) {
        if (key.equals("NodeName") || key.equals("PartitionName")) {
            close();
            openedAt = number;
        }
        lastKey = key;
        boolean isRead = open.containsKey("NodeName") ? NODE_KEYS.contains(key) : open.size() < 100;
        if (openedAt == 0 && REQUIRED.contains(key)) {
            throw source.at(number).fault("no NodeName= comes before this; is the start missing?");
        }
        if (openedAt > 0
                && isRead
                && open.putIfAbsent(key, value) != null
                && key.equals("CPUTot")) {
            throw source.at(number).fault("another node starts here without its NodeName=");
        }
    }

    private void close() {
        if (open.containsKey("NodeName")) {
            for (String key : REQUIRED) {
                if (!open.containsKey(key)) {
                    throw source.at(openedAt)
                            .fault(
                                    "this node has no "
                                            + key
                                            + "=; give the whole output of scontrol -d show node");
                }
            }
        }
        if (!open.isEmpty()) {
            records.add(statement(source.at(openedAt), open));
            open.clear();
        }
    }

    private static Statement statement(Place place, Map<String, String> values) {
        List<Statement.Setting> settings = new ArrayList<>();
        values.forEach(
                (key, value) ->
                        settings.add(
                                new Statement.Setting(key, NONE.contains(value) ? "" : value)));
        return new Statement(place, settings);
    }

    static List<Statement> ofJson(Source source) {
        List<Statement> nodes = new ArrayList<>();
        List<String> keys =
                Trees.read(source.text(), source.name(), "nodes", n -> nodes.add(node(source, n)))
                        .map(root -> root.entries().stream().map(Node::key).toList())
                        .orElse(List.of());
        if (nodes.isEmpty()) {
            throw Dialect.notHosts(
                    source,
                    keys.contains("jobs") ? "a list of Slurm jobs" : "Slurm's JSON with no nodes");
        }
        return nodes;
    }

    private static Statement node(Source source, Node node) {
        Map<String, String> values = new LinkedHashMap<>();
        values.put("NodeName", "");
        for (Node entry : node.entries()) {
            String key = JSON_KEYS.get(entry.key());
            if (key != null) {
                values.put(key, text(entry));
            }
        }
        Statement statement = statement(source.at(node.line()), values);
        if (statement.value("NodeName").isEmpty()) {
            throw statement.fault("this node has no name");
        }
        return statement;
    }

    /** Releases differ: a value may be plain, a list, or a number wrapped with "set". */
    private static String text(Node value) {
        if (value.isList()) {
            return value.list().stream().map(Node::text).collect(Collectors.joining(","));
        }
        if (value.isMap()) {
            String number = "";
            for (Node entry : value.entries()) {
                if (entry.key().equals("set") && !entry.bool()) {
                    return "";
                }
                number = entry.key().equals("number") ? entry.text() : number;
            }
            return number;
        }
        return value.isScalar() ? value.text() : "";
    }
}
