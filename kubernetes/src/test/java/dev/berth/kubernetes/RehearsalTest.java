package dev.berth.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.kubernetes.claims.DeviceId;

import io.fabric8.kubernetes.api.model.Pod;

import org.junit.jupiter.api.Test;

class RehearsalTest {
    @Test
    void goesAllTheWayToAnAllocation() {
        assertThat(ClaimStatus.devices(Rehearsal.run(Target.serialization())))
                .extracting(DeviceId::device)
                .containsExactly("gpu-0");
    }

    @Test
    void whoWroteEachFieldIsNeitherKeptNorSentBack() {
        var json = Target.serialization();
        Pod pod =
                json.unmarshal(
                        "{\"metadata\": {\"name\": \"p\", \"newer\": 1, \"managedFields\":"
                                + " [{\"manager\": \"m\"}]}}",
                        Pod.class);
        assertThat(json.asJson(pod)).contains("newer").doesNotContain("managedFields");
    }
}
