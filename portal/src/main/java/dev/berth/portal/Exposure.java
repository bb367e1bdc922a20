package dev.berth.portal;

import com.google.common.net.HostAndPort;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.link.Addresses;

import java.net.InetAddress;

/**
 * How the portal is reached.
 *
 * @param address HOST:PORT; port 0 takes any that is free
 * @param certificate the paths of a PEM chain and its key; both empty for plain HTTP
 * @param proxy the origin at which browsers see it through a proxy; empty for none
 */
public record Exposure(String address, String certificate, String key, String proxy) {
    public static final Exposure LOOPBACK = new Exposure("127.0.0.1:0", "", "", "");

    public Exposure {
        if (certificate.isEmpty() != key.isEmpty()) {
            throw new BadInputException("give both --tls-certificate and --tls-key");
        }
        if (!proxy.isEmpty() && !proxy.matches("https://[a-z0-9.-]+(:\\d{1,5})?")) {
            throw new BadInputException(
                    "--proxy takes the address that browsers use, with no path, as in"
                            + " https://berth.example.org");
        }
        InetAddress host = Addresses.resolve(address).getAddress();
        if (host == null) {
            throw new BadInputException("no host is named in " + Texts.quote(address));
        }
        if (!host.isLoopbackAddress() && certificate.isEmpty() && proxy.isEmpty()) {
            throw new BadInputException(
                    "beyond this machine, tokens must not travel in the clear. Add"
                        + " --tls-certificate and --tls-key, or --proxy=https://NAME; or leave it"
                        + " on loopback and use ssh -L");
        }
    }

    boolean hasTls() {
        return !certificate.isEmpty();
    }

    boolean isSecure() {
        return hasTls() || !proxy.isEmpty();
    }

    public Exposure onPort(int port) {
        return new Exposure(
                HostAndPort.fromParts(HostAndPort.fromString(address).getHost(), port).toString(),
                certificate,
                key,
                proxy);
    }
}
