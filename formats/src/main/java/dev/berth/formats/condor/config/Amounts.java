package dev.berth.formats.condor.config;

import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Survey;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/** What HTCondor only counts, put on a host. */
final class Amounts {
    private static final int MAX_PIECES = 256;

    private Amounts() {}

    static void describe(HostSketch host, Optional<Long> cpus, Optional<Long> memoryMib) {
        if (cpus.orElse(0L) > Hardware.MAX_CPUS) {
            throw host.place.fault("too many CPUs; the limit is " + Hardware.MAX_CPUS + " a host");
        }
        cpus.filter(count -> count > 0)
                .ifPresent(count -> host.shape = new HostSketch.Shape(1, count.intValue(), 1));
        host.memoryMib = memoryMib.filter(mib -> mib > 0).orElse(null);
    }

    /** Adds a device for each piece of a machine resource. */
    static List<DeviceSketch> devices(HostSketch host, String resource, long count, Survey survey) {
        if (count > MAX_PIECES) {
            survey.note(
                    "HTCondor's resource %s has over %d pieces, so it is taken for an amount and left out."
                            .formatted(Texts.quote(resource), MAX_PIECES));
            return List.of();
        }
        String kind = resource.equalsIgnoreCase("GPUs") ? Device.GPU : resource;
        return LongStream.range(0, count).mapToObj(_ -> host.device(kind, host.place)).toList();
    }
}
