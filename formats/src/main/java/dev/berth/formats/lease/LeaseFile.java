package dev.berth.formats.lease;

import dev.berth.formats.BadInputException;
import dev.berth.formats.fabric.Component;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.Match;
import dev.berth.formats.inventory.Neighbours;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Moments;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Fields;
import dev.berth.formats.tree.Node;
import dev.berth.formats.tree.Trees;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Request;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;

import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A lease written in YAML or JSON, with a part for each node.
 *
 * @param name empty if the file gives none
 * @param flags what it says of the whole lease, which a command line may override
 */
public record LeaseFile(String name, List<LeasePart> parts, Arguments flags) {
    public static final int MAX_BYTES = 1 << 16;

    private static final List<String> KEYS =
            List.of(
                    "name",
                    "time",
                    "start",
                    "within",
                    "wait",
                    "users",
                    "account",
                    "mail_user",
                    "nodes");
    private static final List<String> NODE_KEYS =
            List.of(
                    "name",
                    "site",
                    "host",
                    "cores",
                    "ram",
                    "disk",
                    "components",
                    "devices",
                    "flags");

    public LeaseFile {
        parts = List.copyOf(parts);
    }

    /**
     * The time and the zone serve to check {@code start}, so that a slip in it is given its line.
     */
    public static LeaseFile read(byte[] content, String file, Instant now, ZoneId zone) {
        String text =
                new Source(file, Texts.decode(content, file, MAX_BYTES), List.of(), Neighbours.NONE)
                        .cleaned()
                        .text();
        List<Node> nodes = new ArrayList<>();
        Node root =
                Trees.read(text, file, "nodes", nodes::add)
                        .orElseThrow(
                                () ->
                                        new BadInputException(
                                                        "the file is empty; start with nodes:"
                                                                + " [{name: a, cores: 2}]")
                                                .at(file));
        Fields fields = root.fields(KEYS);
        // A list has been handed over already; anything else is refused here.
        nodes.addAll(fields.list("nodes"));
        if (nodes.isEmpty()) {
            throw root.fault("there are no nodes; add nodes: [{name: a, cores: 2}]");
        }
        Map<String, LeasePart> parts = new LinkedHashMap<>();
        for (Node node : nodes) {
            LeasePart part = part(node);
            if (parts.put(part.name(), part) != null) {
                throw node.fault(
                        "two nodes are named " + part.name() + "; give each a name of its own");
            }
            if (parts.size() > LeaseSpec.MAX_PARTS) {
                throw node.fault("too many; the limit is " + LeaseSpec.MAX_PARTS);
            }
        }
        List<Match> flags = new ArrayList<>();
        fields.optional("time")
                .ifPresent(node -> flags.add(checked(LeaseFlags.TIME, node, LeaseFlags::length)));
        fields.optional("within")
                .ifPresent(node -> flags.add(checked(LeaseFlags.WITHIN, node, LeaseFlags::length)));
        fields.optional("start")
                .ifPresent(
                        node ->
                                flags.add(
                                        checked(
                                                LeaseFlags.START,
                                                node,
                                                start -> Moments.parseNext(start, now, zone))));
        fields.optional("wait")
                .filter(Node::bool)
                .ifPresent(node -> flags.add(match(LeaseFlags.WAIT, "", node)));
        several(fields, "users")
                .forEach(node -> flags.add(checked(LeaseFlags.USERS, node, LeaseFlags::users)));
        fields.optional("account")
                .ifPresent(node -> flags.add(match(LeaseFlags.ACCOUNT, node.text().strip(), node)));
        fields.optional("mail_user")
                .ifPresent(
                        node -> flags.add(match(LeaseFlags.MAIL_USER, node.text().strip(), node)));
        return new LeaseFile(
                fields.optional("name").map(node -> node.read(LeaseFlags::name)).orElse(""),
                List.copyOf(parts.values()),
                new Arguments(flags, List.of()));
    }

    private static LeasePart part(Node node) {
        Fields fields = node.fields(NODE_KEYS);
        String name = fields.required("name", "node1").read(LeaseFlags::name);
        List<Match> flags = new ArrayList<>();
        fields.optional("site")
                .ifPresent(site -> flags.add(match("site", site.text().strip(), site)));
        fields.optional("host")
                .ifPresent(host -> flags.add(match("nodelist", host.read(LeaseFile::host), host)));
        fields.optional("cores")
                .ifPresent(
                        cores ->
                                flags.add(
                                        match(
                                                "cpus-per-task",
                                                Integer.toString(
                                                        cores.integer(1, Hardware.MAX_CPUS)),
                                                cores)));
        fields.optional("ram")
                .ifPresent(ram -> flags.add(match("mem", ram.read(LeaseFile::size), ram)));
        fields.optional("disk")
                .ifPresent(disk -> flags.add(match("tmp", disk.read(LeaseFile::size), disk)));
        Map<String, Integer> components = new LinkedHashMap<>();
        for (Node entry : several(fields, "components")) {
            Optional<Fields> longer =
                    entry.isMap()
                            ? Optional.of(entry.fields(List.of("model", "count")))
                            : Optional.empty();
            components.merge(
                    longer.map(keys -> keys.required("model", "GPU_A30"))
                            .orElse(entry)
                            .read(Component::requested),
                    longer.flatMap(keys -> keys.optional("count"))
                            .map(count -> count.integer(1, Hardware.MAX_DEVICES))
                            .orElse(1),
                    Integer::sum);
        }
        if (!components.isEmpty()) {
            flags.add(
                    match(
                            "gres",
                            components.entrySet().stream()
                                    .map(entry -> entry.getKey() + ":" + entry.getValue())
                                    .collect(Collectors.joining(",")),
                            node));
        }
        Set<String> devices = new HashSet<>();
        for (Node device : several(fields, "devices")) {
            if (fields.optional("host").isEmpty()) {
                throw device.fault("devices are named on one host; add host, or use components");
            }
            devices.addAll(device.read(HostLists::expand));
        }
        List<Clause> clauses =
                new ArrayList<>(RequestFlags.read(new Arguments(flags, List.of())).clauses());
        fields.optional("flags")
                .ifPresent(more -> clauses.addAll(more.read(RequestFlags::parse).clauses()));
        return new LeasePart(name, LeaseFlags.withMemory(new Request(clauses)), devices);
    }

    private static List<Node> several(Fields fields, String key) {
        return fields.optional(key).map(Node::oneOrMore).orElse(List.of());
    }

    private static String host(String text) {
        if (HostLists.expand(text).size() != 1) {
            throw new BadInputException("a node is on one host; write a node for each");
        }
        return text.strip();
    }

    /** A bare number counts gigabytes, as in FABRIC. */
    private static String size(String text) {
        return Sizes.printMib(
                Sizes.parseMib(text.strip().matches("[\\d.]+") ? text.strip() + "G" : text));
    }

    private static Match checked(Flag flag, Node node, Function<String, Object> reader) {
        var _ = node.read(reader);
        return match(flag, node.text(), node);
    }

    private static Match match(String requestFlag, String value, Node node) {
        return match(RequestFlags.named(requestFlag), value, node);
    }

    private static Match match(Flag flag, String value, Node node) {
        return Arguments.of(flag, value, node.place()).matches().getFirst();
    }
}
