package dev.berth.agent.discovery;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Lays out sysfs, with its links, from a listing. A line is one of:
 *
 * <pre>
 * pci DOMAIN:BUS/BRIDGE/.../FUNCTION VENDOR:DEVICE NUMA-NODE
 * class CLASS/NAME FUNCTION FILE=TEXT...
 * files FOLDER FILE=TEXT...
 * kfd FOLDER PROPERTY=NUMBER...
 * </pre>
 */
record SysfsListing(Path root, FakeMachine machine) {
    void lay(String name) throws IOException {
        for (String line : Files.readAllLines(Path.of("src/test/resources/sysfs", name))) {
            if (!line.startsWith("#")) {
                add(line);
            }
        }
    }

    void add(String line) throws IOException {
        List<String> words = List.of(line.split(" ", -1));
        String subject = words.get(1);
        List<String> rest = words.subList(2, words.size());
        switch (words.getFirst()) {
            case "pci" -> function(subject, rest.get(0), rest.get(1));
            case "class" -> {
                link(
                        "sys/class/" + subject + "/device",
                        "sys/bus/pci/devices/0000:" + rest.getFirst());
                write("/sys/class/" + subject, rest.subList(1, rest.size()));
            }
            case "files" -> write(subject, rest);
            case "kfd" ->
                    machine.write(
                            "/sys/class/kfd/kfd/topology/nodes/" + subject + "/properties",
                            String.join("\n", rest).replace('=', ' '));
            default -> throw new IllegalArgumentException(line);
        }
    }

    private void function(String path, String id, String node) throws IOException {
        List<String> steps = List.of(path.split("/", -1));
        String folder = "sys/devices/pci" + steps.getFirst();
        for (String step : steps.subList(1, steps.size())) {
            folder = String.join("/0000:", folder, step);
            link("sys/bus/pci/devices/0000:" + step, folder);
        }
        write(
                folder,
                List.of(
                        "vendor=0x" + id.substring(0, 4),
                        "device=0x" + id.substring(5),
                        "numa_node=" + node,
                        "local_cpulist=" + (node.equals("0") ? "0-1,4-5" : "2-3,6-7")));
    }

    private void link(String from, String to) throws IOException {
        Path link = root.resolve(from);
        Files.createDirectories(root.resolve(to));
        Files.createDirectories(link.getParent());
        if (!Files.isSymbolicLink(link)) {
            Files.createSymbolicLink(link, root.resolve(to));
        }
    }

    private void write(String folder, List<String> files) {
        for (String file : files) {
            String[] parts = file.split("=", 2);
            machine.write(folder + "/" + parts[0], parts[1].replace('_', ' '));
        }
    }
}
