package dev.berth.formats.cluster;

import dev.berth.formats.inventory.Importer;

import java.util.ArrayList;
import java.util.List;

/** The formats that are recognised by content. */
final class Importers {
    /** The first that recognises a file reads it. */
    static final List<Importer> ALL = all();

    private Importers() {}

    private static List<Importer> all() {
        List<Importer> all = new ArrayList<>();
        // Slurm

        // NVIDIA

        // hwloc, AMD and FABRIC

        return List.copyOf(all);
    }
}
