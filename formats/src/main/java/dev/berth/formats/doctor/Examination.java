package dev.berth.formats.doctor;

import dev.berth.formats.doctor.Finding.Severity;
import dev.berth.formats.slurm.config.DeclaredDevices;
import dev.berth.formats.slurm.config.GresCount;
import dev.berth.formats.slurm.config.GresLine;
import dev.berth.formats.slurm.config.SlurmCluster;
import dev.berth.formats.slurm.config.SlurmGpus;
import dev.berth.formats.slurm.config.SlurmHost;
import dev.berth.formats.slurm.config.Statement;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The checks of hosts that are declared and detected alike. Checks note their corrections here, and
 * fixes are worded only at the end, so a line with several faults is always rewritten the same way.
 */
final class Examination {
    private record Pending(Severity severity, String message, List<Supplier<List<Fix>>> fixes) {}

    final SlurmCluster cluster;
    final SlurmHost host;
    final List<String> names;
    final Optional<Detected> detected;
    final List<Card> cards;
    final SlurmGpus gpus;

    /** The cores by all the files together, which may tell how the kernel numbers them. */
    final List<Core> mergedCores;

    /** Corrected keys of the NodeName line. An empty value removes the key. */
    final Map<String, String> corrections = new LinkedHashMap<>();

    /** Real GPUs that nothing declares. */
    final List<Device> undeclared = new ArrayList<>();

    /** The resources whose entries in Gres= are to be counted afresh. */
    final Set<String> recounted = new LinkedHashSet<>();

    private final List<Pending> pending = new ArrayList<>();

    Examination(
            SlurmCluster cluster,
            SlurmHost host,
            List<String> names,
            Optional<Detected> detected,
            List<Core> mergedCores) {
        this.mergedCores = mergedCores;
        this.cluster = cluster;
        this.host = host;
        this.names = names;
        this.detected = detected;
        cards = new DeclaredDevices(host).gpus().stream().map(Card::new).toList();
        gpus =
                new SlurmGpus(
                        detected.map(Detected::hardware)
                                .orElseGet(() -> Hardware.builder().build()));
        Card.pair(cards, gpus);
    }

    void run(Findings findings) {
        TypeChecks.run(this);
        CountChecks.run(this);
        NodeChecks.run(this);
        CoreChecks.run(this);
        LinkChecks.run(this);
        ShardChecks.run(this);
        for (Pending each : pending) {
            findings.add(
                    each.severity,
                    names,
                    each.message,
                    each.fixes.stream().flatMap(fix -> fix.get().stream()).toList());
        }
    }

    void report(Severity severity, String message, List<Supplier<List<Fix>>> fixes) {
        pending.add(new Pending(severity, message, fixes));
    }

    /** Reports a fault that the corrected gres.conf lines of these cards mend. */
    void reportOn(List<Card> some, Severity severity, String message) {
        if (!some.isEmpty()) {
            report(severity, message, List.of(() -> gpuLines(some)));
        }
    }

    /** Reports a fault that the corrected NodeName line mends. */
    void reportOnNode(Severity severity, String message) {
        report(severity, message, List.of(this::nodeLine));
    }

    /** The name under which this host's GPUs are shared out, if they are. */
    String shareName() {
        return GresCount.total(host.gres(), GresCount.SHARD) > 0
                        || !host.lines(GresCount.SHARD).isEmpty()
                ? GresCount.SHARD
                : GresCount.MPS;
    }

    List<Card> present() {
        return cards.stream().filter(card -> !card.isAbsent).toList();
    }

    /** A new line for gres.conf, for these hosts. */
    String newLine(String rest) {
        return "\n  "
                + (host.node().isPresent() ? "NodeName=" + HostLists.compress(names) + " " : "")
                + rest;
    }

    List<Fix> nodeLine() {
        return nodeLine(Map.of());
    }

    /** {@code blanks} are for the user to fill in, so they stay out of other findings' lines. */
    List<Fix> nodeLine(Map<String, String> blanks) {
        Map<String, String> all = new LinkedHashMap<>(corrections);
        all.putAll(blanks);
        if (!recounted.isEmpty()) {
            all.put("Gres", GresCount.print(gres()));
        }
        if (host.declared().isPresent()) {
            Statement line = host.declared().get().statement();
            Statement corrected = corrected(line, all);
            return corrected.equals(line)
                    ? List.of()
                    : List.of(new Fix.Rewrite(line, List.of(corrected)));
        }
        return host.reported().stream()
                .map(
                        node ->
                                corrected(new Statement(node.statement().place(), List.of()), all)
                                        .text())
                .filter(text -> !text.isEmpty())
                .<Fix>map(
                        text ->
                                new Fix.Advice(
                                        "slurm.conf: on the node's NodeName line, set " + text))
                .toList();
    }

    private List<GresCount> gres() {
        Set<String> resources = new LinkedHashSet<>();
        host.gres().forEach(entry -> resources.add(entry.name()));
        resources.addAll(recounted);
        List<GresCount> entries = new ArrayList<>();
        for (String name : resources) {
            entries.addAll(
                    recounted.contains(name)
                            ? recount(name)
                            : host.gres().stream()
                                    .filter(entry -> entry.name().equals(name))
                                    .toList());
        }
        entries.removeIf(entry -> entry.count() == 0);
        return entries;
    }

    private List<GresCount> recount(String name) {
        if (name.equals(Device.GPU)) {
            return SlurmGpus.count(
                    name,
                    Stream.concat(
                                    present().stream().map(card -> card.type),
                                    undeclared.stream().map(this::typeFor))
                            .toList());
        }
        if (name.equals(shareName())) {
            return List.of(
                    new GresCount(
                            name, "", present().stream().mapToLong(card -> card.shards).sum()));
        }
        return CountChecks.listed(host, name);
    }

    /** The type to declare a real card with: that of its like, or none if the others have none. */
    String typeFor(Device gpu) {
        return cards.stream()
                .filter(
                        card ->
                                card.type.isEmpty()
                                        || card.real
                                                .filter(real -> real.model().equals(gpu.model()))
                                                .isPresent())
                .map(card -> card.type)
                .findFirst()
                .orElse(SlurmGpus.type(gpu));
    }

    /** The gres.conf lines of these cards, each split where its cards come to differ. */
    List<Fix> gpuLines(List<Card> some) {
        return gpuLines(some, Map.of());
    }

    List<Fix> gpuLines(List<Card> some, Map<String, String> blanks) {
        return some.stream()
                .flatMap(card -> card.declared.line().stream())
                .distinct()
                .<Fix>map(
                        line ->
                                new Fix.Rewrite(
                                        line.statement(),
                                        rewritten(line).stream()
                                                .map(each -> corrected(each, blanks))
                                                .toList()))
                .toList();
    }

    List<Fix> gpuLine(GresLine line) {
        return List.of(new Fix.Rewrite(line.statement(), rewritten(line)));
    }

    private List<Statement> rewritten(GresLine line) {
        Map<Statement, List<String>> filesByLine = new LinkedHashMap<>();
        for (Card card : present()) {
            if (card.declared.line().equals(Optional.of(line))) {
                Statement own = corrected(line.statement(), card.corrections);
                if (!card.type.equalsIgnoreCase(line.type())) {
                    own = corrected(own, Map.of("Type", card.type));
                }
                filesByLine.computeIfAbsent(own, _ -> new ArrayList<>()).add(card.file);
            }
        }
        List<Statement> lines = new ArrayList<>();
        filesByLine.forEach(
                (own, files) -> {
                    if (files.contains("")) {
                        lines.add(own.with("Count", files.size()));
                    } else if (own.value("MultipleFiles").isPresent()) {
                        lines.add(own.without("Count"));
                    } else {
                        lines.add(
                                own.without("Count", "Files")
                                        .with("File", HostLists.compress(files)));
                    }
                });
        return lines;
    }

    private static Statement corrected(Statement line, Map<String, String> corrections) {
        Statement changed = line;
        for (Map.Entry<String, String> each : corrections.entrySet()) {
            changed =
                    each.getValue().isEmpty()
                            ? changed.without(each.getKey())
                            : changed.with(each.getKey(), each.getValue());
        }
        return changed;
    }
}
