package dev.berth.formats.traces;

import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Importer;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.formats.text.Names;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads a node list of Alibaba's 2023 GPU trace as a cluster. */
public final class AlibabaNodes implements Importer {
    private static final List<String> COLUMNS =
            List.of("sn", "cpu_milli", "memory_mib", "gpu", "model");

    @Override
    public String format() {
        return "an Alibaba node list";
    }

    @Override
    public boolean recognises(String text) {
        return AlibabaTable.hasColumns(text, COLUMNS);
    }

    @Override
    public void read(Source source, Survey survey) {
        if (!source.hosts().isEmpty()) {
            throw source.at(0).fault("this file names its own hosts; give it without HOSTLIST=");
        }
        Set<String> seen = new HashSet<>();
        AlibabaTable.forEachRow(
                source,
                row -> {
                    Place place = row.place();
                    String name = place.checked(() -> Names.checked(row.text("sn")));
                    if (!seen.add(name)) {
                        throw place.fault(
                                "there is already a host named " + name + "; rename or remove one");
                    }
                    HostSketch host = survey.host(List.of(name), place, Evidence.DECLARED);
                    int cpus =
                            row.number(
                                            "cpu_milli",
                                            AlibabaTable.MILLI,
                                            Hardware.MAX_CPUS * AlibabaTable.MILLI)
                                    / AlibabaTable.MILLI;
                    host.shape = new HostSketch.Shape(1, cpus, 1);
                    host.memoryMib = (long) row.number("memory_mib", 1, Integer.MAX_VALUE);
                    for (int left = row.number("gpu", 0, Hardware.MAX_GPUS); left > 0; left--) {
                        host.device(Device.GPU, place).model = row.text("model");
                    }
                });
        survey.note(
                "An Alibaba node list gives no wiring: each host is taken as one socket with one"
                        + " thread a core.");
    }
}
