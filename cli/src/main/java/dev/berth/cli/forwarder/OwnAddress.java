package dev.berth.cli.forwarder;

import com.google.common.base.Suppliers;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/**
 * This machine's address, which is every caller's. It is read from the interfaces, since a name
 * lookup can hang.
 */
public final class OwnAddress {
    private static final Supplier<String> ADDRESS =
            Suppliers.memoizeWithExpiration(OwnAddress::find, Duration.ofMinutes(1));

    private OwnAddress() {}

    public static String get() {
        return ADDRESS.get();
    }

    /** That of the first interface that is up; bridges for containers come after the real ones. */
    private static String find() {
        try {
            List<NetworkInterface> all = Collections.list(NetworkInterface.getNetworkInterfaces());
            all.sort(Comparator.comparingInt(NetworkInterface::getIndex));
            for (NetworkInterface candidate : all) {
                for (InetAddress address : Collections.list(candidate.getInetAddresses())) {
                    if (address instanceof Inet4Address
                            && !address.isLoopbackAddress()
                            && !address.isLinkLocalAddress()
                            && candidate.isUp()) {
                        return address.getHostAddress();
                    }
                }
            }
        } catch (SocketException _) {
            // Without a network, the machine can still reach itself.
        }
        return InetAddress.getLoopbackAddress().getHostAddress();
    }
}
