package dev.berth.formats.fabric;

import dev.berth.formats.text.Spelling;
import dev.berth.placement.hardware.Device;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A sort of thing that fablib can add to a node.
 *
 * @param type fablib's name for it; empty if that is not known
 */
public record Component(String kind, String model, String type, long memoryMib) {
    /** A virtual function of the host's shared card. Its model must not match a SmartNIC's. */
    static final Component SHARED_NIC =
            new Component(Device.NIC, "Basic shared NIC", "NIC_Basic", 0);

    private static final long GIB = 1024;

    /** By the letters and digits of each name that FABRIC's files have for it. */
    private static final Map<String, Component> KNOWN = new HashMap<>();

    static {
        known(SHARED_NIC, "nic_basic");
        known(
                new Component(Device.GPU, "Quadro RTX 6000", "GPU_RTX6000", 24 * GIB),
                "rtx6000",
                "Quadro RTX 6000/8000");
        known(new Component(Device.GPU, "Tesla T4", "GPU_TeslaT4", 16 * GIB));
        known(new Component(Device.GPU, "A30", "GPU_A30", 24 * GIB), "A30 PCIe");
        known(new Component(Device.GPU, "A40", "GPU_A40", 48 * GIB));
        for (String model :
                List.of(
                        "ConnectX-5",
                        "ConnectX-6",
                        "ConnectX-7-100",
                        "ConnectX-7-400",
                        "BlueField-2-ConnectX-6")) {
            known(new Component(Device.NIC, model, "NIC_" + model.replace('-', '_'), 0));
        }
        known(new Component("nvme", "P4510", "NVME_P4510", 0), "nvme");
        known(new Component("fpga", "Xilinx U280", "FPGA_Xilinx_U280", 0), "fpga_u280");
        known(new Component("fpga", "Xilinx SN1022", "FPGA_Xilinx_SN1022", 0), "fpga_sn1022");
    }

    private static void known(Component component, String... otherNames) {
        Stream.concat(Stream.of(component.model, component.type), Stream.of(otherNames))
                .forEach(name -> KNOWN.put(letters(name), component));
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }

    /** The component that a model file or an inventory gives this kind and model. */
    static Component of(String kind, String model) {
        Component known = KNOWN.get(letters(model));
        return known != null && known.kind.equals(kind) ? known : new Component(kind, model, "", 0);
    }

    /** The component that list_hosts counts under this name, if its kind can be told. */
    static Optional<Component> counted(String resource) {
        Component known = KNOWN.get(letters(resource));
        if (known != null) {
            return Optional.of(known);
        }
        if (resource.matches("(nic|fpga|gpu|nvme)_.+")) {
            int end = resource.indexOf('_');
            return Optional.of(of(resource.substring(0, end), resource.substring(end + 1)));
        }
        // GPUs go by their bare models.
        return resource.matches("(rtx|tesla_|gh|[abhl])\\d{1,4}[a-z]?")
                ? Optional.of(of(Device.GPU, resource.toUpperCase(Locale.ROOT)))
                : Optional.empty();
    }

    /**
     * One of fablib's names as a request has it, such as {@code gpu:A30}. The type leaves out the
     * maker's words, so that it matches any description of the card.
     */
    public static String requested(String fablibName) {
        List<String> names =
                KNOWN.values().stream().map(Component::type).distinct().sorted().toList();
        String name = Spelling.oneOf(fablibName.strip().replace('-', '_'), names, "component");
        return Objects.requireNonNull(KNOWN.get(letters(name))).kind
                + ":"
                + name.replaceFirst("^[A-Z]+_(Tesla|Xilinx_)?", "").replace('_', '-');
    }
}
