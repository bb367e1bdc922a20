package dev.berth.formats.slurm.config;

import dev.berth.formats.inventory.Source;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.NetworkSwitch;
import dev.berth.placement.cluster.Partition;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Slurm's files, read together.
 *
 * @param hosts the names of each sort of host, in the order declared; no names for the one host of
 *     a gres.conf that names none
 * @param partitionLines by partition name, for those that slurm.conf declares
 * @param carried the settings that placement does not read, by their names in a cluster file
 * @param hasGresFile whether any gres.conf was read
 */
public record SlurmCluster(
        Map<SlurmHost, List<String>> hosts,
        List<Partition> partitions,
        Map<String, Statement> partitionLines,
        List<NetworkSwitch> switches,
        Defaults defaults,
        Map<String, String> carried,
        Optional<Statement> gresTypes,
        boolean hasGresFile,
        List<Flaw> flaws,
        List<String> notes) {
    public SlurmCluster {
        hosts = Collections.unmodifiableMap(new LinkedHashMap<>(hosts));
        partitions = List.copyOf(partitions);
        partitionLines = Map.copyOf(partitionLines);
        switches = List.copyOf(switches);
        carried = Map.copyOf(carried);
        flaws = List.copyOf(flaws);
        notes = List.copyOf(notes);
    }

    public static boolean recognises(String text) {
        return Dialect.of(text).isPresent();
    }

    /** Reads those of the cleaned sources that are Slurm's, with the files that they refer to. */
    public static SlurmCluster read(List<Source> sources) {
        return new ClusterReader().read(sources);
    }
}
