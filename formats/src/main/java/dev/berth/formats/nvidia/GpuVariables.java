package dev.berth.formats.nvidia;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The variables that steer a task to its GPUs. */
public final class GpuVariables {
    private GpuVariables() {}

    /** With no GPU among the devices the lists are empty, which hides every card from CUDA. */
    public static Map<String, String> of(Hardware hardware, List<String> devices) {
        SortedMap<Integer, Device> gpus = numbered(hardware, devices);
        Map<String, String> variables = new LinkedHashMap<>();
        // CUDA's own default puts the fastest card first, which would renumber a mixed host.
        variables.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        variables.put("CUDA_VISIBLE_DEVICES", numbers(hardware, devices));
        variables.put(
                "BERTH_GPU_UUIDS",
                gpus.values().stream()
                        .map(Device::uuid)
                        .filter(uuid -> !uuid.isEmpty())
                        .collect(Collectors.joining(",")));
        variables.put("BERTH_DEVICES", String.join(",", devices));
        return variables;
    }

    /** CUDA's numbers for the GPUs among the devices, such as "2,3". */
    public static String numbers(Hardware hardware, List<String> devices) {
        return numbered(hardware, devices).keySet().stream()
                .map(String::valueOf)
                .collect(Collectors.joining(","));
    }

    /** Only a host that was described without numbers has its GPUs numbered in order. */
    private static SortedMap<Integer, Device> numbered(Hardware hardware, List<String> names) {
        SortedMap<Integer, Device> gpus = new TreeMap<>();
        int position = 0;
        for (Device device : hardware.devices()) {
            if (device.kind().equals(Device.GPU)) {
                if (names.contains(device.name())) {
                    gpus.put(device.index().orElse(position), device);
                }
                position++;
            }
        }
        return gpus;
    }
}
