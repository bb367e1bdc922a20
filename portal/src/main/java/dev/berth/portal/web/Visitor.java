package dev.berth.portal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.formats.BadInputException;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.User;

import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * One request of a signed-in user.
 *
 * @param controller acts as that user, so the command line's permissions apply
 * @param revision changes whenever the controller's state does
 */
public record Visitor(
        Context http, ControllerClient controller, Backend backend, String tokenId, long revision) {
    private static final DateTimeFormatter MOMENT =
            DateTimeFormatter.ofPattern("EEE d MMM HH:mm", Locale.ENGLISH);

    public User user() {
        return controller.user();
    }

    /** The browser's, which its script sends in a cookie; UTC for a program. */
    public ZoneId zone() {
        try {
            return ZoneId.of(
                    URLDecoder.decode(
                            Objects.requireNonNullElse(http.cookie("berth_zone"), "UTC"), UTF_8));
        } catch (DateTimeException | IllegalArgumentException _) {
            return ZoneOffset.UTC;
        }
    }

    /** Such as "Fri 25 Dec 18:30", in the viewer's zone. */
    public String moment(Instant time) {
        return MOMENT.format(time.atZone(zone()));
    }

    /** A field of the form or else of the query, without white space around it; empty if absent. */
    public String field(String name) {
        String posted =
                http.method().equals(HandlerType.POST) && http.isFormUrlencoded()
                        ? http.formParam(name)
                        : null;
        return Objects.requireNonNullElse(posted == null ? http.queryParam(name) : posted, "")
                .strip();
    }

    /** A field that is a whole number within limits. */
    public int number(String name, int usual, int least, int most) {
        String text = field(name);
        if (text.isEmpty()) {
            return usual;
        }
        if (!text.matches("\\d{1,10}")
                || Long.parseLong(text) < least
                || Long.parseLong(text) > most) {
            throw new BadInputException(
                    name + " must be a whole number from " + least + " to " + most);
        }
        return Integer.parseInt(text);
    }

    /** Makes any text one part of a path or one value in a query. */
    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** This page's address with one field of its query changed, or removed by an empty value. */
    public String withField(String name, String value) {
        Map<String, List<String>> fields = new LinkedHashMap<>(http.queryParamMap());
        fields.put(name, List.of(value));
        return http.path()
                + "?"
                + fields.entrySet().stream()
                        .flatMap(
                                field ->
                                        field.getValue().stream()
                                                .filter(each -> !each.isEmpty())
                                                .map(
                                                        each ->
                                                                encode(field.getKey())
                                                                        + "="
                                                                        + encode(each)))
                        .collect(Collectors.joining("&"));
    }

    /** Answers with a template, which takes {@code Visitor visitor} and a {@code page}. */
    public void show(String template, Object page) {
        http.contentType("text/html; charset=utf-8")
                .result(Templates.render(template, Map.of("visitor", this, "page", page)));
    }

    public void json(String text) {
        http.contentType("application/json").result(text + "\n");
    }

    /** After a form has been acted on. */
    public void goTo(String path) {
        http.redirect(path, HttpStatus.SEE_OTHER);
    }
}
