package dev.berth.portal;

import com.google.common.net.HostAndPort;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;

import io.grpc.util.CertificateUtils;

import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;

/** Makes the portal's port, with or without TLS. */
final class Connectors {
    private static final Duration IDLE = Duration.ofSeconds(30);

    private Connectors() {}

    static ServerConnector of(Exposure exposure, Server server, HttpConfiguration http) {
        http.setSendServerVersion(false);
        ServerConnector connector;
        if (exposure.hasTls()) {
            http.addCustomizer(new SecureRequestCustomizer(false));
            connector =
                    new ServerConnector(
                            server,
                            1,
                            1,
                            new SslConnectionFactory(tls(exposure), "http/1.1"),
                            new HttpConnectionFactory(http));
        } else {
            connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
        }
        HostAndPort address = HostAndPort.fromString(exposure.address());
        connector.setHost(address.getHost());
        connector.setPort(address.getPort());
        connector.setIdleTimeout(IDLE.toMillis());
        return connector;
    }

    private static SslContextFactory.Server tls(Exposure exposure) {
        try (InputStream certificates = Files.newInputStream(Path.of(exposure.certificate()))) {
            X509Certificate[] chain = CertificateUtils.getX509Certificates(certificates);
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            store.setKeyEntry("portal", key(Path.of(exposure.key())), new char[0], chain);
            SslContextFactory.Server tls = new SslContextFactory.Server();
            tls.setKeyStore(store);
            tls.setKeyManagerPassword("");
            return tls;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException failure) {
            throw new BadInputException(
                    "cannot use "
                            + Texts.quote(exposure.certificate())
                            + " and "
                            + Texts.quote(exposure.key())
                            + ", which must be a PEM certificate and its unencrypted key: "
                            + (failure instanceof NoSuchFileException
                                    ? "no such file"
                                    : failure.getMessage()));
        }
    }

    private static PrivateKey key(Path file) throws IOException {
        try (PEMParser parser = new PEMParser(Files.newBufferedReader(file))) {
            for (Object found = parser.readObject(); found != null; found = parser.readObject()) {
                if ((found instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : found)
                        instanceof PrivateKeyInfo key) {
                    return new JcaPEMKeyConverter().getPrivateKey(key);
                }
            }
        }
        throw new IOException("no key was found");
    }
}
