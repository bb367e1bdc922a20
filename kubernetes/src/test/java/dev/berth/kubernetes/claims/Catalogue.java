package dev.berth.kubernetes.claims;

import dev.berth.placement.hardware.Device;

import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

import java.util.Map;

/** Devices as their drivers publish them, and classes for them. */
final class Catalogue {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    static final Map<String, DeviceClass> CLASSES =
            Map.of(
                    "gpu",
                            deviceClass(
                                    "gpu",
                                    "device.driver == \"gpu.nvidia.com\" &&"
                                        + " device.attributes[\"gpu.nvidia.com\"].type == \"gpu\"",
                                    ""),
                    "a-shared-gpu",
                            deviceClass(
                                    "a-shared-gpu",
                                    "device.driver == \"gpu.nvidia.com\"",
                                    "{opaque: {driver: gpu.nvidia.com, parameters: {sharing:"
                                            + " TimeSlicing}}}"),
                    "mig",
                            deviceClass(
                                    "mig",
                                    "device.driver == \"gpu.nvidia.com\" &&"
                                        + " device.attributes[\"gpu.nvidia.com\"].type == \"mig\"",
                                    ""),
                    "nic", deviceClass("nic", "device.driver == \"dra.net\"", ""),
                    "fpga", deviceClass("fpga", "device.driver == \"fpga.example.com\"", ""),
                    "wide",
                            deviceClass(
                                    "wide",
                                    "device.driver != \"fpga.example.com\"",
                                    "{opaque: {driver: any, parameters: {}}}"));

    private Catalogue() {}

    static Device device(String driver, String yaml) {
        return Devices.read(
                driver,
                YAML.unmarshal(yaml, io.fabric8.kubernetes.api.model.resource.v1.Device.class));
    }

    static Device gpu(String host, int index, String root, String memory) {
        return device(
                "gpu.nvidia.com",
                """
                name: gpu-%d
                attributes:
                  type: {string: gpu}
                  uuid: {string: GPU-%s-%d}
                  productName: {string: NVIDIA H100 80GB HBM3}
                  architecture: {string: Hopper}
                  cudaComputeCapability: {version: 9.0.0}
                  cudaDriverVersion: {version: 12.8.0}
                  resource.kubernetes.io/pciBusID: {string: '0000:1B:0%d.0'}
                  resource.kubernetes.io/pcieRoot: {string: '%s'}
                capacity: {memory: {value: %s}}
                """
                        .formatted(index, host, index, index, root, memory));
    }

    static Device slice(String host, int index, int parent) {
        return device(
                "gpu.nvidia.com",
                """
                name: mig-%d
                attributes:
                  type: {string: mig}
                  uuid: {string: MIG-%s-%d}
                  parentUUID: {string: GPU-%s-cut-%d}
                  profile: {string: 1g.10gb}
                  productName: {string: NVIDIA H100 80GB HBM3}
                capacity: {memory: {value: 9984Mi}, multiprocessors: {value: '16'}}
                """
                        .formatted(index, host, index, host, parent));
    }

    static Device nic(String host, int index, String root) {
        return device(
                "dra.net",
                """
                name: nic-%d
                attributes:
                  dra.net/mac: {string: '%s:%d'}
                  dra.net/rdma: {bool: true}
                  dra.net/mtu: {int: 9000}
                  dra.net/pciDevice: {string: 'MT2910 Family [ConnectX-7]'}
                  resource.kubernetes.io/pcieRoot: {string: '%s'}
                """
                        .formatted(index, host, index, root));
    }

    static ResourceClaim claim(String name, String devices) {
        return YAML.unmarshal(
                "apiVersion: resource.k8s.io/v1\nkind: ResourceClaim\nmetadata: {name: %s}\nspec: {devices: {%s}}"
                        .formatted(name, devices),
                ResourceClaim.class);
    }

    private static DeviceClass deviceClass(String name, String selector, String config) {
        return YAML.unmarshal(
                "apiVersion: resource.k8s.io/v1\nkind: DeviceClass\nmetadata: {name: %s}\nspec: {selectors: [{cel: {expression: '%s'}}], config: [%s]}"
                        .formatted(name, selector, config),
                DeviceClass.class);
    }
}
