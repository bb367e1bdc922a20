package dev.berth.controller.store;

import com.google.protobuf.InvalidProtocolBufferException;

import dev.berth.placement.cluster.Host;
import dev.berth.protocol.HostWire;
import dev.berth.protocol.wire.MemberMessage;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.Member;

import org.jdbi.v3.core.Handle;

import java.util.Optional;

/** Writes and loads the hosts whose agents have been here. */
final class HostTable {
    private HostTable() {}

    static void put(KeptStatements statements, Member member) {
        MemberMessage.Builder body =
                MemberMessage.newBuilder()
                        .setSpoolId(member.life().spool())
                        .setBootId(member.life().boot())
                        .setIsNode(member.isNode());
        member.joined().map(HostWire::encode).ifPresent(body::setJoined);
        statements.execute(
                "INSERT INTO host (name, body) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET body"
                        + " = excluded.body",
                member.name(),
                body.build().toByteArray());
    }

    static void remove(KeptStatements statements, String name) {
        statements.execute("DELETE FROM host WHERE name = ?", name);
    }

    static Event load(Handle database) {

        return new Event.MembersSet(
                database.createQuery("SELECT name, body FROM host")
                        .map((row, _) -> member(row.getString("name"), row.getBytes("body")))
                        .list());
    }

    private static Member member(String name, byte[] bytes) {
        try {
            MemberMessage body = MemberMessage.parseFrom(bytes);
            Optional<Host> joined =
                    body.hasJoined()
                            ? Optional.of(HostWire.decode(body.getJoined()))
                            : Optional.empty();
            return new Member(
                    name,
                    joined,
                    new Member.Life(body.getSpoolId(), body.getBootId()),
                    body.getIsNode());
        } catch (InvalidProtocolBufferException damaged) {
            throw new IllegalStateException(
                    "the stored record of host " + name + " is damaged", damaged);
        }
    }
}
