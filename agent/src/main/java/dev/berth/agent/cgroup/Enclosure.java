package dev.berth.agent.cgroup;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Where a step's tasks are put.
 *
 * @param memberFiles each task writes itself into these
 * @param birthplace a cgroup v2 folder in which a task may be started instead
 * @param memoryEvents the file that counts the step's out-of-memory kills
 * @param hiddenDevices the names of the devices that the job cannot open
 */
public record Enclosure(
        List<Path> memberFiles,
        Optional<Path> birthplace,
        Optional<Path> memoryEvents,
        Set<String> hiddenDevices) {
    public static final Enclosure NONE =
            new Enclosure(List.of(), Optional.empty(), Optional.empty(), Set.of());

    public Enclosure {
        memberFiles = List.copyOf(memberFiles);
        hiddenDevices = Set.copyOf(hiddenDevices);
    }
}
