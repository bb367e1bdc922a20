package dev.berth.kubernetes;

import dev.berth.kubernetes.claims.DeviceId;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimConsumerReference;

import java.util.List;

/** What a claim's status says of who has what. */
final class ClaimStatus {
    private ClaimStatus() {}

    static boolean isAllocated(ResourceClaim claim) {
        return claim.getStatus() != null && claim.getStatus().getAllocation() != null;
    }

    /** Those that it keeps from other claims, which access for monitoring does not. */
    static List<DeviceId> devices(ResourceClaim claim) {
        return !isAllocated(claim) || claim.getStatus().getAllocation().getDevices() == null
                ? List.of()
                : claim.getStatus().getAllocation().getDevices().getResults().stream()
                        .filter(result -> !Boolean.TRUE.equals(result.getAdminAccess()))
                        .map(DeviceId::of)
                        .toList();
    }

    /** The uids of the pods that it is reserved for. */
    static List<String> consumers(ResourceClaim claim) {
        return claim.getStatus() == null
                ? List.of()
                : claim.getStatus().getReservedFor().stream()
                        .map(ResourceClaimConsumerReference::getUid)
                        .toList();
    }

    /** Whether its devices were chosen for this pod, and any other pod only shares them. */
    static boolean isAllocatedFor(ResourceClaim claim, Pod pod) {
        return consumers(claim).indexOf(Pods.uid(pod)) == 0;
    }
}
