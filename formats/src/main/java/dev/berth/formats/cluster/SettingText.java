package dev.berth.formats.cluster;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.MailAddresses;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Node;
import dev.berth.scheduler.Setting;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a setting as people write it into the plain form that the cluster carries, and back. */
final class SettingText {
    private static final int MAX_PORT = 65_535;

    private SettingText() {}

    static String read(Setting<?> setting, Node node) {
        return switch (setting.kind()) {
            case NUMBER -> Integer.toString(node.integer(0, Integer.MAX_VALUE));
            case PATH -> node.read(SettingText::path);
            case DURATION ->
                    Long.toString(
                            node.read(Durations::parseLimit).map(Duration::toSeconds).orElse(0L));
            case SWITCH -> Boolean.toString(node.bool());
            case URL ->
                    checked(
                            node,
                            SettingText::isUrl,
                            "an http or https address with no user or password, as in"
                                    + " https://example.org/berth");
            case SERVER ->
                    checked(
                            node,
                            SettingText::isServer,
                            "a host and a port, as in smtp.example.org:25");
            case MAIL_ADDRESS ->
                    checked(
                            node,
                            MailAddresses::isAddress,
                            "a plain mail address, as in berth@example.org");
            case DOMAIN -> checked(node, MailAddresses::isDomain, "a domain, as in example.org");
            case USERS -> joined(node, SettingText::users);
            case HOSTS -> joined(node, text -> HostLists.compress(HostLists.expand(text)));
        };
    }

    static String write(Setting<?> setting, String plain) {
        return switch (setting.kind()) {
            case NUMBER, PATH, SWITCH, URL, SERVER, MAIL_ADDRESS, DOMAIN, USERS, HOSTS -> plain;
            case DURATION ->
                    plain.equals("0")
                            ? plain
                            : Durations.print(Duration.ofSeconds(Long.parseLong(plain)));
        };
    }

    private static String joined(Node node, Function<String, String> reader) {
        return node.oneOrMore().stream()
                .map(each -> each.read(reader))
                .collect(Collectors.joining(","));
    }

    private static String users(String text) {
        List<String> names =
                Stream.of(text.split("[, ]", -1)).filter(name -> !name.isEmpty()).toList();
        for (String name : names) {
            if (!name.matches("@?\\w[\\w.@$-]*")) {
                throw new BadInputException(
                        Texts.quote(name)
                                + " names no user or group; write a list like [ana, \"@wheel\"]");
            }
        }
        return String.join(",", names);
    }

    private static String path(String text) {
        if (!text.startsWith("/")) {
            throw new BadInputException(
                    "give the whole path, as in /etc/berth/" + Texts.shorten(text));
        }
        return text;
    }

    private static String checked(Node node, Predicate<String> isSound, String wanted) {
        return node.read(
                text -> {
                    if (!isSound.test(text)) {
                        throw new BadInputException("give " + wanted);
                    }
                    return text;
                });
    }

    private static boolean isUrl(String text) {
        return located(text)
                .filter(
                        url ->
                                "http".equalsIgnoreCase(url.getScheme())
                                        || "https".equalsIgnoreCase(url.getScheme()))
                .isPresent();
    }

    private static boolean isServer(String text) {
        return located("//" + text)
                .filter(server -> text.equals(server.getRawAuthority()) && !text.endsWith(":"))
                .isPresent();
    }

    /** Present if the text has a host, a sound port or none, and no user. */
    private static Optional<URI> located(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(
                            place ->
                                    place.getHost() != null
                                            && place.getRawUserInfo() == null
                                            && place.getPort() != 0
                                            && place.getPort() <= MAX_PORT);
        } catch (URISyntaxException _) {
            return Optional.empty();
        }
    }
}
