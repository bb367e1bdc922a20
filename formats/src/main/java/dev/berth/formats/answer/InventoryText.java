package dev.berth.formats.answer;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Screen;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Table;
import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The hardware as understood: a row for each sort of host, and a drawing if there are few. */
public final class InventoryText {
    private static final int MAX_DRAWINGS = 4;

    private InventoryText() {}

    public static String write(ClusterView view, Screen screen) {
        Map<List<String>, List<String>> sorts = new LinkedHashMap<>();
        Map<Outage, List<String>> outages = new LinkedHashMap<>();
        for (HostView host : view.hosts()) {
            sorts.computeIfAbsent(cells(host.host()), _ -> new ArrayList<>()).add(host.name());
            host.outages()
                    .forEach(
                            outage ->
                                    outages.computeIfAbsent(outage, _ -> new ArrayList<>())
                                            .add(host.name()));
        }
        Table table =
                new Table(
                        "HOSTS", "SITE", "CORES", "CPUS", "MEMORY", "DISK", "FEATURES", "DEVICES");
        sorts.forEach(
                (cells, hosts) -> {
                    List<String> row = new ArrayList<>(cells);
                    row.addFirst(Words.hosts(hosts));
                    table.row(row.toArray(String[]::new));
                });
        StringBuilder text = new StringBuilder();
        outages.forEach((outage, hosts) -> text.append(Remarks.outage(hosts, outage)).append('\n'));
        text.append(site(view.cluster()));
        if (sorts.size() <= MAX_DRAWINGS) {
            sorts.values()
                    .forEach(
                            hosts ->
                                    text.append('\n')
                                            .append(
                                                    HostDrawing.draw(
                                                            view.host(hosts.getFirst()),
                                                            Resources.NONE)));
        }
        return table.render(screen) + screen.fit(text.toString());
    }

    private static List<String> cells(Host host) {
        Hardware hardware = host.hardware();
        Map<String, Integer> counts = new LinkedHashMap<>();
        for (Device device : hardware.devices()) {
            counts.merge(
                    device.label().isEmpty() ? device.kind() : device.label(), 1, Integer::sum);
        }
        List<String> devices = new ArrayList<>();
        counts.forEach((model, count) -> devices.add(count + " x " + model));
        return List.of(
                        host.site(),
                        hardware.cores().isEmpty() ? "" : "" + hardware.cores().size(),
                        hardware.cores().isEmpty() ? "" : "" + hardware.cpus().size(),
                        hardware.memoryMib().stream()
                                .mapToObj(Sizes::approximateMib)
                                .findAny()
                                .orElse(""),
                        hardware.diskMib().stream()
                                .mapToObj(Sizes::approximateMib)
                                .findAny()
                                .orElse(""),
                        String.join(",", host.features()),
                        String.join(", ", devices))
                .stream()
                .map(cell -> cell.isEmpty() ? "-" : cell)
                .toList();
    }

    private static String site(Cluster cluster) {
        Table table = new Table("PARTITION", "HOSTS", "MAX TIME");
        for (Partition partition : cluster.partitions()) {
            table.row(
                    partition.name() + (partition.isDefault() ? " (default)" : ""),
                    partition.hosts().isEmpty()
                            ? "all"
                            : Words.hosts(List.copyOf(partition.hosts())),
                    partition.maxTime().map(Durations::print).orElse("-"));
        }
        String added = RequestFlags.print(cluster.settings().defaults().added());
        return (cluster.partitions().isEmpty() ? "" : "\n" + table.render())
                + (added.isEmpty()
                        ? ""
                        : "\nAdded to every request: " + Texts.printable(added) + "\n");
    }
}
