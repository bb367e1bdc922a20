package dev.berth.cli.status;

import dev.berth.formats.answer.JobText;
import dev.berth.formats.answer.Words;
import dev.berth.formats.host.HostUse;
import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.text.Screen;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Table;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.Nodes;
import dev.berth.scheduler.lease.Lease;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Hosts as a table. A row's figures are the sums over its hosts. */
final class HostsText {
    /** Past so many rows, hosts fold together however much is free on each. */
    private static final int MAX_ROWS = 40;

    private static final int MAX_HOLDERS = 8;

    private HostsText() {}

    static String write(List<HostUse> hosts, Screen screen) {
        Collection<List<HostUse>> rows = fold(hosts, host -> cells(List.of(host)));
        if (rows.size() > MAX_ROWS) {
            rows =
                    fold(
                            hosts,
                            host ->
                                    cells(
                                            List.of(
                                                    new HostUse(
                                                            host.view(),
                                                            Resources.NONE,
                                                            List.of(),
                                                            host.leased()))));
        }
        Table table =
                new Table("HOSTS", "STATE", "FREE CPUS", "FREE MEMORY", "FREE DEVICES", "HELD BY");
        for (List<HostUse> row : rows) {
            List<String> cells = new ArrayList<>(cells(row));
            cells.addFirst(Words.hosts(row.stream().map(host -> host.view().name()).toList()));
            cells.add(
                    Stream.of(leases(row), holders(row), claims(row))
                            .filter(text -> !text.isEmpty())
                            .collect(Collectors.joining(", ")));
            table.row(cells.toArray(String[]::new));
        }
        return table.render(screen) + outages(hosts, screen);
    }

    private static Collection<List<HostUse>> fold(
            List<HostUse> hosts, Function<HostUse, List<String>> key) {
        return hosts.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    private static List<String> cells(List<HostUse> hosts) {
        long freeCpus = 0;
        long cpus = 0;
        long freeMemory = 0;
        long memory = 0;
        Map<String, Count> devices = new LinkedHashMap<>();
        for (HostUse host : hosts) {
            freeCpus += host.free().cpus().size();
            cpus += host.view().capacity().cpus().size();
            freeMemory += host.free().memoryMib();
            memory += host.view().capacity().memoryMib();
            for (Device device : host.devices()) {
                devices.merge(
                        device.label().isEmpty() ? device.kind() : device.label(),
                        new Count(
                                host.free().devices().contains(device.name()) ? 1 : 0,
                                host.free().shares().containsKey(device.name()) ? 1 : 0,
                                1),
                        Count::plus);
            }
        }
        StringJoiner models = new StringJoiner(", ").setEmptyValue("-");
        devices.forEach(
                (model, count) ->
                        models.add(
                                count.free()
                                        + "/"
                                        + count.all()
                                        + " "
                                        + model
                                        + (count.partly() == 0
                                                ? ""
                                                : " (+" + count.partly() + " in part)")));
        return List.of(
                hosts.getFirst().state(),
                cpus == 0 ? "-" : freeCpus + "/" + cpus,
                memory == 0
                        ? "-"
                        : Sizes.approximateMib(freeMemory) + "/" + Sizes.approximateMib(memory),
                models.toString());
    }

    private static String leases(List<HostUse> hosts) {
        return Words.some(
                hosts.stream()
                        .flatMap(host -> host.leases().stream())
                        .map(
                                part ->
                                        "lease "
                                                + part.lease().name()
                                                + " ("
                                                + part.lease().owner().name()
                                                + (hosts.size() == 1
                                                        ? ": " + held(part.resources())
                                                        : "")
                                                + (part.lease().phase() == Lease.Phase.CLEARING
                                                        ? "; over, not yet cleared"
                                                        : "")
                                                + ")")
                        .distinct()
                        .toList(),
                MAX_HOLDERS,
                "and");
    }

    /** What Kubernetes has given to others. */
    private static String claims(List<HostUse> hosts) {
        return Words.some(
                hosts.stream()
                        .flatMap(host -> host.view().outages().stream())
                        .filter(Nodes::isUse)
                        .map(use -> use.device() + " " + use.reason())
                        .distinct()
                        .toList(),
                MAX_HOLDERS,
                "and");
    }

    /** Each job of a single host; for several hosts or many jobs, each user. */
    private static String holders(List<HostUse> hosts) {
        List<HostUse.Holding> holdings =
                hosts.stream().flatMap(host -> host.holdings().stream()).toList();
        if (hosts.size() == 1 && holdings.size() <= MAX_HOLDERS) {
            return holdings.stream().map(HostsText::holder).collect(Collectors.joining(", "));
        }
        Map<String, Set<Long>> jobs = new TreeMap<>();
        holdings.forEach(
                held ->
                        jobs.computeIfAbsent(held.job().user().name(), _ -> new HashSet<>())
                                .add(held.job().id()));
        List<String> users =
                jobs.entrySet().stream()
                        .sorted(Comparator.comparingInt(user -> -user.getValue().size()))
                        .map(
                                user ->
                                        user.getKey()
                                                + " ("
                                                + Words.count(user.getValue().size(), "job")
                                                + ")")
                        .toList();
        return Words.some(users, MAX_HOLDERS, "and");
    }

    private static String holder(HostUse.Holding held) {
        return "job "
                + ArrayText.label(held.job())
                + " ("
                + held.job().user().name()
                + ": "
                + held(held.resources())
                + ")";
    }

    private static String held(Resources resources) {
        String devices = JobText.devices(resources);
        return devices.isEmpty() ? Words.count(resources.cpus().size(), "CPU") : devices;
    }

    private static String outages(List<HostUse> hosts, Screen screen) {
        Map<Outage, List<String>> outages = new LinkedHashMap<>();
        for (HostUse host : hosts) {
            for (Outage outage : host.faults()) {
                outages.computeIfAbsent(outage, _ -> new ArrayList<>()).add(host.view().name());
            }
        }
        Table table = new Table("OUT OF SERVICE", "DEVICE", "REASON");
        outages.forEach(
                (outage, names) ->
                        table.row(
                                Words.hosts(names),
                                outage.isWholeHost() ? "all" : outage.device(),
                                outage.reason()));
        return outages.isEmpty() ? "" : "\n" + table.render(screen);
    }

    /** Devices of one model: wholly free, shared with some left, and in all. */
    private record Count(int free, int partly, int all) {
        Count plus(Count other) {
            return new Count(free + other.free, partly + other.partly, all + other.all);
        }
    }
}
