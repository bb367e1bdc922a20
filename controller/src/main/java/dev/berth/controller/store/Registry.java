package dev.berth.controller.store;

import com.google.protobuf.ByteString;

import java.util.Map;
import java.util.Optional;

/**
 * Small named records that the scheduler has no use for, such as certificates and tokens.
 * Thread-safe. A write is on disk when it returns, and any method may throw.
 */
public interface Registry {
    Optional<ByteString> get(String kind, String name);

    /** By name, in order. */
    Map<String, ByteString> list(String kind);

    void put(String kind, String name, ByteString body);

    /** Returns whether it was absent. */
    boolean putIfAbsent(String kind, String name, ByteString body);

    /** Returns whether it was there. */
    boolean remove(String kind, String name);
}
