package dev.berth.agent.discovery;

import dev.berth.placement.hardware.Device;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the character devices through which a device is used. */
public final class DeviceNodes {
    private static final Pattern SLICE =
            Pattern.compile(".*" + Card.SLICE + "(\\d+)(?:\\.(\\d+))?");
    private static final String NVIDIA = "/dev/nvidia";
    private static final int TYPE_BITS = 0xf000;
    private static final int CHARACTER_DEVICE = 0x2000;

    /** A character device's numbers. */
    public record Node(int major, int minor) {}

    private final SystemFiles files;

    public DeviceNodes(Path root) {
        files = new SystemFiles(root);
    }

    /** Those that exist. A MIG slice needs its card's, which it shares with the other slices. */
    public Set<Node> of(Device device) {
        List<String> paths = new ArrayList<>();
        if (!device.file().isEmpty()) {
            paths.add(device.file());
        }
        Matcher slice = SLICE.matcher(device.name());
        if (slice.matches() && device.file().startsWith(NVIDIA)) {
            String instance =
                    "gpu" + device.file().substring(NVIDIA.length()) + "/gi" + slice.group(1);
            Set<String> capabilities =
                    Set.of(
                            instance + "/access",
                            instance
                                    + "/ci"
                                    + Objects.requireNonNullElse(slice.group(2), "0")
                                    + "/access");
            for (String line : files.lines("/proc/driver/nvidia-caps/mig-minors")) {
                int gap = line.indexOf(' ');
                if (gap > 0 && capabilities.contains(line.substring(0, gap))) {
                    paths.add("/dev/nvidia-caps/nvidia-cap" + line.substring(gap + 1).strip());
                }
            }
        }
        if (device.isNic()) {
            PciAddress.parse(device.pciAddress())
                    .ifPresent(
                            address -> {
                                for (String kind :
                                        List.of("/infiniband_verbs", "/infiniband_mad")) {
                                    files.children(address.folder() + kind)
                                            .forEach(name -> paths.add("/dev/infiniband/" + name));
                                }
                            });
        }
        return paths.stream().flatMap(path -> node(path).stream()).collect(Collectors.toSet());
    }

    private Optional<Node> node(String path) {
        try {
            Map<String, Object> status =
                    Files.readAttributes(Path.of(files.root().toString(), path), "unix:mode,rdev");
            if (status.get("mode") instanceof Integer mode
                    && (mode & TYPE_BITS) == CHARACTER_DEVICE
                    && status.get("rdev") instanceof Long number) {
                // The minor's upper twelve bits lie above the major.
                return Optional.of(
                        new Node(
                                (int) (number >> 8 & 0xfff),
                                (int) ((number & 0xff) | (number >> 12 & 0xfff00))));
            }
        } catch (IOException _) {
            // What is not there cannot be opened either.
        }
        return Optional.empty();
    }
}
