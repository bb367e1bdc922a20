package dev.berth.agent.discovery;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.Outage;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * This machine, as far as this process may use it.
 *
 * @param outages the host's devices that cannot be given to jobs, each with its reason
 * @param notes sentences for the user about what was left out or assumed
 */
public record Discovery(Host host, List<Outage> outages, List<String> notes) {
    /** Without persistence mode, a healthy driver takes seconds to wake each card. */
    private static final Duration DRIVER_PATIENCE = Duration.ofSeconds(60);

    public Discovery {
        outages = List.copyOf(outages);
        notes = List.copyOf(notes);
    }

    /** Looks at this machine. What cannot be found out becomes a note, not a failure. */
    public static Discovery ofThisMachine() {
        return of(new SystemFiles(Path.of("/")), System.getenv(), DRIVER_PATIENCE);
    }

    static Discovery of(SystemFiles files, Map<String, String> environment, Duration patience) {
        List<String> notes = new ArrayList<>();
        ControlGroups groups = new ControlGroups(files);
        List<Core> cores = Processors.read(files, groups, notes);
        Hardware.Builder hardware = Hardware.builder().cores(cores);
        MainMemory.addTo(hardware, cores, files, groups, notes);
        addDisk(hardware, environment, notes);

        List<Card> cards = NvidiaDriver.cards(files, environment, patience, notes);
        List<Outage> outages =
                Gpus.addTo(hardware, VisibleCards.select(cards, environment, notes), notes);
        return new Discovery(Host.of(shortName(files), hardware.build()), outages, notes);
    }

    private static void addDisk(
            Hardware.Builder hardware, Map<String, String> environment, List<String> notes) {
        String chosen = environment.getOrDefault("TMPDIR", "");
        String folder = chosen.isEmpty() ? "/tmp" : chosen;
        // One statvfs call, where a FileStore would also search the mount table.
        long mib = new File(folder).getTotalSpace() >> 20;
        if (mib > 0) {
            hardware.diskMib(Math.min(mib, Hardware.MAX_MIB));
        } else {
            notes.add(
                    "The size of the temporary folder "
                            + folder
                            + " is unknown, so disk is not checked.");
        }
    }

    private static String shortName(SystemFiles files) {
        String name = files.text("/proc/sys/kernel/hostname").orElse("").split("\\.", 2)[0];
        return name.isBlank() || name.equals("(none)") ? "localhost" : name;
    }
}
