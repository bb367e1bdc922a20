package dev.berth.formats.doctor;

import dev.berth.formats.BadInputException;
import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Inventory;
import dev.berth.formats.inventory.Neighbours;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.slurm.config.SlurmCluster;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.ClusterView;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A host's hardware, as known from anything but Slurm.
 *
 * @param hasRealCores whether its cores were seen, and not guessed from devices' CPU lists
 * @param listsAllGpus whether having no GPUs here means that it has none
 */
record Detected(Hardware hardware, boolean hasRealCores, boolean listsAllGpus) {
    static Map<String, Detected> live(ClusterView view) {
        Map<String, Detected> hosts = new HashMap<>();
        for (Host host : view.cluster().hosts()) {
            hosts.put(
                    host.name(),
                    new Detected(host.hardware(), !host.hardware().cores().isEmpty(), true));
        }
        return hosts;
    }

    /** Reads the other files again, with Slurm's giving only the names of hosts. */
    static Map<String, Detected> inFiles(
            List<Source> sources, SlurmCluster slurm, ClusterView merged, List<String> notes) {
        List<Source> others =
                new ArrayList<>(
                        sources.stream()
                                .filter(source -> !SlurmCluster.recognises(source.text()))
                                .toList());
        if (others.isEmpty() || slurm.hosts().isEmpty()) {
            return Map.of();
        }
        List<String> names = merged.cluster().hosts().stream().map(Host::name).toList();
        others.addFirst(
                new Source(
                        "slurm.conf",
                        "NodeName=" + HostLists.compress(names),
                        List.of(),
                        Neighbours.NONE));
        Inventory inventory;
        try {
            inventory = ClusterSources.inventory(others);
        } catch (BadInputException fault) {
            notes.add(
                    "The other files cannot be read without Slurm's, so were not compared with"
                            + " them: "
                            + fault.getMessage());
            return Map.of();
        }
        Hardware nothing = Hardware.builder().build();
        Map<String, Detected> hosts = new HashMap<>();
        for (Host host : inventory.view().cluster().hosts()) {
            Hardware hardware = host.hardware();
            if (!hardware.equals(nothing)) {
                Inventory.Account account = inventory.accounts().get(host.name());
                hosts.put(
                        host.name(),
                        new Detected(
                                hardware,
                                !hardware.cores().isEmpty()
                                        && (account == null || sawCores(account)),
                                hardware.devices().stream().anyMatch(Device::isGpu)));
            }
        }
        return hosts;
    }

    /** With no tool's output in the account, the cores are a cluster file's. */
    private static boolean sawCores(Inventory.Account account) {
        List<HostSketch> seen =
                account.sketches().stream()
                        .filter(sketch -> sketch.evidence == Evidence.DETECTED)
                        .toList();
        return seen.isEmpty()
                || seen.stream()
                        .anyMatch(sketch -> !sketch.cores.isEmpty() || sketch.shape != null);
    }
}
