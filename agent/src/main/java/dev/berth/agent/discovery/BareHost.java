package dev.berth.agent.discovery;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Hardware;

import java.io.File;
import java.util.List;
import java.util.Map;

/** Reads the host without its devices. */
final class BareHost {
    private BareHost() {}

    static Host read(SystemFiles files, Map<String, String> environment, List<String> notes) {
        ControlGroups groups = new ControlGroups(files);
        List<Core> cores = Processors.read(files, groups, notes);
        Hardware.Builder hardware = Hardware.builder().cores(cores);
        MainMemory.addTo(hardware, cores, files, groups, notes);
        addDisk(hardware, environment, notes);
        return Host.of(shortName(files), hardware.build());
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
