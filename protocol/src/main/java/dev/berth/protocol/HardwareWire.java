package dev.berth.protocol;

import static dev.berth.protocol.Wire.ids;
import static dev.berth.protocol.Wire.map;

import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.DeviceLink;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.hardware.NumaNode;
import dev.berth.protocol.wire.AttributeMessage;
import dev.berth.protocol.wire.CoreMessage;
import dev.berth.protocol.wire.DeviceLinkMessage;
import dev.berth.protocol.wire.DeviceMessage;
import dev.berth.protocol.wire.HardwareMessage;
import dev.berth.protocol.wire.LinkCode;
import dev.berth.protocol.wire.NumaNodeMessage;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/** Maps a machine's hardware. */
public final class HardwareWire {
    static final EnumWire<Link, LinkCode> LINK = new EnumWire<>(Link.class, LinkCode.class);

    private HardwareWire() {}

    public static HardwareMessage encode(Hardware hardware) {
        HardwareMessage.Builder message =
                HardwareMessage.newBuilder()
                        .setCpusAreNameless(hardware.cpusAreNameless())
                        .addAllDevices(map(hardware.devices(), HardwareWire::encode));
        hardware.diskMib().ifPresent(message::setDiskMib);
        for (Core core : hardware.cores()) {
            message.addCores(
                    CoreMessage.newBuilder()
                            .setSocket(core.socket())
                            .setNumaNode(core.numaNode())
                            .addAllCpus(ids(core.cpus())));
        }
        for (NumaNode node : hardware.numaNodes()) {
            message.addNumaNodes(
                    NumaNodeMessage.newBuilder().setId(node.id()).setMemoryMib(node.memoryMib()));
        }
        for (DeviceLink link : hardware.links()) {
            message.addLinks(
                    DeviceLinkMessage.newBuilder()
                            .setFirst(link.first())
                            .setSecond(link.second())
                            .setLink(LINK.encode(link.link())));
        }
        return message.build();
    }

    public static Hardware decode(HardwareMessage message) {
        Hardware.Builder hardware =
                Hardware.builder()
                        .cpusAreNameless(message.getCpusAreNameless())
                        .cores(map(message.getCoresList(), HardwareWire::decode))
                        .numaNodes(
                                map(
                                        message.getNumaNodesList(),
                                        node -> new NumaNode(node.getId(), node.getMemoryMib())))
                        .devices(map(message.getDevicesList(), HardwareWire::decode));
        if (message.hasDiskMib()) {
            hardware.diskMib(message.getDiskMib());
        }
        for (DeviceLinkMessage link : message.getLinksList()) {
            hardware.link(link.getFirst(), link.getSecond(), LINK.decode(link.getLink()));
        }
        return hardware.build();
    }

    private static Core decode(CoreMessage core) {
        return new Core(core.getSocket(), core.getNumaNode(), IdSet.copyOf(core.getCpusList()));
    }

    public static DeviceMessage encode(Device device) {
        DeviceMessage.Builder message =
                DeviceMessage.newBuilder()
                        .setName(device.name())
                        .setKind(device.kind())
                        .setModel(device.model())
                        .setType(device.type())
                        .setUuid(device.uuid())
                        .setPciAddress(device.pciAddress())
                        .setFile(device.file())
                        .setMemoryMib(device.memoryMib())
                        .addAllCpus(ids(device.cpus()))
                        .setShards(device.shards())
                        .setDedicated(device.dedicated())
                        .setOnlyByType(device.onlyByType());
        device.index().ifPresent(message::setIndex);
        device.attributes().forEach((key, value) -> message.putAttributes(key, encode(value)));
        return message.build();
    }

    public static Device decode(DeviceMessage message) {
        Map<String, Attribute> attributes = new HashMap<>();
        message.getAttributesMap().forEach((key, value) -> attributes.put(key, decode(value)));
        return new Device(
                message.getName(),
                message.getKind(),
                message.getModel(),
                message.getType(),
                message.getUuid(),
                message.getPciAddress(),
                message.getFile(),
                message.hasIndex() ? OptionalInt.of(message.getIndex()) : OptionalInt.empty(),
                message.getMemoryMib(),
                IdSet.copyOf(message.getCpusList()),
                message.getShards(),
                message.getDedicated(),
                message.getOnlyByType(),
                attributes);
    }

    private static AttributeMessage encode(Attribute attribute) {
        AttributeMessage.Builder message = AttributeMessage.newBuilder();
        return switch (attribute) {
            case Attribute.Text(String value) -> message.setText(value).build();
            case Attribute.Whole(long value) -> message.setWhole(value).build();
            case Attribute.Decimal(double value) -> message.setDecimal(value).build();
            case Attribute.Truth(boolean value) -> message.setTruth(value).build();
        };
    }

    private static Attribute decode(AttributeMessage message) {
        return switch (message.getValueCase()) {
            case TEXT -> new Attribute.Text(message.getText());
            case WHOLE -> new Attribute.Whole(message.getWhole());
            case DECIMAL -> new Attribute.Decimal(message.getDecimal());
            case TRUTH -> new Attribute.Truth(message.getTruth());
            case VALUE_NOT_SET -> throw Wire.unknown("attribute");
        };
    }
}
