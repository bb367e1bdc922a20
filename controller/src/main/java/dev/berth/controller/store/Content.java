package dev.berth.controller.store;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;

/** A script or an environment, named by its hash. */
public record Content(String hash, ByteString bytes) {
    public static Content of(ByteString bytes) {
        return new Content(Hashing.sha256().hashBytes(bytes.toByteArray()).toString(), bytes);
    }
}
