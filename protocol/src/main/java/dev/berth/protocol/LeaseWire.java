package dev.berth.protocol;

import static dev.berth.protocol.Wire.map;
import static dev.berth.protocol.Wire.optional;

import dev.berth.protocol.wire.LeaseListingMessage;
import dev.berth.protocol.wire.LeaseMessage;
import dev.berth.protocol.wire.LeasePartMessage;
import dev.berth.protocol.wire.LeasePhaseCode;
import dev.berth.protocol.wire.LeaseSpecMessage;
import dev.berth.protocol.wire.SlotMessage;
import dev.berth.protocol.wire.SlotsResult;
import dev.berth.scheduler.SlotSearch;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;

import java.time.Duration;
import java.time.Instant;
import java.util.Set;

/** Maps leases and their slots. */
public final class LeaseWire {
    private static final EnumWire<Lease.Phase, LeasePhaseCode> PHASES =
            new EnumWire<>(Lease.Phase.class, LeasePhaseCode.class);

    private LeaseWire() {}

    public static LeaseMessage encode(Lease lease) {
        LeaseMessage.Builder message =
                LeaseMessage.newBuilder()
                        .setId(lease.id())
                        .setOwner(JobWire.encode(lease.owner()))
                        .setSpec(encode(lease.spec()))
                        .setCreated(lease.created().toEpochMilli())
                        .setPhase(PHASES.encode(lease.phase()))
                        .setWarned(lease.warned())
                        .setNote(lease.note());
        lease.slot().map(LeaseWire::encode).ifPresent(message::setSlot);
        lease.idleSince().map(Instant::toEpochMilli).ifPresent(message::setIdleSince);
        return message.build();
    }

    public static Lease decode(LeaseMessage message) {
        return new Lease(
                message.getId(),
                JobWire.decode(message.getOwner()),
                decode(message.getSpec()),
                Instant.ofEpochMilli(message.getCreated()),
                PHASES.decode(message.getPhase()),
                optional(message.hasSlot(), message.getSlot()).map(LeaseWire::decode),
                message.getWarned(),
                JobWire.time(message.hasIdleSince(), message.getIdleSince()),
                message.getNote());
    }

    static LeaseSpecMessage encode(LeaseSpec spec) {
        LeaseSpecMessage.Builder message =
                LeaseSpecMessage.newBuilder()
                        .setName(spec.name())
                        .addAllParts(map(spec.parts(), LeaseWire::encode))
                        .setLengthMillis(spec.timing().length().toMillis())
                        .setWaits(spec.waits())
                        .setMaintenance(spec.maintenance())
                        .addAllUsers(spec.users())
                        .addAllLabels(JobWire.encode(spec.labels()));
        spec.timing().earliest().map(Instant::toEpochMilli).ifPresent(message::setEarliest);
        spec.timing().latestEnd().map(Instant::toEpochMilli).ifPresent(message::setLatestEnd);
        return message.build();
    }

    public static LeaseSpec decode(LeaseSpecMessage message) {
        return new LeaseSpec(
                message.getName(),
                map(message.getPartsList(), LeaseWire::decode),
                new Timing(
                        Duration.ofMillis(message.getLengthMillis()),
                        JobWire.time(message.hasEarliest(), message.getEarliest()),
                        JobWire.time(message.hasLatestEnd(), message.getLatestEnd())),
                message.getWaits(),
                message.getMaintenance(),
                Set.copyOf(message.getUsersList()),
                JobWire.decode(message.getLabelsList()));
    }

    private static LeasePartMessage encode(LeasePart part) {
        return LeasePartMessage.newBuilder()
                .setName(part.name())
                .setRequest(RequestWire.encode(part.request()))
                .addAllDevices(part.devices())
                .build();
    }

    private static LeasePart decode(LeasePartMessage message) {
        return new LeasePart(
                message.getName(),
                RequestWire.decode(message.getRequest()),
                Set.copyOf(message.getDevicesList()));
    }

    private static SlotMessage encode(Slot slot) {
        return SlotMessage.newBuilder()
                .setStart(slot.start().toEpochMilli())
                .setEnd(slot.end().toEpochMilli())
                .addAllParts(map(slot.parts(), PlacementWire::encode))
                .build();
    }

    private static Slot decode(SlotMessage message) {
        return new Slot(
                Instant.ofEpochMilli(message.getStart()),
                Instant.ofEpochMilli(message.getEnd()),
                map(message.getPartsList(), PlacementWire::decode));
    }

    public static SlotsResult encode(SlotSearch.Result result) {
        SlotsResult.Builder message =
                SlotsResult.newBuilder().addAllSlots(map(result.slots(), LeaseWire::encode));
        result.obstacle().map(QueryWire::encode).ifPresent(message::setObstacle);
        result.later().map(LeaseWire::encode).ifPresent(message::setLater);
        return message.build();
    }

    static SlotSearch.Result decode(SlotsResult message) {
        return new SlotSearch.Result(
                map(message.getSlotsList(), LeaseWire::decode),
                optional(message.hasObstacle(), message.getObstacle()).map(QueryWire::decode),
                optional(message.hasLater(), message.getLater()).map(LeaseWire::decode));
    }

    public static LeaseListingMessage encode(LeaseListing listing) {
        return LeaseListingMessage.newBuilder()
                .addAllLeases(map(listing.leases(), LeaseWire::encode))
                .setNow(listing.now().toEpochMilli())
                .build();
    }

    static LeaseListing decode(LeaseListingMessage message) {
        return new LeaseListing(
                map(message.getLeasesList(), LeaseWire::decode),
                Instant.ofEpochMilli(message.getNow()));
    }
}
