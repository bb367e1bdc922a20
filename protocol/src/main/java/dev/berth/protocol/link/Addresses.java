package dev.berth.protocol.link;

import com.google.common.net.HostAndPort;

import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where controllers listen, as HOST:PORT. */
public final class Addresses {
    public static final int USUAL_PORT = 7419;

    private static final Pattern HOST = Pattern.compile("[\\w.:%-]{1,253}");

    private Addresses() {}

    /**
     * With the usual port if it has none; empty if it is no address. A port alone is on every
     * interface.
     */
    public static Optional<String> complete(String text) {
        try {
            HostAndPort parsed =
                    HostAndPort.fromString(
                                    text.matches(":?\\d+")
                                            ? "0.0.0.0:" + text.replace(":", "")
                                            : text)
                            .withDefaultPort(USUAL_PORT);
            return HOST.matcher(parsed.getHost()).matches() && parsed.getPort() > 0
                    ? Optional.of(parsed.toString())
                    : Optional.empty();
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /** Looks the name up each time, since a controller may move. */
    public static InetSocketAddress resolve(String address) {
        HostAndPort parsed = HostAndPort.fromString(address);
        return new InetSocketAddress(parsed.getHost(), parsed.getPort());
    }
}
