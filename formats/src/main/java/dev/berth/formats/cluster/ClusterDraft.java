package dev.berth.formats.cluster;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.NetworkSwitch;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the files read so far have said. */
final class ClusterDraft {
    /** A host and its state. */
    record Entry(Host host, Resources busy, List<Outage> outages) {
        static final Entry BLANK =
                new Entry(
                        Host.of("localhost", Hardware.builder().build()),
                        Resources.NONE,
                        List.of());
    }

    final Map<String, Entry> hosts = new LinkedHashMap<>();
    final Map<String, Partition> partitions = new LinkedHashMap<>();
    final Map<String, NetworkSwitch> switches = new LinkedHashMap<>();
    Settings settings = Settings.NONE;

    /** Whether partitions and switches may name hosts that are not here yet. */
    boolean hostsMayJoin;

    /** What a host starts from when a cluster file first names it. */
    Entry blank = Entry.BLANK;

    /** Descriptions of "the only host", which a later file may yet name. */
    final List<Runnable> unnamedHosts = new ArrayList<>();

    /** Checks of names that a later file may yet define. */
    final List<Runnable> checks = new ArrayList<>();

    private final Map<Hardware, Hardware> shared = new HashMap<>();

    /** Hosts that are alike share their hardware, even when the file lists them one by one. */
    Hardware share(Hardware hardware) {
        return shared.computeIfAbsent(hardware, first -> first);
    }

    void describeUnnamedHosts() {
        unnamedHosts.forEach(Runnable::run);
    }

    ClusterView finish() {
        if (hosts.isEmpty()) {
            throw new BadInputException(
                    "the cluster has no hosts; list them under hosts:, as in examples/lab.yaml");
        }
        checks.forEach(Runnable::run);
        ClusterView view = ClusterView.empty(cluster());
        for (Entry entry : hosts.values()) {
            if (!entry.busy.isEmpty() || !entry.outages.isEmpty()) {
                view =
                        view.with(
                                view.host(entry.host.name())
                                        .minus(entry.busy)
                                        .withOutages(entry.outages));
            }
        }
        return view;
    }

    private Cluster cluster() {
        try {
            return new Cluster(
                    hosts.values().stream().map(Entry::host).toList(),
                    List.copyOf(partitions.values()),
                    List.copyOf(switches.values()),
                    settings);
        } catch (IllegalArgumentException fault) {
            throw new BadInputException(
                    "the files do not fit together: "
                            + Texts.printable(String.valueOf(fault.getMessage())));
        }
    }
}
