package dev.berth.controller.trust;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;

import dev.berth.controller.store.Registry;
import dev.berth.protocol.link.Credentials;
import dev.berth.protocol.link.Dialler;
import dev.berth.protocol.wire.CredentialsMessage;

import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

import java.io.IOException;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;

/**
 * Signs the certificates of one cluster. Its key is in the database, so every controller has it.
 */
public final class Authority {
    private static final String KIND = "authority";
    private static final String NAME = "key";
    private static final Duration OWN_LIFE = Duration.ofDays(36_500);

    /** The property is for tests, which cannot wait a quarter of a year. */
    private static final Duration LIFE =
            Duration.ofSeconds(
                    Long.getLong("berth.certificateSeconds", Duration.ofDays(180).toSeconds()));

    /** A certificate starts this share of its life early, for hosts whose clocks are behind. */
    private static final int BACKDATING = 100;

    private static final X500Name OWN_NAME = subject("Berth authority");
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Credentials own;

    /** Makes the cluster's key if it has none yet. */
    public Authority(Registry registry) {
        if (registry.get(KIND, NAME).isEmpty()) {
            var _ = registry.putIfAbsent(KIND, NAME, create().encode().toByteString());
        }
        try {
            own =
                    Credentials.decode(
                            CredentialsMessage.parseFrom(registry.get(KIND, NAME).orElseThrow()));
        } catch (InvalidProtocolBufferException failure) {
            throw new IllegalStateException("the cluster's key is damaged", failure);
        }
    }

    private static Credentials create() {
        KeyPair keys = Credentials.newKeys();
        return new Credentials(
                keys.getPrivate(),
                List.of(
                        sign(
                                keys.getPrivate(),
                                OWN_NAME,
                                keys.getPublic(),
                                OWN_LIFE,
                                draft ->
                                        draft.addExtension(
                                                        Extension.basicConstraints,
                                                        true,
                                                        new BasicConstraints(0))
                                                .addExtension(
                                                        Extension.keyUsage,
                                                        true,
                                                        new KeyUsage(KeyUsage.keyCertSign)))));
    }

    public ByteString pin() {
        return own.pin();
    }

    /** The chain for a joined host's key, which can call but not serve. */
    public List<X509Certificate> certifyHost(String name, PublicKey key) {
        return List.of(
                sign(
                        own.key(),
                        subject(name),
                        key,
                        LIFE,
                        draft ->
                                draft.addExtension(
                                        Extension.extendedKeyUsage,
                                        true,
                                        new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth))),
                own.chain().getFirst());
    }

    /** A controller's are never stored: it makes new ones whenever it needs them. */
    public Credentials newController() {
        KeyPair keys = Credentials.newKeys();
        X509Certificate certificate =
                sign(
                        own.key(),
                        subject(Dialler.CONTROLLER_NAME),
                        keys.getPublic(),
                        LIFE,
                        draft ->
                                draft.addExtension(
                                                Extension.extendedKeyUsage,
                                                true,
                                                new ExtendedKeyUsage(
                                                        new KeyPurposeId[] {
                                                            KeyPurposeId.id_kp_clientAuth,
                                                            KeyPurposeId.id_kp_serverAuth
                                                        }))
                                        .addExtension(
                                                Extension.subjectAlternativeName,
                                                false,
                                                new GeneralNames(
                                                        new GeneralName(
                                                                GeneralName.dNSName,
                                                                Dialler.CONTROLLER_NAME))));
        return new Credentials(keys.getPrivate(), List.of(certificate, own.chain().getFirst()));
    }

    /** Of a certificate that this authority is known to have signed. */
    public static boolean isController(X509Certificate certificate) {
        try {
            List<String> uses = certificate.getExtendedKeyUsage();
            return uses != null && uses.contains(KeyPurposeId.id_kp_serverAuth.getId());
        } catch (CertificateException _) {
            return false;
        }
    }

    /** A host's name has no character that would be escaped. */
    public static String host(X509Certificate certificate) {
        return certificate.getSubjectX500Principal().getName().substring("CN=".length());
    }

    private static X500Name subject(String name) {
        return new X500NameBuilder().addRDN(BCStyle.CN, name).build();
    }

    private interface Extensions {
        X509v3CertificateBuilder addTo(X509v3CertificateBuilder draft) throws IOException;
    }

    private static X509Certificate sign(
            PrivateKey signer,
            X500Name subject,
            PublicKey key,
            Duration life,
            Extensions extensions) {
        Instant now = Instant.now();
        try {
            X509v3CertificateBuilder draft =
                    new JcaX509v3CertificateBuilder(
                            OWN_NAME,
                            new BigInteger(Long.SIZE * 2, RANDOM),
                            Date.from(now.minus(life.dividedBy(BACKDATING))),
                            Date.from(now.plus(life)),
                            subject,
                            key);
            return new JcaX509CertificateConverter()
                    .getCertificate(
                            extensions
                                    .addTo(draft)
                                    .build(
                                            new JcaContentSignerBuilder("SHA256withECDSA")
                                                    .build(signer)));
        } catch (IOException | CertificateException | OperatorCreationException failure) {
            throw new IllegalStateException("cannot make a certificate", failure);
        }
    }
}
