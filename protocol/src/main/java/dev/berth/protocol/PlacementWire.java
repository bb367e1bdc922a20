package dev.berth.protocol;

import static dev.berth.protocol.Wire.ids;
import static dev.berth.protocol.Wire.map;

import com.google.common.base.Equivalence;
import com.google.protobuf.ByteString;

import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;
import dev.berth.protocol.wire.HostPlacementMessage;
import dev.berth.protocol.wire.OutageMessage;
import dev.berth.protocol.wire.PlacementMessage;
import dev.berth.protocol.wire.ResourcesMessage;
import dev.berth.protocol.wire.TaskMessage;

import java.util.LinkedHashSet;

/** Maps what a job is given, and what is out of service. */
public final class PlacementWire {
    private static final int MOST_REMEMBERED_BYTES = 1024;
    private static final Memo<Placement, ByteString> RECENT =
            new Memo<>(
                    Equivalence.identity(),
                    placement -> encode(placement).toByteString(),
                    (_, bytes) -> bytes.size() <= MOST_REMEMBERED_BYTES);

    private PlacementWire() {}

    static ByteString toBytes(Placement placement) {
        return RECENT.get(placement);
    }

    static Placement fromBytes(ByteString bytes) {
        return decode(Wire.parse(PlacementMessage.parser(), bytes, "a placement"));
    }

    public static PlacementMessage encode(Placement placement) {
        return PlacementMessage.newBuilder()
                .addAllHosts(map(placement.hosts(), PlacementWire::encode))
                .setPartition(placement.partition())
                .build();
    }

    public static Placement decode(PlacementMessage message) {
        return new Placement(
                map(message.getHostsList(), PlacementWire::decode), message.getPartition());
    }

    public static HostPlacementMessage encode(HostPlacement part) {
        return HostPlacementMessage.newBuilder()
                .setHost(part.host())
                .setResources(encode(part.resources()))
                .addAllTasks(map(part.tasks(), PlacementWire::encode))
                .build();
    }

    public static HostPlacement decode(HostPlacementMessage message) {
        return new HostPlacement(
                message.getHost(),
                decode(message.getResources()),
                map(message.getTasksList(), PlacementWire::decode));
    }

    public static ResourcesMessage encode(Resources resources) {
        return ResourcesMessage.newBuilder()
                .addAllCpus(ids(resources.cpus()))
                .putAllMemoryByNode(resources.memoryByNode())
                .setDiskMib(resources.diskMib())
                .addAllDevices(resources.devices())
                .putAllShares(resources.shares())
                .build();
    }

    public static Resources decode(ResourcesMessage message) {
        return new Resources(
                IdSet.copyOf(message.getCpusList()),
                message.getMemoryByNodeMap(),
                message.getDiskMib(),
                new LinkedHashSet<>(message.getDevicesList()),
                message.getSharesMap());
    }

    public static OutageMessage encode(Outage outage) {
        return OutageMessage.newBuilder()
                .setDevice(outage.device())
                .setReason(outage.reason())
                .build();
    }

    public static Outage decode(OutageMessage message) {
        return new Outage(message.getDevice(), message.getReason());
    }

    private static TaskMessage encode(Task task) {
        return TaskMessage.newBuilder()
                .setRank(task.rank())
                .addAllCpus(ids(task.cpus()))
                .addAllAffinity(ids(task.affinity()))
                .addAllDevices(task.devices())
                .addAllMemoryNodes(ids(task.memoryNodes()))
                .build();
    }

    private static Task decode(TaskMessage message) {
        return new Task(
                message.getRank(),
                IdSet.copyOf(message.getCpusList()),
                IdSet.copyOf(message.getAffinityList()),
                message.getDevicesList(),
                IdSet.copyOf(message.getMemoryNodesList()));
    }
}
