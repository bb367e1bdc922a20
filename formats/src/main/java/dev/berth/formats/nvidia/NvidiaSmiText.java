package dev.berth.formats.nvidia;

import dev.berth.formats.inventory.Importer;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;

import java.util.List;

/** What nvidia-smi prints plainly, with -L and with topo -m. One paste may hold all three. */
public final class NvidiaSmiText implements Importer {
    @Override
    public String format() {
        return "nvidia-smi's table, -L and topo -m";
    }

    @Override
    public boolean recognises(String text) {
        return TopologyMatrix.isIn(text)
                || GpuList.isIn(text)
                || GpuTable.isIn(text)
                || text.contains("=NVSMI LOG=")
                || text.contains("NVIDIA-SMI has failed")
                || text.contains("Failed to initialize NVML");
    }

    @Override
    public void read(Source source, Survey survey) {
        int before = survey.hosts().size();
        if (TopologyMatrix.isIn(source.text())) {
            new TopologyMatrix(source, survey).read();
        }
        if (GpuList.isIn(source.text())) {
            GpuList.read(source, survey);
        }
        if (GpuTable.isIn(source.text())) {
            GpuTable.read(source, survey);
        }
        if (survey.hosts().size() == before) {
            throw source.at(0)
                    .fault(
                            source.text().contains("=NVSMI LOG=")
                                    ? "this is the text of nvidia-smi -q; give nvidia-smi -q -x"
                                    : "nvidia-smi lists no GPU here; check the driver, and save"
                                            + " its whole output again");
        }
        List<String> lines = source.lines();
        for (int at = 0; at < lines.size(); at++) {
            if (lines.get(at).contains("Unable to determine the device handle")) {
                survey.note(source.at(at + 1) + ": a GPU did not answer, and is left out.");
            }
        }
    }
}
