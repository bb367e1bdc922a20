package dev.berth.kubernetes.claims;

import io.fabric8.kubernetes.api.model.resource.v1.DeviceRequestAllocationResult;

/** A device as Kubernetes names it. */
public record DeviceId(String driver, String pool, String device) {
    public static DeviceId of(DeviceRequestAllocationResult result) {
        return new DeviceId(result.getDriver(), result.getPool(), result.getDevice());
    }
}
