package dev.berth.formats.slurm.config;

import dev.berth.formats.inventory.Source;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.NetworkSwitch;
import dev.berth.placement.cluster.Partition;
import dev.berth.scheduler.Setting;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Sorts the statements of all of Slurm's files by subject, and joins them by host. */
final class ClusterReader {
    private final List<Flaw> flaws = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Includes includes = new Includes(flaws, notes);
    private final Nodes nodes = new Nodes(flaws);
    private final GresFile gres = new GresFile(flaws);
    private final Partitions partitions = new Partitions(flaws, notes);
    private final Switches switches = new Switches(flaws, notes);
    private Optional<Statement> gresTypes = Optional.empty();
    private Defaults defaults = Defaults.NONE;
    private final Map<String, String> carried = new HashMap<>();

    SlurmCluster read(List<Source> sources) {
        Optional<Source> main = Optional.empty();
        for (Source source : sources) {
            int before = nodes.declared.size();
            Dialect.of(source.text()).ifPresent(dialect -> read(source, dialect));
            if (main.isEmpty() && nodes.declared.size() > before) {
                main = Optional.of(source);
            }
        }
        if (!gres.isGiven()) {
            main.flatMap(source -> source.open("gres.conf")).ifPresent(this::configuration);
        }
        if (switches.isEmpty()) {
            main.flatMap(source -> source.open("topology.conf")).ifPresent(this::configuration);
        }
        return finish();
    }

    private void read(Source source, Dialect dialect) {
        switch (dialect) {
            case CONFIGURATION -> configuration(source);
            case REPORT -> Reports.ofText(source).forEach(this::report);
            case JSON -> Reports.ofJson(source).forEach(this::report);
            case LISTING ->
                    throw Dialect.notHosts(source, "a job script or a listing of jobs or totals");
        }
    }

    private void report(Statement record) {
        if (record.startsWith("NodeName")) {
            nodes.report(record);
        } else {
            partitions.report(record);
        }
    }

    private void configuration(Source source) {
        for (Statement line : includes.read(source)) {
            String first = line.settings().getFirst().key();
            if (GresFile.owns(line)) {
                checkKeys(line, Keys.GRES);
                gres.add(line, source.hosts());
            } else if (line.startsWith("NodeName")) {
                checkKeys(line, Keys.NODE);
                nodes.declare(line);
            } else if (line.startsWith("PartitionName")) {
                checkKeys(line, Keys.PARTITION);
                partitions.declare(line);
            } else if (line.startsWith("NodeSet")) {
                partitions.nodeSet(line);
            } else if (line.startsWith("DownNodes")) {
                nodes.down(line);
            } else if (line.startsWith("SwitchName") || line.startsWith("BlockName")) {
                switches.declare(line);
            } else if (Keys.isInner(first)) {
                throw line.fault(
                        first
                                + "= cannot start a line; if the line above was wrapped, join the"
                                + " two or end it with a backslash");
            } else if (line.startsWith("GresTypes")) {
                gresTypes = Optional.of(line);
            } else if (line.value("SlurmctldHost", "ControlMachine").isPresent()
                    && gresTypes.isEmpty()) {
                // This is a whole slurm.conf, so having no GresTypes= means that there are none.
                gresTypes = Optional.of(new Statement(source.at(0), List.of()));
            } else {
                line.settings().forEach(partitions::limit);
                defaults = Partitions.defaults(line, defaults);
                readSettings(line);
            }
        }
    }

    private void readSettings(Statement line) {
        line.read(text -> Numbers.parse(text, 0, Integer.MAX_VALUE), "FirstJobId")
                .ifPresent(id -> carried.put(Setting.FIRST_JOB_ID.name(), id.toString()));
        // A trial beside Slurm must not run the programs that the site wrote for root on its nodes.
        for (Setting<String> script : List.of(Setting.PROLOG, Setting.EPILOG)) {
            line.value(script.name())
                    .ifPresent(
                            path ->
                                    notes.add(
                                            "Slurm's "
                                                    + script.name()
                                                    + " "
                                                    + Texts.quote(path)
                                                    + " was not imported; to run it, name it as '"
                                                    + script.name()
                                                    + "' under settings in a cluster file."));
        }
    }

    private void checkKeys(Statement line, List<String> known) {
        for (Statement.Setting setting : line.settings()) {
            Keys.meantBy(setting.key(), known)
                    .ifPresent(
                            meant ->
                                    flaws.add(
                                            new Flaw(
                                                    line.place(),
                                                    true,
                                                    line.read(HostLists::expand, "NodeName")
                                                            .orElse(List.of()),
                                                    Texts.quote(setting.key())
                                                            + " is not a key, so it was not read,"
                                                            + " and Slurm rejects the line.",
                                                    "write: "
                                                            + line.without(setting.key())
                                                                    .with(meant, setting.value())
                                                                    .text())));
        }
    }

    private SlurmCluster finish() {
        Set<String> names = nodes.names();
        boolean areListed = !nodes.declared.isEmpty();
        if (names.isEmpty()) {
            names.addAll(gres.names());
        }
        if (names.isEmpty() && !gres.isGiven()) {
            names.addAll(switches.hosts());
        }
        if (areListed) {
            gres.checkNames(names);
            switches.checkNames(names);
        }
        Map<SlurmHost, List<String>> hosts = new LinkedHashMap<>();
        for (String name : names) {
            hosts.computeIfAbsent(host(name, names.size()), _ -> new ArrayList<>()).add(name);
        }
        if (names.isEmpty() && gres.isGiven()) {
            hosts.put(host("", 1), List.of());
        }
        List<Partition> all = partitions.finish(nodes, areListed);
        List<NetworkSwitch> tree = switches.finish();
        return new SlurmCluster(
                hosts,
                all,
                partitions.lines(),
                tree,
                defaults,
                carried,
                gresTypes,
                gres.isGiven(),
                flaws,
                List.copyOf(notes));
    }

    private SlurmHost host(String name, int among) {
        Optional<NodeLine> declared = Optional.ofNullable(nodes.declared.get(name));
        Optional<NodeLine> reported = Optional.ofNullable(nodes.reported.get(name));
        // A gres.conf that names no nodes is not meant for those that declare no resources.
        boolean takesUnnamed =
                among == 1
                        || declared.or(() -> reported).map(n -> !n.gres().isEmpty()).orElse(true);
        return new SlurmHost(
                declared,
                reported,
                gres.linesOf(name, takesUnnamed),
                gres.autoDetects(name),
                nodes.outage(name));
    }
}
