package dev.berth.formats.slurm.config;

import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Writes a cluster's hosts as lines for slurm.conf and gres.conf. */
public final class SlurmExport {
    private final Set<String> resources = new LinkedHashSet<>();
    private final StringBuilder nodes = new StringBuilder();
    private final StringBuilder gres = new StringBuilder();

    private SlurmExport() {}

    /** Both files' lines, each part under a comment that names its file. */
    public static String write(Cluster cluster) {
        Map<Host, List<String>> alike = new LinkedHashMap<>();
        for (Host host : cluster.hosts()) {
            alike.computeIfAbsent(host.withName("any").withSite(""), _ -> new ArrayList<>())
                    .add(host.name());
        }
        SlurmExport export = new SlurmExport();
        alike.forEach(
                (host, names) -> export.add(host, "NodeName=" + word(HostLists.compress(names))));
        return "# slurm.conf\n"
                + (export.resources.isEmpty()
                        ? ""
                        : "GresTypes=" + String.join(",", export.resources) + "\n")
                + export.nodes
                + (export.gres.isEmpty() ? "" : "\n# gres.conf\n" + export.gres);
    }

    /** Slurm's syntax has no way to quote most things, so they are replaced. */
    private static String word(String text) {
        return Texts.printable(text).replaceAll("[\\s#\"\\\\]", "_");
    }

    private void add(Host host, String start) {
        Hardware hardware = host.hardware();
        StringJoiner line = new StringJoiner(" ", "", "\n").add(start);
        if (hardware.cores().isEmpty() || hardware.memoryMib().isEmpty()) {
            nodes.append("# The cores or the memory are not known: add them from slurmd -C.\n");
        }
        if (!hardware.cores().isEmpty()) {
            Shape shape = Shape.of(hardware.cores());
            line.add(
                    "CPUs=%d Sockets=%d CoresPerSocket=%d ThreadsPerCore=%d"
                            .formatted(
                                    shape.cpus(),
                                    shape.sockets(),
                                    shape.coresPerSocket(),
                                    shape.threads()));
            IdSet kept = new CoreNumbers(hardware.cores()).coresOf(host.systemCpus());
            int threads = shape.threads();
            if (!kept.isEmpty()) {
                line.add(
                        "CpuSpecList="
                                + IdSet.of(
                                        kept.stream()
                                                .flatMap(
                                                        core ->
                                                                IntStream.range(
                                                                        core * threads,
                                                                        (core + 1) * threads))
                                                .toArray()));
            }
        }
        hardware.memoryMib().ifPresent(mib -> line.add("RealMemory=" + mib));
        if (host.systemMemoryMib() > 0) {
            line.add("MemSpecLimit=" + host.systemMemoryMib());
        }
        List<GresCount> counts = new ArrayList<>(gpus(hardware, start));
        counts.addAll(others(hardware, start));
        counts.forEach(count -> resources.add(count.name()));
        if (!counts.isEmpty()) {
            line.add("Gres=" + GresCount.print(counts));
        }
        if (!host.features().isEmpty()) {
            line.add("Features=" + word(String.join(",", host.features())));
        }
        if (host.weight() != Host.DEFAULT_WEIGHT) {
            line.add("Weight=" + host.weight());
        }
        nodes.append(line);
    }

    private List<GresCount> gpus(Hardware hardware, String start) {
        SlurmGpus gpus = new SlurmGpus(hardware);
        List<Device> cards =
                gpus.all().stream()
                        .sorted(Comparator.comparing(gpus::file, HostLists.ORDER))
                        .toList();
        long shards = cards.stream().mapToLong(Device::shards).sum();
        boolean needsDetection =
                cards.stream().anyMatch(card -> card.onlyByType() || gpus.file(card).isEmpty());
        List<String> types = cards.stream().map(SlurmGpus::type).toList();
        boolean wouldMove = shards > 0 && !needsDetection && SlurmGpus.interleave(types);
        if (wouldMove) {
            gres.append(
                    "# No types: Slurm 22.05 would gather these cards by type, and hand out shards"
                            + " on the wrong ones.\n");
        }
        // Slurm takes types on all of a node's GPUs or on none.
        if (wouldMove || types.contains("")) {
            types = Collections.nCopies(cards.size(), "");
        }
        if (needsDetection) {
            gres.append(start)
                    .append(
                            cards.stream().anyMatch(SlurmGpus::isAmd)
                                    ? " AutoDetect=rsmi\n"
                                    : " AutoDetect=nvml\n");
        } else {
            cardLines(hardware, gpus, cards, types, start);
        }
        List<GresCount> counts = new ArrayList<>(SlurmGpus.count(Device.GPU, types));
        if (shards > 0) {
            counts.add(new GresCount(GresCount.SHARD, "", shards));
        }
        for (Device card : cards) {
            if (card.shards() > 0 && cards.stream().noneMatch(any -> gpus.file(any).isEmpty())) {
                gres.append(
                        "%s Name=shard Count=%d File=%s\n"
                                .formatted(start, card.shards(), word(gpus.file(card))));
            }
        }
        return counts;
    }

    private void cardLines(
            Hardware hardware,
            SlurmGpus gpus,
            List<Device> cards,
            List<String> types,
            String start) {
        CoreNumbers numbers = new CoreNumbers(hardware.cores());
        if (cards.stream().anyMatch(card -> card.file().isEmpty() && card.index().isEmpty())) {
            gres.append(
                    "# The device files follow the order of the cards: check them on the host.\n");
        }
        boolean isBonded = gpus.bondSizes().stream().anyMatch(count -> count > 0);
        for (int at = 0; at < cards.size(); at++) {
            Device card = cards.get(at);
            // Slurm binds by socket, so a card that is local to part of one is given all of it.
            IdSet cores =
                    numbers.wholeSockets(
                            numbers.coresOf(card.cpus().isEmpty() ? hardware.cpus() : card.cpus()));
            gres.append(start)
                    .append(" Name=gpu")
                    .append(types.get(at).isEmpty() ? "" : " Type=" + types.get(at))
                    .append(" File=" + word(gpus.file(card)))
                    .append(cores.isEmpty() ? "" : " Cores=" + cores)
                    .append(isBonded ? " Links=" + SlurmGpus.print(gpus.links(card)) : "")
                    .append('\n');
        }
    }

    /** Other devices are only counted. A NIC that jobs share is no resource to Slurm. */
    private List<GresCount> others(Hardware hardware, String start) {
        Map<String, Long> counts = new LinkedHashMap<>();
        for (Device device : hardware.devices()) {
            if (!device.isGpu() && (!device.isNic() || device.dedicated())) {
                counts.merge(device.kind().replaceAll("\\W", "_"), 1L, Long::sum);
            }
        }
        counts.forEach(
                (kind, count) ->
                        gres.append(
                                "%s Name=%s Count=%d Flags=CountOnly\n"
                                        .formatted(start, kind, count)));
        return counts.entrySet().stream()
                .map(entry -> new GresCount(entry.getKey(), "", entry.getValue()))
                .toList();
    }
}
