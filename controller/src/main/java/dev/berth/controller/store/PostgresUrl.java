package dev.berth.controller.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;

import dev.berth.formats.BadInputException;

import org.jspecify.annotations.Nullable;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A connection URL as libpq reads it, in the JDBC driver's terms. A mistake can put a password in
 * any part of a URL, so no refusal quotes any.
 */
final class PostgresUrl {
    private static final Pattern WHOLE =
            Pattern.compile(
                    "(?i:postgres(?:ql)?)://(?:([^/?:]*)(?::([^/?]*))?@)?([^/?@]*)(?:/([^?@]*))?(?:\\?([^@]*))?");
    private static final Pattern SERVER =
            Pattern.compile("(\\[[\\p{XDigit}:.]+]|[\\w.-]*)(?::(\\d{0,5}))?");
    private static final int MAX_PORT = 65535;
    private static final int MAX_LENGTH = 4096;
    private static final List<String> SSL_MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

    /** libpq's parameters that the driver takes as they are, with its names for them. */
    private static final Map<String, String> PASSED =
            Map.of(
                    "user",
                    "user",
                    "password",
                    "password",
                    "sslmode",
                    "sslmode",
                    "sslrootcert",
                    "sslrootcert",
                    "sslcert",
                    "sslcert",
                    "sslkey",
                    "sslkey",
                    "sslpassword",
                    "sslpassword",
                    "channel_binding",
                    "channelBinding",
                    "gssencmode",
                    "gssEncMode",
                    "options",
                    "options");

    /** Berth names its connections, times them, and uses only a server that takes writes. */
    private static final Set<String> OVERRULED =
            Set.of("application_name", "connect_timeout", "target_session_attrs");

    private final String servers;
    private final String database;
    private final Map<String, String> parameters;

    private PostgresUrl(String servers, String database, Map<String, String> parameters) {
        this.servers = servers;
        this.database = database;
        this.parameters = parameters;
    }

    static PostgresUrl parse(String url, Map<String, String> environment) {
        Matcher parts = WHOLE.matcher(url.strip());
        if (url.length() > MAX_LENGTH || !parts.matches()) {
            throw bad(
                    "is not of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE. In a"
                            + " password or a parameter, write / as %2F, ? as %3F and @ as %40");
        }
        Map<String, String> given = new HashMap<>();
        put(given, "password", environment.get("PGPASSWORD"));
        put(given, "user", System.getProperty("user.name"));
        put(given, "user", decode(parts.group(1)));
        put(given, "password", decode(parts.group(2)));
        put(given, "host", decode(parts.group(3)));
        put(given, "dbname", decode(parts.group(4)));
        for (String pair :
                Splitter.on('&')
                        .omitEmptyStrings()
                        .split(Objects.requireNonNullElse(parts.group(5), ""))) {
            int equals = pair.indexOf('=');
            if (equals < 0) {
                throw bad("has a parameter without a value; write NAME=VALUE");
            }
            put(given, pair.substring(0, equals), decode(pair.substring(equals + 1)));
        }
        String servers =
                servers(
                        Objects.requireNonNullElse(given.remove("host"), ""),
                        Objects.requireNonNullElse(given.remove("port"), "5432"));
        String database =
                Objects.requireNonNullElse(given.remove("dbname"), given.getOrDefault("user", ""));
        given.keySet().removeAll(OVERRULED);
        if (!PASSED.keySet().containsAll(given.keySet())) {
            throw bad(
                    "has a parameter that Berth does not take. It takes host, port, dbname, "
                            + String.join(", ", new TreeSet<>(PASSED.keySet())));
        }
        if (!SSL_MODES.contains(given.getOrDefault("sslmode", "prefer"))) {
            throw bad("has an unknown sslmode. It is one of " + String.join(", ", SSL_MODES));
        }
        return new PostgresUrl(servers, database, given);
    }

    private static void put(Map<String, String> given, String name, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            given.put(name, value);
        }
    }

    private static String decode(@Nullable String text) {
        try {
            // In a URL, unlike in a form, a plus sign is itself.
            return text == null ? "" : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException _) {
            throw bad("has a % that two hexadecimal digits do not follow. Write % itself as %25");
        }
    }

    private static String servers(String hosts, String usualPort) {
        List<String> servers = new ArrayList<>();
        for (String host : Splitter.on(',').split(hosts)) {
            if (host.startsWith("/")) {
                throw bad(
                        "names a Unix socket, and Berth connects by TCP. Give a host, such as"
                                + " localhost");
            }
            Matcher server = SERVER.matcher(host);
            if (!server.matches()) {
                throw bad(
                        "has no HOST or HOST:PORT where one belongs. A password ends in @, and an"
                                + " IPv6 address goes in [brackets]");
            }
            String port =
                    server.group(2) == null || server.group(2).isEmpty()
                            ? usualPort
                            : server.group(2);
            if (!port.matches("[1-9]\\d{0,4}") || Integer.parseInt(port) > MAX_PORT) {
                throw bad("has a port that is not from 1 to " + MAX_PORT);
            }
            servers.add((server.group(1).isEmpty() ? "localhost" : server.group(1)) + ":" + port);
        }
        return String.join(",", servers);
    }

    private static BadInputException bad(String fault) {
        return new BadInputException("the database's URL " + fault);
    }

    String jdbc() {
        return "jdbc:postgresql://" + servers + "/" + URLEncoder.encode(database, UTF_8);
    }

    /** With no password among them, the driver looks in ~/.pgpass or PGPASSFILE. */
    Properties properties() {
        Properties properties = new Properties();
        parameters.forEach((name, value) -> properties.setProperty(PASSED.get(name), value));
        return properties;
    }

    /** Without the password or the parameters. */
    @Override
    public String toString() {
        return "postgresql://" + parameters.get("user") + "@" + servers + "/" + database;
    }
}
