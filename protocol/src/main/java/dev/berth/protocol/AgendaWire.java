package dev.berth.protocol;

import static dev.berth.protocol.Wire.map;

import dev.berth.protocol.wire.AgendaEntryMessage;
import dev.berth.protocol.wire.AgendaKindCode;
import dev.berth.protocol.wire.AgendaMessage;

import java.time.Instant;

/** Maps an {@link Agenda}. */
public final class AgendaWire {
    private static final EnumWire<Agenda.Kind, AgendaKindCode> KINDS =
            new EnumWire<>(Agenda.Kind.class, AgendaKindCode.class);

    private AgendaWire() {}

    public static AgendaEntryMessage encode(Agenda.Entry entry) {
        AgendaEntryMessage.Builder message =
                AgendaEntryMessage.newBuilder()
                        .setHost(entry.host())
                        .setKind(KINDS.encode(entry.kind()))
                        .setJob(entry.job())
                        .setName(entry.name())
                        .setUser(entry.user())
                        .setStart(entry.start().toEpochMilli())
                        .setResources(PlacementWire.encode(entry.resources()));
        entry.end().map(Instant::toEpochMilli).ifPresent(message::setEnd);
        return message.build();
    }

    private static Agenda.Entry decode(AgendaEntryMessage message) {
        return new Agenda.Entry(
                message.getHost(),
                KINDS.decode(message.getKind()),
                message.getJob(),
                message.getName(),
                message.getUser(),
                Instant.ofEpochMilli(message.getStart()),
                JobWire.time(message.hasEnd(), message.getEnd()),
                PlacementWire.decode(message.getResources()));
    }

    static Agenda decode(AgendaMessage message) {
        return new Agenda(
                QueryWire.decode(message.getHosts()),
                message.getMatchingHosts(),
                map(message.getEntriesList(), AgendaWire::decode),
                message.getCutShort(),
                message.getSitesList(),
                message.getKindByModelMap());
    }
}
