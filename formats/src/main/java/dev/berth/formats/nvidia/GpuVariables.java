package dev.berth.formats.nvidia;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The variables that steer a task to its GPUs. */
public final class GpuVariables {
    private static final Pattern AMD =
            Pattern.compile("(?i)(?<![a-z0-9])(?:amd|radeon|instinct|mi\\d{2,3}[ax]?)(?![a-z0-9])");

    /**
     * @param number the one that its maker's runtime knows it by; a slice has its card's
     */
    private record Gpu(Device device, boolean amd, int number) {}

    private GpuVariables() {}

    /** With no GPU among the devices the lists are empty, which hides every card. */
    public static Map<String, String> of(Hardware hardware, List<String> devices) {
        return of(hardware, devices, Set.of());
    }

    /**
     * For a task that cannot open the {@code hidden} devices, which the runtimes then do not count.
     */
    public static Map<String, String> of(
            Hardware hardware, List<String> devices, Set<String> hidden) {
        List<Gpu> all = without(numbered(hardware), hidden);
        List<Gpu> given = among(all, devices);
        List<Gpu> nvidia = given.stream().filter(gpu -> !gpu.amd).toList();
        List<Gpu> amd = given.stream().filter(Gpu::amd).toList();
        // A slice has no number of its own, and slices change the numbers of whole cards too.
        boolean byUuid =
                all.stream().anyMatch(gpu -> gpu.device.uuid().startsWith("MIG-"))
                        && nvidia.stream().noneMatch(gpu -> gpu.device.uuid().isEmpty());
        Map<String, String> variables = new LinkedHashMap<>();
        // CUDA's own default puts the fastest card first, which would renumber a mixed host.
        variables.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        variables.put("CUDA_VISIBLE_DEVICES", byUuid ? uuids(nvidia) : numbers(nvidia));
        if (all.stream().anyMatch(Gpu::amd)) {
            variables.put("ROCR_VISIBLE_DEVICES", numbers(amd));
            // HIP chooses among what that leaves, by its own variable or else by CUDA's.
            String left =
                    IntStream.range(0, amd.size())
                            .mapToObj(String::valueOf)
                            .collect(Collectors.joining(","));
            variables.put("HIP_VISIBLE_DEVICES", left);
            if (all.stream().allMatch(Gpu::amd)) {
                variables.put("CUDA_VISIBLE_DEVICES", left);
            }
        }
        variables.put("BERTH_GPU_UUIDS", uuids(given));
        variables.put("BERTH_DEVICES", String.join(",", devices));
        return variables;
    }

    /** The runtimes' numbers for the GPUs among the devices, such as "2,3". */
    public static String numbers(Hardware hardware, List<String> devices) {
        return numbers(among(numbered(hardware), devices));
    }

    /**
     * Renumbers the rest. A slice shares its card's number, and a lost card may repeat another's.
     */
    private static List<Gpu> without(List<Gpu> all, Set<String> hidden) {
        List<Gpu> gone = new ArrayList<>(all);
        for (Gpu gpu : all) {
            if (!hidden.contains(gpu.device.name())) {
                gone.removeIf(other -> other.amd == gpu.amd && other.number == gpu.number);
            }
        }
        return all.stream()
                .map(
                        gpu ->
                                new Gpu(
                                        gpu.device,
                                        gpu.amd,
                                        gpu.number
                                                - (int)
                                                        gone.stream()
                                                                .filter(
                                                                        other ->
                                                                                other.amd == gpu.amd
                                                                                        && other.number
                                                                                                < gpu.number)
                                                                .mapToInt(Gpu::number)
                                                                .distinct()
                                                                .count()))
                .toList();
    }

    private static String numbers(List<Gpu> gpus) {
        return gpus.stream()
                .map(gpu -> String.valueOf(gpu.number))
                .collect(Collectors.joining(","));
    }

    private static String uuids(List<Gpu> gpus) {
        return gpus.stream()
                .map(gpu -> gpu.device.uuid())
                .filter(uuid -> !uuid.isEmpty())
                .collect(Collectors.joining(","));
    }

    private static List<Gpu> among(List<Gpu> gpus, List<String> names) {
        return gpus.stream()
                .filter(gpu -> names.contains(gpu.device.name()))
                .sorted(Comparator.comparingInt(Gpu::number))
                .toList();
    }

    /** Only a host that was described without numbers has each maker's GPUs numbered in order. */
    private static List<Gpu> numbered(Hardware hardware) {
        List<Gpu> gpus = new ArrayList<>();
        int amdCount = 0;
        int otherCount = 0;
        for (Device device : hardware.devices()) {
            if (device.isGpu()) {
                boolean amd = AMD.matcher(device.label()).find();
                int position = amd ? amdCount++ : otherCount++;
                gpus.add(new Gpu(device, amd, device.index().orElse(position)));
            }
        }
        return gpus;
    }
}
