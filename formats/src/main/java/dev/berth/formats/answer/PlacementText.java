package dev.berth.formats.answer;

import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Table;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a job gets, in words. */
public final class PlacementText {
    private static final int MAX_ROWS = 16;
    private static final int MAX_DEVICES_NAMED = 4;

    private PlacementText() {}

    /** One line without a newline: the host, its cores, memory and devices, and their link. */
    public static String summary(ClusterView view, Placement placement) {
        HostPlacement first = placement.hosts().getFirst();
        String part =
                first.host()
                        + ": "
                        + summary(view.host(first.host()).host().hardware(), first.resources());
        return placement.hosts().size() == 1
                ? part
                : Words.count(placement.taskCount(), "task")
                        + " on "
                        + Words.hosts(placement.hostNames())
                        + "; "
                        + part;
    }

    /** As above for one host, without its name. */
    public static String summary(Hardware hardware, Resources resources) {
        List<String> parts = new ArrayList<>();
        long cores =
                hardware.cores().stream()
                        .filter(core -> resources.cpus().intersects(core.cpus()))
                        .count();
        if (cores > 0 && hardware.cpusAreNameless()) {
            parts.add(Words.count(resources.cpus().size(), "CPU"));
        } else if (cores > 0) {
            parts.add(
                    Words.count(cores, "core")
                            + (resources.cpus().size() == 1 ? " (CPU " : " (CPUs ")
                            + Texts.shorten(resources.cpus().toString())
                            + ")");
        }
        if (resources.memoryMib() > 0) {
            parts.add(Sizes.printMib(resources.memoryMib()) + " of memory");
        }
        if (resources.diskMib() > 0) {
            parts.add(Sizes.printMib(resources.diskMib()) + " of disk");
        }
        Map<String, List<Device>> byKind = new LinkedHashMap<>();
        for (Device device : hardware.devices()) {
            if (resources.deviceNames().contains(device.name())) {
                byKind.computeIfAbsent(device.kind(), _ -> new ArrayList<>()).add(device);
            }
        }
        List<Device> gpus = byKind.getOrDefault(Device.GPU, List.of());
        byKind.values().forEach(devices -> parts.add(devices(hardware, resources, devices, gpus)));
        return parts.isEmpty() ? "nothing to book" : Texts.printable(String.join(", ", parts));
    }

    /** A table of the hosts, or on one host of the tasks; nothing for a single task. */
    static String details(ClusterView view, Placement placement) {
        if (placement.taskCount() < 2) {
            return "";
        }
        List<HostPlacement> hosts = placement.hosts();
        if (hosts.size() > 1) {
            Table table = new Table("HOST", "TASKS", "GETS");
            for (HostPlacement part : hosts.subList(0, Math.min(MAX_ROWS, hosts.size()))) {
                table.row(
                        part.host(),
                        "" + part.tasks().size(),
                        summary(view.host(part.host()).host().hardware(), part.resources()));
            }
            return "\n" + table.render() + more(hosts.size(), "host");
        }
        List<Task> tasks = hosts.getFirst().tasks();
        boolean nameless = view.host(hosts.getFirst().host()).host().hardware().cpusAreNameless();
        Table table =
                new Table(
                        "TASK",
                        "CPUS",
                        hosts.getFirst().resources().deviceNames().isEmpty() ? "" : "DEVICES");
        for (Task task : tasks.subList(0, Math.min(MAX_ROWS, tasks.size()))) {
            table.row(
                    "" + task.rank(),
                    nameless ? Words.count(task.cpus().size(), "CPU") : task.affinity().toString(),
                    String.join(",", task.devices()));
        }
        return "\n" + table.render() + more(tasks.size(), "task");
    }

    /** "gpu0+gpu1", "0.5 of gpu2". */
    static String deviceNames(Hardware hardware, Resources resources, List<String> names) {
        List<String> words = new ArrayList<>();
        for (String name : names) {
            Long units = resources.shares().get(name);
            words.add(
                    units == null
                            ? name
                            : hardware.device(name).map(card -> share(card, units)).orElse("part")
                                    + " of "
                                    + name);
        }
        return Texts.printable(
                words.size() > MAX_DEVICES_NAMED ? Words.hosts(words) : String.join("+", words));
    }

    static String share(Device card, long units) {
        if (card.shards() > 0) {
            return Words.count(units, "shard");
        }
        return card.memoryMib() > 0
                ? Sizes.approximateMib(Math.round(card.fraction(units) * card.memoryMib()))
                : Words.fraction(card.fraction(units));
    }

    private static String devices(
            Hardware hardware, Resources resources, List<Device> devices, List<Device> gpus) {
        List<String> names = devices.stream().map(Device::name).toList();
        List<String> facts =
                new ArrayList<>(
                        devices.stream()
                                .map(Device::label)
                                .filter(label -> !label.isEmpty())
                                .distinct()
                                .toList());
        if (devices.getFirst().isGpu()) {
            hardware.worstLink(names).ifPresent(link -> facts.add("link " + link));
        } else if (devices.getFirst().isNic()) {
            gpus.stream()
                    .flatMap(
                            gpu ->
                                    names.stream()
                                            .map(nic -> hardware.link(gpu.name(), nic))
                                            .min(Comparator.naturalOrder())
                                            .stream())
                    .max(Comparator.naturalOrder())
                    .ifPresent(
                            link -> facts.add(link + " to the GPU" + (gpus.size() > 1 ? "s" : "")));
        }
        return deviceNames(hardware, resources, names)
                + (facts.isEmpty() ? "" : " (" + String.join(", ", facts) + ")");
    }

    private static String more(int count, String noun) {
        return count <= MAX_ROWS
                ? ""
                : "and "
                        + Words.count(count - MAX_ROWS, "more " + noun)
                        + "; --json lists them all\n";
    }
}
