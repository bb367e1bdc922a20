package dev.berth.controller.trust;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;

import dev.berth.controller.store.Registry;
import dev.berth.protocol.wire.IssueTokenResult;
import dev.berth.protocol.wire.TokenMessage;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The users' bearer tokens, by the digests of their secrets. Only the leader writes, so it answers
 * from memory. Thread-safe.
 */
public final class TokenBook {
    private static final String KIND = "bearer";
    private static final int SECRET_BYTES = 30;
    private static final int ID_LENGTH = 10;

    private final Registry registry;
    private final Map<String, TokenMessage> byDigest = new ConcurrentHashMap<>();

    public TokenBook(Registry registry) {
        this.registry = registry;
        try {
            for (Map.Entry<String, ByteString> entry : registry.list(KIND).entrySet()) {
                byDigest.put(entry.getKey(), TokenMessage.parseFrom(entry.getValue()));
            }
        } catch (InvalidProtocolBufferException failure) {
            throw new IllegalStateException("the record of a token is damaged", failure);
        }
    }

    public synchronized IssueTokenResult issue(TokenMessage.Builder draft) {
        removeIf(token -> token.getExpires() <= draft.getCreated());
        byte[] random = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(random);
        String secret = "berth_" + Base64.getUrlEncoder().encodeToString(random);
        String digest = Invitations.name(ByteString.copyFromUtf8(secret));
        TokenMessage token = draft.setId(digest.substring(0, ID_LENGTH)).build();
        registry.put(KIND, digest, token.toByteString());
        byDigest.put(digest, token);
        return IssueTokenResult.newBuilder().setSecret(secret).setToken(token).build();
    }

    public Optional<TokenMessage> find(String secret, Instant now) {
        return Optional.ofNullable(byDigest.get(Invitations.name(ByteString.copyFromUtf8(secret))))
                .filter(token -> token.getExpires() > now.toEpochMilli());
    }

    /** Oldest first. */
    public Stream<TokenMessage> live(Instant now) {
        return byDigest.values().stream()
                .filter(token -> token.getExpires() > now.toEpochMilli())
                .sorted(Comparator.comparingLong(TokenMessage::getCreated));
    }

    /** Returns whether there was any. */
    public synchronized boolean removeIf(Predicate<TokenMessage> condition) {
        List<String> digests =
                byDigest.entrySet().stream()
                        .filter(entry -> condition.test(entry.getValue()))
                        .map(Map.Entry::getKey)
                        .toList();
        for (String digest : digests) {
            var _ = registry.remove(KIND, digest);
            byDigest.remove(digest);
        }
        return !digests.isEmpty();
    }
}
