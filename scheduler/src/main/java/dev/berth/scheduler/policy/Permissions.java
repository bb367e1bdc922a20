package dev.berth.scheduler.policy;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;

import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * FABRIC's words for what a restricted project may do. A component's may be followed by {@code
 * _MODEL}. Case does not matter.
 */
public final class Permissions {
    public static final String MULTISITE = "Slice.Multisite";
    public static final String LIFETIME = "Slice.NoLimitLifetime";
    public static final String SIZE = "VM.NoLimit";
    public static final List<String> COMPONENTS =
            List.of(
                    "Component.GPU",
                    "Component.SmartNIC",
                    "Component.FPGA",
                    "Component.NVME",
                    "Component.Storage");

    private static final Duration PLAIN_LIFETIME = Duration.ofDays(14);
    private static final int PLAIN_CPUS = 2;
    private static final long PLAIN_MIB = 10 * 1024;

    private Permissions() {}

    public static boolean isKnown(String permission) {
        return Stream.of(MULTISITE, LIFETIME, SIZE).anyMatch(permission::equalsIgnoreCase)
                || COMPONENTS.stream()
                        .anyMatch(
                                component ->
                                        permission.equalsIgnoreCase(component)
                                                || !model(permission, component).isEmpty());
    }

    private static String model(String permission, String component) {
        return permission.regionMatches(true, 0, component + "_", 0, component.length() + 1)
                ? permission.substring(component.length() + 1)
                : "";
    }

    public static boolean grants(Project project, String permission) {
        return !project.restricted()
                || project.permissions().stream().anyMatch(permission::equalsIgnoreCase);
    }

    /** The permission that the project would need to book the device, in words. */
    public static Optional<String> missing(Project project, Device device) {
        // A virtual function of a host's shared card is no SmartNIC.
        String kind =
                !device.isNic()
                        ? device.kind()
                        : device.matchesType("basic") || device.matchesType("shared")
                                ? ""
                                : "SmartNIC";
        return COMPONENTS.stream()
                .filter(
                        component ->
                                component.equalsIgnoreCase("Component." + kind)
                                        && !grants(project, component))
                .filter(
                        component ->
                                project.permissions().stream()
                                        .map(granted -> model(granted, component))
                                        .noneMatch(
                                                model ->
                                                        !model.isEmpty()
                                                                && device.matchesType(model)))
                .findFirst()
                .map(
                        component ->
                                device.model().isEmpty()
                                        ? component
                                        : component
                                                + " (or "
                                                + component
                                                + "_"
                                                + device.model().replaceAll("[^A-Za-z0-9]+", "_")
                                                + ")");
    }

    /** All that the project would need to hold these parts for so long. No length is for ever. */
    public static Set<String> missing(
            Project project, ClusterView view, List<Placement> parts, Optional<Duration> length) {
        Set<String> missing = new LinkedHashSet<>();
        Set<String> sites = new HashSet<>();
        for (Placement placement : parts) {
            for (HostPlacement part : placement.hosts()) {
                Host host = view.host(part.host()).host();
                sites.add(host.site());
                part.resources()
                        .deviceNames()
                        .forEach(
                                name ->
                                        host.hardware()
                                                .device(name)
                                                .flatMap(device -> missing(project, device))
                                                .ifPresent(missing::add));
                if (isLarge(host, part) && !grants(project, SIZE)) {
                    missing.add(
                            SIZE
                                    + " (for more than 2 cores, 10G of memory or 10G of disk on a"
                                    + " host)");
                }
            }
        }
        if (sites.size() > 1 && !grants(project, MULTISITE)) {
            missing.add(MULTISITE + " (for more than one site)");
        }
        if (length.filter(given -> given.compareTo(PLAIN_LIFETIME) <= 0).isEmpty()
                && !grants(project, LIFETIME)) {
            missing.add(LIFETIME + " (for more than two weeks, or no --time)");
        }
        return missing;
    }

    /** FABRIC's cores are threads. Those that only come with the rest of a core do not count. */
    private static boolean isLarge(Host host, HostPlacement part) {
        Resources held = part.resources();
        long cores =
                host.hardware().cores().stream()
                        .filter(core -> held.cpus().intersects(core.cpus()))
                        .count();
        return Math.max(cores, part.tasks().stream().mapToInt(task -> task.cpus().size()).sum())
                        > PLAIN_CPUS
                || held.memoryMib() > PLAIN_MIB
                || held.diskMib() > PLAIN_MIB;
    }
}
