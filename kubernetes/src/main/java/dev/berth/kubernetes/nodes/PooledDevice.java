package dev.berth.kubernetes.nodes;

import dev.berth.kubernetes.claims.DeviceId;

import io.fabric8.kubernetes.api.model.resource.v1.Device;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceTaint;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSliceSpec;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A device as its driver publishes it now.
 *
 * @param trouble why Berth does not give it out
 */
record PooledDevice(DeviceId id, Device source, Optional<String> trouble) {
    /** The devices of each pool's newest generation. */
    static List<PooledDevice> in(List<ResourceSlice> slices) {
        Map<List<String>, List<ResourceSliceSpec>> pools = new HashMap<>();
        for (ResourceSlice slice : slices) {
            ResourceSliceSpec spec = slice.getSpec();
            pools.computeIfAbsent(
                            List.of(spec.getDriver(), spec.getPool().getName()),
                            _ -> new ArrayList<>())
                    .add(spec);
        }
        List<PooledDevice> devices = new ArrayList<>();
        for (List<ResourceSliceSpec> pool : pools.values()) {
            long newest = pool.stream().mapToLong(PooledDevice::generation).max().orElseThrow();
            devices.addAll(
                    ofPool(pool.stream().filter(spec -> generation(spec) == newest).toList()));
        }
        return devices;
    }

    private static long generation(ResourceSliceSpec spec) {
        return Objects.requireNonNullElse(spec.getPool().getGeneration(), 0L);
    }

    private static List<PooledDevice> ofPool(List<ResourceSliceSpec> slices) {
        String driver = slices.getFirst().getDriver();
        String pool = slices.getFirst().getPool().getName();
        long promised =
                Objects.requireNonNullElse(slices.getFirst().getPool().getResourceSliceCount(), 1L);
        Optional<String> ofAll =
                slices.size() == promised
                        ? Optional.empty()
                        : Optional.of(
                                "its pool is incomplete: %s has published %d of %d ResourceSlices"
                                        .formatted(driver, slices.size(), promised));
        Map<String, PooledDevice> devices = new HashMap<>();
        for (ResourceSliceSpec slice : slices) {
            for (Device device : slice.getDevices()) {
                Optional<String> trouble =
                        devices.containsKey(device.getName())
                                ? Optional.of(driver + " lists it twice")
                                : ofAll.or(() -> troubleOf(device));
                devices.put(
                        device.getName(),
                        new PooledDevice(
                                new DeviceId(driver, pool, device.getName()), device, trouble));
            }
        }
        return List.copyOf(devices.values());
    }

    private static Optional<String> troubleOf(Device device) {
        for (DeviceTaint taint : device.getTaints()) {
            // Kubernetes has a scheduler pass over any effect that it does not know.
            if ("NoSchedule".equals(taint.getEffect()) || "NoExecute".equals(taint.getEffect())) {
                return Optional.of(
                        "it has the taint "
                                + Taints.print(
                                        taint.getKey(), taint.getValue(), taint.getEffect()));
            }
        }
        if (!device.getConsumesCounters().isEmpty()) {
            return Optional.of(
                    "it overlaps other devices (consumesCounters), and Berth does not count that");
        }
        if (Boolean.TRUE.equals(device.getAllowMultipleAllocations())) {
            return Optional.of(
                    "claims share it (allowMultipleAllocations), and Berth gives only whole"
                            + " devices");
        }
        if (!device.getBindingConditions().isEmpty()) {
            return Optional.of(
                    "it must be made ready before a pod is bound (bindingConditions), and Berth"
                            + " does not wait for that");
        }
        return Optional.empty();
    }
}
