package dev.berth.cli.daemon;

import com.google.protobuf.ByteString;

import dev.berth.agent.Monitor;
import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.Words;
import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.cluster.MachineConfiguration;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The hosts that a daemon starts with.
 *
 * @param monitor watches the real hardware; empty for emulated hosts
 * @param notes sentences for whoever started it
 */
record Hosts(ClusterView view, Optional<Monitor> monitor, List<String> notes) {
    private static final String NO_FILE = "/dev/null";

    /** Slurm's tools expect every job to be in a partition. */
    private static final Partition ONLY_PARTITION = Partition.of("main", Set.of(), true);

    static final Hosts NONE =
            new Hosts(ClusterView.empty(Cluster.of(List.of())), Optional.empty(), List.of());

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
        return new Hosts(unclaimed(described.cluster(), described.hosts()), Optional.empty(), all);
    }

    static Hosts discovered(StateFolder home, MachineConfiguration configuration)
            throws IOException {
        Monitor monitor = new Monitor(configuration, home.knownCards());
        ClusterView machine = monitor.cluster();
        List<String> notes = new ArrayList<>(monitor.notes());
        for (Outage outage : machine.hosts().getFirst().outages()) {
            notes.add(
                    Texts.printable(
                            (outage.isWholeHost() ? "This host" : outage.device())
                                    + " is out of service: "
                                    + outage.reason()));
        }
        return new Hosts(
                unclaimed(machine.cluster(), machine.hosts()), Optional.of(monitor), notes);
    }

    /** The file that was given to --config. */
    static Optional<Source> configuration(StateFolder home) throws IOException {
        String path =
                Files.exists(home.configuration())
                        ? Files.readString(home.configuration())
                        : NO_FILE;
        if (path.equals(NO_FILE)) {
            return Optional.empty();
        }
        if (!Files.isRegularFile(Path.of(path)) || !Files.isReadable(Path.of(path))) {
            throw new BadInputException(
                    "the configuration "
                            + Texts.printable(path)
                            + " is not a file that can be read. Name another with --config, or none"
                            + " with --config "
                            + NO_FILE);
        }
        return Optional.of(Source.of(path, Files.readAllBytes(Path.of(path))));
    }

    /** What the leader's configuration says of another host. */
    static MachineConfiguration ofSite(ByteString text, Optional<String> name) {
        return MachineConfiguration.read(
                        Source.of("the controller's configuration", text.toByteArray()))
                .forJoined(name);
    }

    void reconfigure(MachineConfiguration configuration) {
        monitor.ifPresent(watching -> watching.reconfigure(configuration));
    }

    /** The site's choices alone, for a controller that runs no jobs. */
    Hosts withoutHosts() {
        return new Hosts(
                ClusterView.empty(view.cluster().withHosts(List.of())), monitor, List.of());
    }

    /** The cluster that a term begins with. An emulated one has its choices from its own file. */
    ClusterView under(MachineConfiguration configuration) {
        if (monitor.isEmpty()) {
            return view;
        }
        List<HostView> latest =
                view.hosts().isEmpty() ? List.of() : monitor.get().cluster().hosts();
        return unclaimed(
                configuration.choices().withHosts(latest.stream().map(HostView::host).toList()),
                latest);
    }

    boolean emulated() {
        return monitor.isEmpty();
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
        return (emulated() ? Words.count(hosts.size(), "emulated host") : hosts.getFirst().name())
                + " with "
                + hardware();
    }

    /** Such as "48 CPUs and 4 GPUs". */
    String hardware() {
        List<Host> hosts = view.cluster().hosts();
        long gpus =
                hosts.stream()
                        .flatMap(host -> host.hardware().devices().stream())
                        .filter(Device::isGpu)
                        .count();
        return (emulated()
                        ? ""
                        : Words.count(hosts.getFirst().hardware().cpus().size(), "CPU") + " and ")
                + Words.count(gpus, "GPU");
    }
}
