package dev.berth.kubernetes.claims;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.hardware.Device;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** GPU stands for device.attributes["gpu.nvidia.com"], and MEMORY for the card's capacity. */
class SelectorTest {
    private static final Device CARD = Catalogue.gpu("a", 0, "pci0000:00", "80Gi");

    private static Selector selector(String text) {
        return Selector.of(
                text.replace("GPU.", "device.attributes[\"gpu.nvidia.com\"].")
                        .replace("MEMORY", "device.capacity[\"gpu.nvidia.com\"].memory"));
    }

    private static String outcome(String text, Device device) {
        Selector.Answer answer = selector(text).answer(device);
        return answer.fault().orElse(String.valueOf(answer.matches()));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            quoteCharacter = '`',
            textBlock =
                    """
                    device.driver == "gpu.nvidia.com" → true
                    device.allowMultipleAllocations → false
                    GPU.architecture == "Ampere" → false
                    GPU.architecture in ["Ampere", "Hopper"] → true
                    GPU.uuid == "GPU-a-0" → true
                    device.attributes["gpu.nvidia.com"]["uu" + "id"] == "GPU-a-0" → true
                    device.attributes["gpu.nvidia.com"].exists(name, name.endsWith("id")) → true
                    device.attributes["resource.kubernetes.io"].pcieRoot == "pci0000:00" → true
                    GPU.productName.lowerAscii().matches("h100") → true
                    GPU.productName.split(" ")[1] == "H100" → true
                    cel.bind(gpu, device.attributes["gpu.nvidia.com"], gpu.type == "gpu") → true
                    has(GPU.profile) → false
                    GPU.?profile.orValue("whole") == "whole" → true
                    GPU.profile == "1g.10gb" → it has no 'profile'; test for that with has()
                    GPU.profile == "1g.10gb" || GPU.type == "gpu" → true
                    has(device.attributes["other.com"].speed) → false
                    "speed" in device.capacity["other.com"] → false
                    "other.com" in device.attributes → false
                    device.attributes["other.com"].speed > 1 → it has no 'speed'; test for that with has()
                    MEMORY.compareTo(quantity("80Gi")) == 0 → true
                    MEMORY == quantity("81920Mi") → true
                    MEMORY.isGreaterThan(quantity("80G")) → true
                    MEMORY.sub(quantity("40Gi")).add(1).isLessThan(quantity("41Gi")) → true
                    MEMORY.asInteger() == 85899345920 && MEMORY.sign() == 1 → true
                    quantity("500m").isInteger() → false
                    quantity("1e3").asApproximateFloat() == 1000.0 && quantity("1k") == quantity("1E3") → true
                    quantity("1E") == quantity("1000P") && quantity(".5") == quantity("500m") → true
                    isQuantity("80GB") → false
                    MEMORY.isLessThan(quantity("80GB")) → '80GB' is not a quantity
                    GPU.cudaComputeCapability.isGreaterThan(semver("8.6.0")) → true
                    GPU.cudaComputeCapability == semver("9.0.0+build") → true
                    GPU.cudaComputeCapability == "9.0.0" → false
                    GPU.cudaDriverVersion.major() == 12 && GPU.cudaDriverVersion.minor() == 8 → true
                    semver("1.0.0-rc.9").isLessThan(semver("1.0.0-rc.10")) → true
                    semver("1.0.0-rc.1").compareTo(semver("1.0.0")) == -1 → true
                    semver("v1.02", true) == semver("1.2.0") → true
                    isSemver("9.0") → false
                    GPU.productName.find("[0-9]+") == "100" → true
                    GPU.productName.findAll("[0-9]+") == ["100", "80", "3"] → true
                    sets.contains(["a", "b"], ["a"]) && [2, 1].sort() == [1, 2] → true
                    GPU.type → it gives neither true nor false
                    url("a") == 1 → undeclared reference to 'url'
                    """)
    void evaluatesAsKubernetesDoes(String text, String expected) {
        assertThat(outcome(text, CARD)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            quoteCharacter = '`',
            textBlock =
                    """
                    GPU.architecture == "Hopper" && MEMORY.isGreaterThan(quantity("1")) → false
                    cel.bind(gpu, device.attributes["gpu.nvidia.com"], gpu.type == "gpu") → false
                    GPU.parentUUID == "a" → true
                    "mac" in device.attributes["dra.net"] → true
                    size(device.attributes["dra.net"]) > 3 → true
                    """)
    void knowsWhenLikeHostsMustBeToldApart(String text, boolean expected) {
        assertThat(selector(text).readsIdentity()).isEqualTo(expected);
    }

    @Test
    void stopsWhatCostsTooMuch() {
        String loops = "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(7) + "true" + ")".repeat(7);
        String doubling =
                "cel.bind(s, \"0123456789\", "
                        + "cel.bind(s, s + s + s + s, ".repeat(8)
                        + "s != \"\""
                        + ")".repeat(9);
        assertThat(outcome(loops + " || true", CARD)).isEqualTo("it costs too much to evaluate");
        assertThat(outcome(doubling, CARD)).isEqualTo("it costs too much to evaluate");
    }

    @Test
    void keepsTypesApart() {
        Device odd =
                Catalogue.device(
                        "gpu.nvidia.com",
                        "name: odd\n"
                                + "attributes: {label: {string: 'semver:1.0.0'}, lanes: {ints: [1,"
                                + " 2]}}");
        assertThat(outcome("GPU.label == \"semver:1.0.0\"", odd)).isEqualTo("true");
        assertThat(outcome("GPU.lanes == [1, 2]", odd))
                .isEqualTo("Berth does not read attributes that are lists");
    }
}
