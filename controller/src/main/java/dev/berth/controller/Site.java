package dev.berth.controller;

import com.google.common.base.Suppliers;
import com.google.protobuf.ByteString;

import dev.berth.controller.store.Registry;
import dev.berth.protocol.wire.SiteMessage;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** What a leading controller tells hosts of their cluster. Thread-safe. */
public final class Site {
    private static final String CONTROLLER = "controller";
    private static final String SITE = "site";
    private static final String CONFIGURATION = "configuration";
    private static final Duration FRESH_FOR = Duration.ofSeconds(1);

    private final Registry registry;
    private final String leader;
    private final String address;
    private final Supplier<SiteMessage> message;

    /**
     * Records the site's choices for the hosts and the other controllers.
     *
     * @param address where this controller listens; empty if it does not
     */
    public Site(
            Registry registry,
            String leader,
            String address,
            boolean multiUser,
            ByteString configuration) {
        this.registry = registry;
        this.leader = leader;
        this.address = address;
        if (!configuration.equals(configuration(registry))) {
            registry.put(SITE, CONFIGURATION, configuration);
        }
        // A standby adds itself to the database, and tells nobody.
        message =
                Suppliers.memoizeWithExpiration(
                        () ->
                                SiteMessage.newBuilder()
                                        .addControllers(address)
                                        .addAllControllers(others().keySet())
                                        .setMultiUser(multiUser)
                                        .setConfiguration(configuration)
                                        .build(),
                        FRESH_FOR);
    }

    /** That of the last leader. */
    public static ByteString configuration(Registry registry) {
        return registry.get(SITE, CONFIGURATION).orElse(ByteString.EMPTY);
    }

    /**
     * Makes a controller of a shared database known to the hosts.
     *
     * @throws IllegalStateException if it would serve other users than the rest do
     */
    public static void enrol(Registry registry, String name, String address, boolean multiUser) {
        ByteString audience = ByteString.copyFromUtf8(multiUser ? "system" : "personal");
        if (!registry.putIfAbsent(SITE, "audience", audience)
                && !registry.get(SITE, "audience").orElseThrow().equals(audience)) {
            throw new IllegalStateException(
                    multiUser
                            ? "that database is a personal instance's; leave out --system"
                            : "that database is a system instance's; as root, add --system");
        }
        if (!address.isEmpty()) {
            var _ = registry.putIfAbsent(CONTROLLER, address, ByteString.copyFromUtf8(name));
        }
    }

    Registry registry() {
        return registry;
    }

    /** The name of this controller's host. */
    String leader() {
        return leader;
    }

    String address() {
        return address;
    }

    SiteMessage message() {
        return message.get();
    }

    /** From the address of each controller that was ever enrolled to its host's name. */
    Map<String, String> controllers() {
        Map<String, String> names = new LinkedHashMap<>();
        registry.list(CONTROLLER).forEach((where, name) -> names.put(where, name.toStringUtf8()));
        return names;
    }

    Map<String, String> others() {
        Map<String, String> names = controllers();
        names.remove(address);
        return names;
    }

    void forget(String other) {
        var _ = registry.remove(CONTROLLER, other);
    }
}
