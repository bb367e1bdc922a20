package dev.berth.protocol.link;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;

import dev.berth.protocol.wire.CredentialsMessage;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A private key and its certificates, the authority's last. */
public record Credentials(PrivateKey key, List<X509Certificate> chain) {
    private static final String ALGORITHM = "EC";

    public Credentials {
        chain = List.copyOf(chain);
    }

    public static KeyPair newKeys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(ALGORITHM);
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        } catch (GeneralSecurityException impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** Throws {@link IllegalArgumentException} if it is not one. */
    public static PublicKey publicKey(ByteString encoded) {
        try {
            return KeyFactory.getInstance(ALGORITHM)
                    .generatePublic(new X509EncodedKeySpec(encoded.toByteArray()));
        } catch (GeneralSecurityException failure) {
            throw new IllegalArgumentException("that is not a public key", failure);
        }
    }

    public static Credentials of(PrivateKey key, List<ByteString> certificates) {
        try {
            List<X509Certificate> chain = new ArrayList<>();
            for (ByteString encoded : certificates) {
                chain.add(
                        (X509Certificate)
                                CertificateFactory.getInstance("X.509")
                                        .generateCertificate(encoded.newInput()));
            }
            return new Credentials(key, chain);
        } catch (CertificateException failure) {
            throw new IllegalArgumentException("a certificate is damaged", failure);
        }
    }

    public static Credentials decode(CredentialsMessage message) {
        try {
            return of(
                    KeyFactory.getInstance(ALGORITHM)
                            .generatePrivate(
                                    new PKCS8EncodedKeySpec(message.getPrivateKey().toByteArray())),
                    message.getCertificatesList());
        } catch (GeneralSecurityException failure) {
            throw new IllegalArgumentException("a private key is damaged", failure);
        }
    }

    public CredentialsMessage encode() {
        return CredentialsMessage.newBuilder()
                .setPrivateKey(ByteString.copyFrom(key.getEncoded()))
                .addAllCertificates(chain.stream().map(Credentials::encode).toList())
                .build();
    }

    public static ByteString encode(X509Certificate certificate) {
        try {
            return ByteString.copyFrom(certificate.getEncoded());
        } catch (CertificateException impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** SHA-256. */
    public static ByteString digest(ByteString bytes) {
        return ByteString.copyFrom(
                Hashing.sha256().hashBytes(bytes.asReadOnlyByteBuffer()).asBytes());
    }

    /** What the cluster is known by. */
    public ByteString pin() {
        return digest(encode(chain.getLast()));
    }

    /**
     * Once half its life has passed, which leaves the other half to a host that is switched off.
     */
    public boolean isDue(Instant now) {
        Instant start = chain.getFirst().getNotBefore().toInstant();
        return now.isAfter(start.plus(Duration.between(start, expires()).dividedBy(2)));
    }

    public Instant expires() {
        return chain.getFirst().getNotAfter().toInstant();
    }

    @Override
    public String toString() {
        return "the credentials of " + chain.getFirst().getSubjectX500Principal();
    }
}
