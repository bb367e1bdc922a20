package dev.berth.protocol;

import static dev.berth.protocol.Wire.ids;
import static dev.berth.protocol.Wire.map;

import com.google.common.base.Equivalence;
import com.google.protobuf.ByteString;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.wire.HardwareMessage;
import dev.berth.protocol.wire.HostMessage;
import dev.berth.protocol.wire.HostViewMessage;
import dev.berth.protocol.wire.HostViewsMessage;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Maps hosts and views of them. In a list, hosts that are alike share their hardware. */
public final class HostWire {
    private static final int MOST_REMEMBERED_BYTES = 8192;
    private static final Memo<ByteString, Hardware> RECENT_HARDWARE =
            new Memo<>(
                    Equivalence.equals(),
                    bytes ->
                            HardwareWire.decode(
                                    Wire.parse(
                                            HardwareMessage.parser(), bytes, "a host's hardware")),
                    (bytes, _) -> bytes.size() <= MOST_REMEMBERED_BYTES);

    private HostWire() {}

    public static HostMessage encode(Host host) {
        return withoutHardware(host)
                .setOwnHardware(HardwareWire.encode(host.hardware()).toByteString())
                .build();
    }

    public static Host decode(HostMessage message) {
        return decode(message, List.of());
    }

    public static HostViewMessage encode(HostView view) {
        return encode(view, encode(view.host()));
    }

    public static HostView decode(HostViewMessage message) {
        return decode(message, List.of());
    }

    public static HostViewsMessage encode(List<HostView> views) {
        SharedHardware shared = new SharedHardware();
        return HostViewsMessage.newBuilder()
                .addAllViews(map(views, view -> encode(view, shared.add(view.host()))))
                .addAllSharedHardware(shared.messages())
                .build();
    }

    public static List<HostView> decode(HostViewsMessage message) {
        List<Hardware> shared = map(message.getSharedHardwareList(), HardwareWire::decode);
        return map(message.getViewsList(), view -> decode(view, shared));
    }

    /** Gathers the distinct hardware of the hosts in one message. */
    static final class SharedHardware {
        private final Map<Hardware, Integer> positions = new LinkedHashMap<>();

        HostMessage add(Host host) {
            int position = positions.computeIfAbsent(host.hardware(), _ -> positions.size());
            return withoutHardware(host).setSharedHardware(position).build();
        }

        List<HardwareMessage> messages() {
            return map(positions.keySet(), HardwareWire::encode);
        }
    }

    private static HostMessage.Builder withoutHardware(Host host) {
        return HostMessage.newBuilder()
                .setName(host.name())
                .setSite(host.site())
                .addAllFeatures(host.features())
                .setWeight(host.weight())
                .addAllSystemCpus(ids(host.systemCpus()))
                .setSystemMemoryMib(host.systemMemoryMib());
    }

    static Host decode(HostMessage message, List<Hardware> shared) {
        return new Host(
                message.getName(),
                message.getSite(),
                Set.copyOf(message.getFeaturesList()),
                message.getWeight(),
                hardware(message, shared),
                IdSet.copyOf(message.getSystemCpusList()),
                message.getSystemMemoryMib());
    }

    private static Hardware hardware(HostMessage message, List<Hardware> shared) {
        if (message.hasOwnHardware()) {
            return RECENT_HARDWARE.get(message.getOwnHardware());
        }
        int position = message.getSharedHardware();
        if (!message.hasSharedHardware() || position < 0 || position >= shared.size()) {
            throw Wire.unknown("hardware for " + message.getName());
        }
        return shared.get(position);
    }

    private static HostViewMessage encode(HostView view, HostMessage host) {
        HostViewMessage.Builder message =
                HostViewMessage.newBuilder()
                        .setHost(host)
                        .setTaken(PlacementWire.encode(view.taken()))
                        .addAllOutages(map(view.outages(), PlacementWire::encode));
        if (!view.capacity().equals(HostView.empty(view.host()).capacity())) {
            message.setCapacity(PlacementWire.encode(view.capacity()));
        }
        return message.build();
    }

    private static HostView decode(HostViewMessage message, List<Hardware> shared) {
        Host host = decode(message.getHost(), shared);
        HostView empty =
                message.hasCapacity()
                        ? HostView.of(host, PlacementWire.decode(message.getCapacity()))
                        : HostView.empty(host);
        return empty.minus(PlacementWire.decode(message.getTaken()))
                .withOutages(map(message.getOutagesList(), PlacementWire::decode));
    }
}
