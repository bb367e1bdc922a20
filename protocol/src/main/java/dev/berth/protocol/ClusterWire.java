package dev.berth.protocol;

import static dev.berth.protocol.Wire.map;
import static dev.berth.protocol.Wire.optional;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.NetworkSwitch;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.PlacementPolicy;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Hardware;
import dev.berth.protocol.wire.ClusterMessage;
import dev.berth.protocol.wire.DefaultsMessage;
import dev.berth.protocol.wire.NetworkSwitchMessage;
import dev.berth.protocol.wire.PartitionMessage;
import dev.berth.protocol.wire.PlacementPolicyCode;
import dev.berth.protocol.wire.SettingsMessage;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;

/** Maps a cluster. Hosts that are alike share their hardware, on the wire and once decoded. */
public final class ClusterWire {
    private static final EnumWire<PlacementPolicy, PlacementPolicyCode> POLICY =
            new EnumWire<>(PlacementPolicy.class, PlacementPolicyCode.class);

    private ClusterWire() {}

    public static ClusterMessage encode(Cluster cluster) {
        HostWire.SharedHardware shared = new HostWire.SharedHardware();
        return ClusterMessage.newBuilder()
                .addAllHosts(map(cluster.hosts(), shared::add))
                .addAllSharedHardware(shared.messages())
                .addAllPartitions(map(cluster.partitions(), ClusterWire::encode))
                .addAllSwitches(map(cluster.switches(), ClusterWire::encode))
                .setSettings(encode(cluster.settings()))
                .build();
    }

    public static Cluster decode(ClusterMessage message) {
        List<Hardware> shared = map(message.getSharedHardwareList(), HardwareWire::decode);
        return new Cluster(
                map(message.getHostsList(), host -> HostWire.decode(host, shared)),
                map(message.getPartitionsList(), ClusterWire::decode),
                map(message.getSwitchesList(), ClusterWire::decode),
                decode(message.getSettings()));
    }

    public static PartitionMessage encode(Partition partition) {
        PartitionMessage.Builder message =
                PartitionMessage.newBuilder()
                        .setName(partition.name())
                        .addAllHosts(partition.hosts())
                        .setIsDefault(partition.isDefault())
                        .setDefaults(encode(partition.defaults()))
                        .setMinHosts(partition.limits().minHosts())
                        .setMaxHosts(partition.limits().maxHosts())
                        .setMaxMemoryMib(partition.limits().maxMemoryMib())
                        .setClosed(partition.limits().closed());
        partition.defaultTime().map(Duration::toMillis).ifPresent(message::setDefaultTimeMillis);
        partition.maxTime().map(Duration::toMillis).ifPresent(message::setMaxTimeMillis);
        return message.build();
    }

    public static Partition decode(PartitionMessage message) {
        return new Partition(
                message.getName(),
                new LinkedHashSet<>(message.getHostsList()),
                message.getIsDefault(),
                optional(
                        message.hasDefaultTimeMillis(),
                        Duration.ofMillis(message.getDefaultTimeMillis())),
                optional(message.hasMaxTimeMillis(), Duration.ofMillis(message.getMaxTimeMillis())),
                decode(message.getDefaults()),
                new Partition.Limits(
                        Math.max(1, message.getMinHosts()),
                        message.hasMaxHosts() ? message.getMaxHosts() : Cluster.MAX_HOSTS,
                        message.getMaxMemoryMib(),
                        message.getClosed()));
    }

    private static NetworkSwitchMessage encode(NetworkSwitch networkSwitch) {
        return NetworkSwitchMessage.newBuilder()
                .setName(networkSwitch.name())
                .addAllHosts(networkSwitch.hosts())
                .addAllSwitches(networkSwitch.switches())
                .build();
    }

    private static NetworkSwitch decode(NetworkSwitchMessage message) {
        return new NetworkSwitch(
                message.getName(), message.getHostsList(), message.getSwitchesList());
    }

    private static SettingsMessage encode(Settings settings) {
        return SettingsMessage.newBuilder()
                .setDefaults(encode(settings.defaults()))
                .setCpusPerIdleGpu(settings.cpusPerIdleGpu())
                .setMemoryPerIdleGpuMib(settings.memoryPerIdleGpuMib())
                .setPlacement(POLICY.encode(settings.placement()))
                .putAllCarried(settings.carried())
                .build();
    }

    private static Settings decode(SettingsMessage message) {
        return new Settings(
                decode(message.getDefaults()),
                message.getCpusPerIdleGpu(),
                message.getMemoryPerIdleGpuMib(),
                message.getPlacement() == PlacementPolicyCode.PLACEMENT_POLICY_UNSPECIFIED
                        ? PlacementPolicy.BERTH
                        : POLICY.decode(message.getPlacement()),
                message.getCarriedMap());
    }

    private static DefaultsMessage encode(Defaults defaults) {
        return DefaultsMessage.newBuilder()
                .setAdded(RequestWire.encode(defaults.added()))
                .setCpusPerGpu(defaults.cpusPerGpu())
                .setProportionalCpus(defaults.proportionalCpus())
                .setMemoryPerGpuMib(defaults.memoryPerGpuMib())
                .setMemoryPerCpuMib(defaults.memoryPerCpuMib())
                .setMemoryPerHostMib(defaults.memoryPerHostMib())
                .setProportionalMemory(defaults.proportionalMemory())
                .build();
    }

    private static Defaults decode(DefaultsMessage message) {
        return new Defaults(
                RequestWire.decode(message.getAdded()),
                message.getCpusPerGpu(),
                message.getProportionalCpus(),
                message.getMemoryPerGpuMib(),
                message.getMemoryPerCpuMib(),
                message.getMemoryPerHostMib(),
                message.getProportionalMemory());
    }
}
