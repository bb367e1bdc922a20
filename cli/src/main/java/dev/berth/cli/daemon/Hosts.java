package dev.berth.cli.daemon;

import dev.berth.agent.discovery.Discovery;
import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.inventory.Source;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The hosts that a daemon starts with.
 *
 * @param notes sentences for whoever started it
 */
record Hosts(ClusterView view, boolean emulated, List<String> notes) {
    /** Slurm's tools expect every job to be in a partition. */
    private static final Partition ONLY_PARTITION = Partition.of("main", Set.of(), true);

    static Hosts emulated(Path file, List<String> notes) throws IOException {
        ClusterView described =
                ClusterSources.read(
                        List.of(
                                Source.of(
                                        file.toAbsolutePath().toString(),
                                        Files.readAllBytes(file))));
        List<String> all = new ArrayList<>(notes);
        if (described.hosts().stream().anyMatch(host -> !host.taken().isEmpty())) {
            all.add("What the cluster file calls busy is only for dry runs, and is free here.");
        }
        return new Hosts(unclaimed(described.cluster(), described.hosts()), true, all);
    }

    static Hosts discovered() {
        Discovery machine = Discovery.ofThisMachine();
        Cluster cluster =
                Cluster.of(List.of(machine.host()))
                        .withSettings(
                                Settings.NONE.withDefaults(
                                        Defaults.NONE.withProportional(true, false)));
        return new Hosts(
                unclaimed(
                        cluster,
                        List.of(HostView.empty(machine.host()).withOutages(machine.outages()))),
                false,
                machine.notes());
    }

    private static ClusterView unclaimed(Cluster cluster, List<HostView> hosts) {
        ClusterView view =
                ClusterView.empty(
                        cluster.partitions().isEmpty()
                                ? new Cluster(
                                        cluster.hosts(),
                                        List.of(ONLY_PARTITION),
                                        cluster.switches(),
                                        cluster.settings())
                                : cluster);
        for (HostView host : hosts) {
            if (!host.outages().isEmpty()) {
                view = view.with(view.host(host.name()).withOutages(host.outages()));
            }
        }
        return view;
    }

    /** Such as "3 emulated hosts with 10 GPUs". */
    String summary() {
        List<Host> hosts = view.cluster().hosts();
        long gpus =
                hosts.stream()
                        .flatMap(host -> host.hardware().devices().stream())
                        .filter(device -> device.kind().equals(Device.GPU))
                        .count();
        String where =
                emulated
                        ? count(hosts.size(), "emulated host") + " with "
                        : hosts.getFirst().name()
                                + " with "
                                + count(hosts.getFirst().hardware().cpus().size(), "CPU")
                                + " and ";
        return where + count(gpus, "GPU");
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
