package dev.berth.formats.fabric;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes down one of FABRIC's hosts, in the same way whichever file describes it. */
final class Worker {
    /** The largest count that a file may give: cores, units, or GiB. */
    static final int MAX_COUNT = 1_000_000_000;

    private static final long MIB_PER_GIB = 1024;

    private record Piece(Component component, String address, boolean busy, Place place) {}

    private final HostSketch host;
    private final List<Piece> pieces = new ArrayList<>();

    Worker(String name, Place place, Survey survey) {
        if (!name.matches("[A-Za-z0-9][\\w.-]{0,252}")) {
            throw place.fault(Texts.quote(name) + " is not a host's name");
        }
        host = survey.host(List.of(name), place, Evidence.DETECTED);
        host.site = name.split("[-.]", 2)[0].toLowerCase(Locale.ROOT);
        host.features.add(Fablib.FEATURE);
    }

    static BadInputException siteTotals(Place place, String site) {
        return place.fault(
                "this file has only site totals (for "
                        + Texts.quote(site)
                        + " and any others), which cannot say whether one host holds a request;"
                        + " give the output of fablib.list_hosts(output=\"json\") instead");
    }

    static void refuseHostList(Source source) {
        if (!source.hosts().isEmpty()) {
            throw source.at(0)
                    .fault("a FABRIC file names its own hosts; give it without HOSTLIST=");
        }
    }

    /** FABRIC hands out what it calls cores one by one, so each is a core of one thread. */
    void cores(int count, int sockets, int busy) {
        if (count > Hardware.MAX_CPUS) {
            throw host.place.fault(
                    count + " cores are too many; the limit is " + Hardware.MAX_CPUS);
        }
        if (count > 0) {
            int even = sockets > 0 && count % sockets == 0 ? sockets : 1;
            host.shape = new HostSketch.Shape(even, count / even, 1);
            host.busyCpuCount = Math.min(busy, count);
        }
    }

    void memory(long gib, long busyGib) {
        if (gib > 0) {
            host.memoryMib = gib * MIB_PER_GIB;
            host.busyMemoryMib = Math.min(busyGib, gib) * MIB_PER_GIB;
        }
    }

    void disk(long gib, long busyGib) {
        if (gib > 0) {
            host.diskMib = gib * MIB_PER_GIB;
            host.busyDiskMib = Math.min(busyGib, gib) * MIB_PER_GIB;
        }
    }

    void state(String state) {
        if (!state.isEmpty() && !state.equalsIgnoreCase("Active")) {
            host.outage = "FABRIC's state is " + state;
        }
    }

    /** Adds so many alike. The address is used if there is only one. */
    void add(Component component, int count, int busy, String address, Place place) {
        if (count > Hardware.MAX_DEVICES - pieces.size()) {
            throw place.fault("too many devices; the limit is " + Hardware.MAX_DEVICES + " a host");
        }
        for (int unit = 0; unit < count; unit++) {
            pieces.add(new Piece(component, count == 1 ? address : "", unit < busy, place));
        }
    }

    /** Shared NICs go before SmartNICs, so that a request for any NIC leaves the scarce ones. */
    void finish() {
        pieces.sort(
                Comparator.comparing((Piece piece) -> !piece.component().kind().equals(Device.GPU))
                        .thenComparing(piece -> !piece.component().equals(Component.SHARED_NIC))
                        .thenComparing(piece -> piece.component().kind())
                        .thenComparing(piece -> piece.component().model())
                        .thenComparing(Piece::address));
        Map<String, Integer> counts = new HashMap<>();
        for (Piece piece : pieces) {
            Component component = piece.component();
            boolean shared = component.equals(Component.SHARED_NIC);
            String stem = shared ? "vf" : component.kind();
            DeviceSketch device = host.device(component.kind(), piece.place());
            device.name = stem + (counts.merge(stem, 1, Integer::sum) - 1);
            device.model = component.model();
            device.type = component.type();
            device.memoryMib = component.memoryMib();
            device.pciAddress = piece.address();
            device.dedicated = !shared && component.kind().equals(Device.NIC);
            device.busy = piece.busy();
        }
    }
}
