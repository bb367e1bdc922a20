package dev.berth.protocol.link;

import com.google.protobuf.ByteString;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;

import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * Trusts what the one authority with this digest has signed, and no other. Only controllers'
 * certificates are marked for servers, so no host can stand in for one.
 */
public final class PinnedTrust implements X509TrustManager {
    private final ByteString pin;

    public PinnedTrust(ByteString pin) {
        this.pin = pin;
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String kind)
            throws CertificateException {
        anchoredIn(chain).checkClientTrusted(chain, kind);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String kind)
            throws CertificateException {
        anchoredIn(chain).checkServerTrusted(chain, kind);
    }

    private X509TrustManager anchoredIn(X509Certificate[] chain) throws CertificateException {
        if (chain.length != 2 || !Credentials.digest(Credentials.encode(chain[1])).equals(pin)) {
            throw new CertificateException("its certificate is of another cluster");
        }
        try {
            KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
            anchors.load(null, null);
            anchors.setCertificateEntry("authority", chain[1]);
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(anchors);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException failure) {
            throw new CertificateException(failure);
        }
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }
}
