package dev.berth.formats.cluster;

import dev.berth.formats.amd.AmdImporter;
import dev.berth.formats.condor.config.CondorImporter;
import dev.berth.formats.fabric.GraphImporter;
import dev.berth.formats.fabric.HostListImporter;
import dev.berth.formats.fabric.WorkerInventoryImporter;
import dev.berth.formats.hwloc.HwlocImporter;
import dev.berth.formats.inventory.Importer;
import dev.berth.formats.nvidia.NvidiaSmiText;
import dev.berth.formats.nvidia.NvidiaSmiXml;
import dev.berth.formats.slurm.config.SlurmImporter;
import dev.berth.formats.traces.AlibabaNodes;

import java.util.ArrayList;
import java.util.List;

/** The formats that are recognised by content. */
final class Importers {
    /** The first that recognises a file reads it. */
    static final List<Importer> ALL = all();

    private Importers() {}

    private static List<Importer> all() {
        List<Importer> all = new ArrayList<>();
        // HTCondor goes first, as its marks are the narrowest.
        all.addAll(List.of(CondorImporter.values()));
        // Slurm
        all.add(new SlurmImporter());

        // AMD goes before NVIDIA, whose matrix has the same labels as rocm-smi's.
        all.add(new AmdImporter());

        // NVIDIA
        all.add(new NvidiaSmiXml());
        all.add(new NvidiaSmiText());

        // hwloc and FABRIC
        all.add(new HwlocImporter());
        all.add(new GraphImporter());
        all.add(new HostListImporter());
        all.add(new WorkerInventoryImporter());
        // Traces
        all.add(new AlibabaNodes());

        return List.copyOf(all);
    }
}
