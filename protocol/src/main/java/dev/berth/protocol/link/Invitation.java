package dev.berth.protocol.link;

import com.google.protobuf.ByteString;

import io.grpc.Metadata;

import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A token for joining. The host knows the controller by the pin, and only then shows the secret.
 *
 * @param pin the digest of the authority's certificate
 */
public record Invitation(ByteString pin, ByteString secret) {
    public static final Metadata.Key<byte[]> HEADER =
            Metadata.Key.of("berth-invitation-bin", Metadata.BINARY_BYTE_MARSHALLER);

    private static final int SECRET_BYTES = 18;
    private static final Pattern FORM = Pattern.compile("berth1\\.([\\w-]{43})\\.([\\w-]{24})");

    public static Invitation random(ByteString pin) {
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        return new Invitation(pin, ByteString.copyFrom(secret));
    }

    /** White space is ignored, since terminals and mail break long lines. */
    public static Optional<Invitation> parse(String text) {
        Matcher parts = FORM.matcher(text.replaceAll("[\\s\\uFEFF]", ""));
        return parts.matches()
                ? Optional.of(new Invitation(bytes(parts.group(1)), bytes(parts.group(2))))
                : Optional.empty();
    }

    private static ByteString bytes(String text) {
        return ByteString.copyFrom(Base64.getUrlDecoder().decode(text));
    }

    public String print() {
        Base64.Encoder encoder = Base64.getUrlEncoder().withoutPadding();
        return "berth1."
                + encoder.encodeToString(pin.toByteArray())
                + "."
                + encoder.encodeToString(secret.toByteArray());
    }

    @Override
    public String toString() {
        return "an invitation";
    }
}
