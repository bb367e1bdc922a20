package dev.berth.controller.trust;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;

import dev.berth.controller.store.Registry;
import dev.berth.protocol.link.Credentials;
import dev.berth.protocol.wire.MemberRole;
import dev.berth.protocol.wire.RollEntryMessage;

import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The joined hosts, and the keys that each may use. A certificate counts only while its key is
 * here, which is how one is revoked. Only the leader writes, so it answers from memory.
 * Thread-safe.
 */
public final class Roll {
    private static final String KIND = "member";

    private final Registry registry;
    private final Map<String, RollEntryMessage> members = new ConcurrentSkipListMap<>();

    public Roll(Registry registry) {
        this.registry = registry;
        try {
            for (Map.Entry<String, ByteString> entry : registry.list(KIND).entrySet()) {
                members.put(entry.getKey(), RollEntryMessage.parseFrom(entry.getValue()));
            }
        } catch (InvalidProtocolBufferException failure) {
            throw new IllegalStateException("the record of a host is damaged", failure);
        }
    }

    public static ByteString fingerprint(X509Certificate certificate) {
        return Credentials.digest(ByteString.copyFrom(certificate.getPublicKey().getEncoded()));
    }

    public Collection<RollEntryMessage> members() {
        return members.values();
    }

    public Optional<RollEntryMessage> member(String name) {
        return Optional.ofNullable(members.get(name));
    }

    /** The member of this name, if the key is its own. */
    public Optional<RollEntryMessage> holder(String name, ByteString fingerprint) {
        return member(name).filter(member -> member.getKeysList().contains(fingerprint));
    }

    /** Returns false if the name is another key's. */
    public synchronized boolean enter(X509Certificate certificate, MemberRole role) {
        String name = Authority.host(certificate);
        if (members.containsKey(name) && holder(name, fingerprint(certificate)).isEmpty()) {
            return false;
        }
        save(RollEntryMessage.newBuilder().setName(name).setRole(role), certificate);
        return true;
    }

    /**
     * The key that asked stays good, in case the answer is lost. Returns false if it was revoked
     * meanwhile.
     */
    public synchronized boolean renew(ByteString asking, X509Certificate certificate) {
        Optional<RollEntryMessage> member = holder(Authority.host(certificate), asking);
        member.ifPresent(found -> save(found.toBuilder().clearKeys().addKeys(asking), certificate));
        return member.isPresent();
    }

    private void save(RollEntryMessage.Builder draft, X509Certificate newest) {
        RollEntryMessage member =
                draft.addKeys(fingerprint(newest))
                        .setExpires(newest.getNotAfter().toInstant().toEpochMilli())
                        .build();
        registry.put(KIND, member.getName(), member.toByteString());
        members.put(member.getName(), member);
    }

    public synchronized void remove(String name) {
        var _ = registry.remove(KIND, name);
        members.remove(name);
    }
}
