package dev.berth.kubernetes.claims;

import dev.berth.placement.PlacementChecker;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Devices.Scope;

import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.resource.v1.AllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceAllocationConfiguration;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceAllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClassConfiguration;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceRequest;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceRequestAllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.ExactDeviceRequest;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimSpec;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes the devices that the placer chose in Kubernetes' terms. */
public final class ClaimAllocations {
    private static final PlacementChecker CHECKER =
            new PlacementChecker(CelPredicates.over(DevicePredicates.NONE));

    /** Kubernetes has no kinds: selectors alone say what serves a request. */
    private static final String KIND = "device";

    private ClaimAllocations() {}

    /** An allocation for each claim, in order. Empty if these devices do not satisfy them all. */
    public static Optional<List<AllocationResult>> of(
            List<ResourceClaim> claims,
            Map<String, DeviceClass> classes,
            String node,
            List<Offer> given) {
        Claims read;
        try {
            read = new Claims(claims, classes);
        } catch (Claims.Refused _) {
            return Optional.empty();
        }
        List<Requirement> requirements = new ArrayList<>(read.agreements());
        for (List<Claims.Option> options : read.requests()) {
            requirements.add(
                    new Requirement.Devices(
                            Scope.HOST,
                            options.stream().map(option -> option.ofKind(KIND)).toList()));
        }
        Map<Device, DeviceId> ids = new LinkedHashMap<>();
        for (Offer offer : given) {
            Device.Builder device = Device.builder(offer.id().toString(), KIND);
            offer.device().attributes().forEach(device::attribute);
            ids.put(device.build(), offer.id());
        }
        return CHECKER.assign(
                        Request.of(requirements.toArray(Requirement[]::new)),
                        List.copyOf(ids.keySet()))
                .map(
                        dealt -> {
                            List<AllocationResult> allocations = new ArrayList<>();
                            for (int claim = 0; claim < claims.size(); claim++) {
                                Map<Claims.Option, List<DeviceId>> served = new LinkedHashMap<>();
                                for (List<Claims.Option> options : read.requests()) {
                                    for (Claims.Option option : options) {
                                        List<Device> devices = dealt.get(option.selection().name());
                                        if (option.claim() == claim && devices != null) {
                                            served.put(
                                                    option,
                                                    devices.stream().map(ids::get).toList());
                                        }
                                    }
                                }
                                allocations.add(
                                        allocation(
                                                Claims.devicesOf(claims.get(claim)), served, node));
                            }
                            return allocations;
                        });
    }

    /** A claim that these devices satisfy. Empty if one has no class, or they are too many. */
    public static Optional<ResourceClaimSpec> specFor(
            List<Offer> given, Map<String, DeviceClass> classes) {
        Map<String, Long> counts = new LinkedHashMap<>();
        for (Offer offer : given) {
            // A class's configuration changes how the device is set up, so a plain class is best.
            Optional<String> name =
                    classes.entrySet().stream()
                            .filter(entry -> admits(entry.getValue(), offer.device()))
                            .min(
                                    Comparator.<Map.Entry<String, DeviceClass>, Boolean>comparing(
                                                    entry -> !configOf(entry.getValue()).isEmpty())
                                            .thenComparing(
                                                    entry ->
                                                            !entry.getKey()
                                                                    .equals(offer.id().driver()))
                                            .thenComparing(Map.Entry::getKey))
                            .map(Map.Entry::getKey);
            if (name.isEmpty() || given.size() > Claims.MAX_DEVICES) {
                return Optional.empty();
            }
            counts.merge(name.get(), 1L, Long::sum);
        }
        DeviceClaim claim = new DeviceClaim();
        counts.forEach(
                (name, count) -> {
                    ExactDeviceRequest exactly = new ExactDeviceRequest();
                    exactly.setDeviceClassName(name);
                    exactly.setAllocationMode("ExactCount");
                    exactly.setCount(count);
                    DeviceRequest request = new DeviceRequest();
                    request.setName("devices-" + claim.getRequests().size());
                    request.setExactly(exactly);
                    claim.getRequests().add(request);
                });
        return Optional.of(new ResourceClaimSpec(claim));
    }

    private static boolean admits(DeviceClass deviceClass, Device device) {
        try {
            return Claims.selectorsOf(deviceClass).stream()
                    .allMatch(text -> Selector.of(text).answer(device).matches());
        } catch (Claims.Refused _) {
            return false;
        }
    }

    private static List<DeviceClassConfiguration> configOf(DeviceClass deviceClass) {
        return deviceClass.getSpec() == null ? List.of() : deviceClass.getSpec().getConfig();
    }

    private static AllocationResult allocation(
            DeviceClaim claim, Map<Claims.Option, List<DeviceId>> served, String node) {
        DeviceAllocationResult devices = new DeviceAllocationResult();
        served.forEach(
                (option, ids) -> {
                    for (DeviceId id : ids) {
                        DeviceRequestAllocationResult result = new DeviceRequestAllocationResult();
                        result.setRequest(option.request());
                        result.setDriver(id.driver());
                        result.setPool(id.pool());
                        result.setDevice(id.device());
                        devices.getResults().add(result);
                    }
                    configOf(option.deviceClass())
                            .forEach(
                                    config ->
                                            devices.getConfig()
                                                    .add(
                                                            new DeviceAllocationConfiguration(
                                                                    config.getOpaque(),
                                                                    List.of(option.request()),
                                                                    "FromClass")));
                });
        claim.getConfig().stream()
                .filter(
                        config ->
                                config.getRequests().isEmpty()
                                        || served.keySet().stream()
                                                .anyMatch(
                                                        option ->
                                                                option.isAmong(
                                                                        config.getRequests())))
                .forEach(
                        config ->
                                devices.getConfig()
                                        .add(
                                                new DeviceAllocationConfiguration(
                                                        config.getOpaque(),
                                                        config.getRequests(),
                                                        "FromClaim")));
        AllocationResult allocation = new AllocationResult();
        allocation.setDevices(devices);
        if (!served.isEmpty()) {
            allocation.setNodeSelector(
                    new NodeSelector(
                            List.of(
                                    new NodeSelectorTerm(
                                            List.of(),
                                            List.of(
                                                    new NodeSelectorRequirement(
                                                            "metadata.name",
                                                            "In",
                                                            List.of(node)))))));
        }
        return allocation;
    }
}
