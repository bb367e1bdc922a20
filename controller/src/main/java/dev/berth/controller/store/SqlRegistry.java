package dev.berth.controller.store;

import com.google.protobuf.ByteString;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The registry's table. Without a term's writer, it can only be read and added to. */
final class SqlRegistry implements Registry {
    private static final String INSERT =
            "INSERT INTO registry (kind, name, body) VALUES (?, ?, ?) ON CONFLICT (kind, name) DO ";

    private final Link link;
    private final Optional<Writer> writer;

    SqlRegistry(Link link, Optional<Writer> writer) {
        this.link = link;
        this.writer = writer;
    }

    @Override
    public Optional<ByteString> get(String kind, String name) {
        return link.read(
                handle ->
                        handle.select(
                                        "SELECT body FROM registry WHERE kind = ? AND name = ?",
                                        kind,
                                        KeptStatements.storable(name))
                                .mapTo(byte[].class)
                                .findOne()
                                .map(ByteString::copyFrom));
    }

    @Override
    public Map<String, ByteString> list(String kind) {
        // Sorted here, since a server's order depends on its locale.
        Map<String, ByteString> records = new TreeMap<>();
        link.read(
                        handle ->
                                handle.select(
                                                "SELECT name, body FROM registry WHERE kind = ?",
                                                kind)
                                        .map(
                                                (row, _) ->
                                                        Map.entry(
                                                                row.getString(1),
                                                                ByteString.copyFrom(
                                                                        row.getBytes(2))))
                                        .list())
                .forEach(entry -> records.put(entry.getKey(), entry.getValue()));
        return records;
    }

    @Override
    public void put(String kind, String name, ByteString body) {
        var _ =
                fenced(
                        session ->
                                session.statements()
                                        .execute(
                                                INSERT + "UPDATE SET body = excluded.body",
                                                kind,
                                                name,
                                                body.toByteArray()));
    }

    @Override
    public boolean putIfAbsent(String kind, String name, ByteString body) {
        Link.Work<Integer> insert =
                session ->
                        session.statements()
                                .execute(INSERT + "NOTHING", kind, name, body.toByteArray());
        return (writer.isPresent() ? fenced(insert) : link.transact(insert)) > 0;
    }

    @Override
    public boolean remove(String kind, String name) {
        return fenced(
                        session ->
                                session.statements()
                                        .execute(
                                                "DELETE FROM registry WHERE kind = ? AND name = ?",
                                                kind,
                                                name))
                > 0;
    }

    private int fenced(Link.Work<Integer> change) {
        return writer.orElseThrow(
                        () -> new IllegalStateException("only the leader may change a record"))
                .transact(change);
    }
}
