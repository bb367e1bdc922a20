package dev.berth.formats.hwloc;

import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Importer;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.formats.inventory.XmlElement;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;

import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Reads the XML of {@code lstopo}. */
public final class HwlocImporter implements Importer {
    private static final Pattern ROOT =
            Pattern.compile("(?m)(?:^[ \\t]*+|>)<(?:!DOCTYPE )?topology[\\s>]");

    @Override
    public String format() {
        return "hwloc XML";
    }

    @Override
    public boolean recognises(String text) {
        return ROOT.matcher(text).region(0, Math.min(text.length(), 4096)).find();
    }

    @Override
    public void read(Source source, Survey survey) {
        XmlElement topology = XmlElement.read(source);
        String version = topology.attribute("version");
        if (!version.matches("([123](\\.\\d+)?)?")) {
            throw topology.place()
                    .fault(
                            "hwloc XML version "
                                    + Texts.quote(version)
                                    + " is not known; write it with lstopo --export-xml-flags v2");
        }
        List<Part> parts = Part.all(topology);
        List<Part> machines = Part.ofType(parts, "Machine");
        if (machines.size() != 1) {
            throw topology.place()
                    .fault(
                            "the topology has %d machines; give the output of lstopo --of xml for one host"
                                    .formatted(machines.size()));
        }
        Part machine = machines.getFirst();
        HostSketch host = survey.host(source.hosts(), machine.place(), Evidence.DETECTED);
        host.suggestedName = fact(topology, machine, "HostName");
        Consumer<String> notes = note -> survey.note(source.name() + " " + note);
        IdSet cpus = Processors.readCores(parts, machine, host, notes);
        List<Found> devices = Peripherals.read(parts, cpus, host, notes);
        long gpus = host.devices.stream().filter(device -> device.kind.equals(Device.GPU)).count();
        boolean power = fact(topology, machine, "Architecture").startsWith("ppc64");
        Processors.readMemory(parts, machine, power ? gpus : 0, host, notes);
        Wiring.read(topology, parts, devices, host, notes);
    }

    /** Version 3 moved facts about the system from the machine to the topology. */
    private static String fact(XmlElement topology, Part machine, String name) {
        String value = machine.info(name);
        return value.isEmpty() ? Part.info(topology, name) : value;
    }
}
