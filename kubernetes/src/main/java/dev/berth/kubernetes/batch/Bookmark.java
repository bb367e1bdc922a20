package dev.berth.kubernetes.batch;

import com.google.protobuf.ByteString;

import dev.berth.kubernetes.batch.LogCursor.Position;

import java.time.Instant;

/**
 * The last piece of a pod's log that was to be written. It is stored before the write, and the
 * file's size tells afterwards whether the write happened.
 */
record Bookmark(Position before, Position after, long sizeBefore) {
    static Bookmark at(Position position) {
        return new Bookmark(position, position, 0);
    }

    Position given(long size) {
        return size == sizeBefore ? before : after;
    }

    ByteString encode() {
        return ByteString.copyFromUtf8(
                before.latest()
                        + " "
                        + before.bytes()
                        + " "
                        + after.latest()
                        + " "
                        + after.bytes()
                        + " "
                        + sizeBefore);
    }

    static Bookmark decode(ByteString stored) {
        String[] words = stored.toStringUtf8().split(" ", -1);
        return new Bookmark(
                new Position(Instant.parse(words[0]), Long.parseLong(words[1])),
                new Position(Instant.parse(words[2]), Long.parseLong(words[3])),
                Long.parseLong(words[4]));
    }
}
