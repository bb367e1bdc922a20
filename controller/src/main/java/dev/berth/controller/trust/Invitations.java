package dev.berth.controller.trust;

import com.google.protobuf.ByteString;

import dev.berth.controller.store.Registry;
import dev.berth.protocol.link.Credentials;
import dev.berth.protocol.link.Invitation;

import java.time.Instant;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Predicate;

/** The tokens that let hosts join. Only each secret's digest is stored, with its expiry. */
public final class Invitations {
    private static final String KIND = "invitation";

    private final Registry registry;

    public Invitations(Registry registry) {
        this.registry = registry;
    }

    public Invitation add(ByteString pin, Instant now, Instant expires) {
        removeIf(expiry -> !expiry.isAfter(now));
        Invitation invitation = Invitation.random(pin);
        registry.put(KIND, name(invitation.secret()), ByteString.copyFromUtf8(expires.toString()));
        return invitation;
    }

    public boolean admits(ByteString secret, Instant now) {
        return registry.get(KIND, name(secret))
                .filter(stored -> expiry(stored).isAfter(now))
                .isPresent();
    }

    /** Returns how many had not expired. */
    public int withdraw(Instant now) {
        return removeIf(expiry -> expiry.isAfter(now));
    }

    private int removeIf(Predicate<Instant> condition) {
        int count = 0;
        for (Map.Entry<String, ByteString> entry : registry.list(KIND).entrySet()) {
            if (condition.test(expiry(entry.getValue())) && registry.remove(KIND, entry.getKey())) {
                count++;
            }
        }
        return count;
    }

    private static Instant expiry(ByteString stored) {
        return Instant.parse(stored.toStringUtf8());
    }

    static String name(ByteString secret) {
        return HexFormat.of().formatHex(Credentials.digest(secret).toByteArray());
    }
}
