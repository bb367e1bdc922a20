package dev.berth.kubernetes.claims;

import dev.berth.formats.condor.CardAds;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

import io.fabric8.kubernetes.api.model.resource.v1.DeviceAttribute;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads the devices of ResourceSlices. */
public final class Devices {
    /** The key of the standard attribute that names a device's PCIe root complex. */
    public static final String PCIE_ROOT = "resource.kubernetes.io/pcieRoot";

    private static final Set<String> NIC_WORDS =
            Set.of("nic", "net", "network", "dranet", "rdma", "sriov", "sriovnetwork");

    private final String driver;

    /** The attributes, by their names without a domain. */
    private final Map<String, DeviceAttribute> byName = new HashMap<>();

    private Devices(String driver) {
        this.driver = driver;
    }

    /** Keeps every attribute and capacity, so that selectors can be run on the result alone. */
    public static Device read(
            String driver, io.fabric8.kubernetes.api.model.resource.v1.Device published) {
        Devices reader = new Devices(driver);
        Map<String, Attribute> kept = new HashMap<>();
        kept.put(Published.DRIVER, new Attribute.Text(driver));
        if (Boolean.TRUE.equals(published.getAllowMultipleAllocations())) {
            kept.put(Published.SHAREABLE, new Attribute.Truth(true));
        }
        new TreeMap<>(published.getAttributes())
                .forEach(
                        (name, value) -> {
                            kept.put(
                                    Published.attributeKey(Published.qualified(driver, name)),
                                    Published.encode(value));
                            reader.byName.putIfAbsent(name.substring(name.indexOf('/') + 1), value);
                        });
        Map<String, Amount> capacities = new HashMap<>();
        published
                .getCapacity()
                .forEach(
                        (name, capacity) ->
                                Amount.parse(String.valueOf(capacity.getValue()))
                                        .ifPresent(
                                                amount ->
                                                        capacities.put(
                                                                Published.qualified(driver, name),
                                                                amount)));
        capacities.forEach(
                (name, amount) ->
                        kept.put(
                                Published.capacityKey(name),
                                new Attribute.Text(amount.value().toPlainString())));

        Device.Builder device = reader.describe(published.getName());
        Amount memory =
                capacities.getOrDefault(
                        driver + "/memory", capacities.get(driver + "/addressableMemory"));
        if (memory != null) {
            device.memoryMib(
                    Math.clamp(
                            (long) (memory.value().doubleValue() / (1 << 20)),
                            0,
                            Hardware.MAX_MIB));
        }
        kept.forEach(device::attribute);
        return device.build();
    }

    private Device.Builder describe(String name) {
        String kind = kind();
        Device.Builder device =
                Device.builder(name, kind)
                        .model(text("productName", "model", "pciDevice"))
                        .uuid(text("uuid"))
                        .pciAddress(
                                text("pciBusID", "pcieBusID", "pciAddress", "pciAddr")
                                        .toLowerCase(Locale.ROOT));
        if (kind.equals(Device.GPU)) {
            // None of these is a whole card for a container, so --gpus=1 must not get one.
            switch (text("type")) {
                case "mig" ->
                        device.model("MIG " + text("profile"))
                                .type(text("profile"))
                                .onlyByType(true);
                case "vfio" -> device.model("").type("vfio").onlyByType(true);
                case "amdgpu-partition" ->
                        device.model("partition " + text("partitionProfile"))
                                .type(text("partitionProfile"))
                                .onlyByType(true);
                default -> {}
            }
        }
        version("cudaComputeCapability")
                .ifPresent(
                        version ->
                                device.attribute(
                                        Device.CAPABILITY,
                                        new Attribute.Decimal(
                                                Double.parseDouble(
                                                        version.major() + "." + version.minor()))));
        version("cudaDriverVersion")
                .ifPresent(
                        version ->
                                CardAds.cudaVersion(
                                                (int) Math.min(version.major(), 999),
                                                (int) Math.min(version.minor(), 99))
                                        .forEach(device::attribute));
        return device;
    }

    /**
     * Drivers are named for what they drive: gpu.nvidia.com, compute-domain.nvidia.com, dra.net.
     */
    private String kind() {
        String first =
                driver.toLowerCase(Locale.ROOT).replaceFirst("^dra\\.", "dra-").split("\\.", 2)[0];
        List<String> words = List.of(first.split("-", -1));
        if (text("type").equals("imex-channel")) {
            // Early versions of NVIDIA's driver publish these beside the GPUs.
            return "compute-domain";
        }
        if (words.contains(Device.GPU)) {
            return Device.GPU;
        }
        return words.stream().anyMatch(NIC_WORDS::contains) ? Device.NIC : first;
    }

    /** The first of these attributes that is a string; or nothing. */
    private String text(String... names) {
        return Stream.of(names)
                .map(byName::get)
                .filter(Objects::nonNull)
                .map(DeviceAttribute::getString)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
    }

    private Optional<Version> version(String name) {
        return Optional.ofNullable(byName.get(name))
                .map(DeviceAttribute::getVersion)
                .flatMap(Version::parse);
    }
}
