package dev.berth.portal.api;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Moments;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Fields;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.formats.tree.Node;
import dev.berth.formats.tree.Trees;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.ControllerClient;

import io.javalin.http.HttpStatus;

import tools.jackson.core.JsonGenerator;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One call of the API: its checked input, and the ways to answer it. */
final class Call {
    private static final int USUAL_PAGE = 100;
    private static final int LARGEST_PAGE = 1000;
    private static final String BODY = "the body";

    private final Visitor visitor;
    private final Operation operation;

    Call(Visitor visitor, Operation operation) {
        this.visitor = visitor;
        this.operation = operation;
        visitor.http()
                .queryParamMap()
                .forEach(
                        (name, values) -> {
                            if (!operation.parameters().contains(name)) {
                                throw new BadInputException(
                                        "unknown parameter "
                                                + Texts.quote(name)
                                                + "; "
                                                + (operation.parameters().isEmpty()
                                                        ? "this route takes none"
                                                        : Spelling.advice(
                                                                name, operation.parameters())));
                            }
                            if (values.size() != 1) {
                                throw new BadInputException(
                                        name
                                                + (values.isEmpty()
                                                        ? " has a % that starts no escape; write it"
                                                                + " as %25"
                                                        : " is given twice; give it once, with"
                                                                + " commas between its values"));
                            }
                        });
    }

    Visitor visitor() {
        return visitor;
    }

    ControllerClient controller() {
        return visitor.controller();
    }

    ZoneId zone() {
        return visitor.zone();
    }

    String inPath(String name) {
        return visitor.http().pathParam(name);
    }

    /** The parameter as read by {@code reader}, whose complaints are given its name. */
    <T> Optional<T> parameter(String name, Function<String, T> reader) {
        try {
            return Optional.of(visitor.field(name)).filter(text -> !text.isEmpty()).map(reader);
        } catch (BadInputException fault) {
            throw fault.at(name);
        }
    }

    /** A parameter with commas between its values. */
    <T> Set<T> several(String name, Function<String, T> reader) {
        return parameter(
                        name,
                        list ->
                                Stream.of(list.split(",", -1))
                                        .map(String::strip)
                                        .map(reader)
                                        .collect(Collectors.toSet()))
                .orElse(Set.of());
    }

    int limit() {
        return visitor.number("limit", USUAL_PAGE, 1, LARGEST_PAGE);
    }

    /** For lists in order of id. */
    long afterId() {
        return parameter("cursor", Call::id).orElse(0L);
    }

    static long id(String text) {
        if (!text.matches("\\d{1,18}")) {
            throw new BadInputException(
                    Texts.quote(text) + " is not an id; give a number that a list gave");
        }
        return Long.parseLong(text);
    }

    Optional<Instant> endedSince() {
        // A plus sign that was not escaped arrives as a space.
        return parameter(
                "ended_since",
                text ->
                        Moments.parse(
                                text.replaceFirst("(T[\\d:.]+) (\\d\\d:?\\d\\d)$", "$1+$2"),
                                Instant.now(),
                                zone()));
    }

    /** It is JSON whatever its declared type, since curl -d declares a form. */
    Fields body() {
        byte[] bytes = visitor.http().bodyAsBytes();
        return Trees.readJson(Texts.decode(bytes, BODY, bytes.length), BODY)
                .filter(Node::isMap)
                .orElseThrow(
                        () ->
                                new BadInputException(
                                        "send a JSON object with the fields "
                                                + String.join(", ", operation.fields())))
                .fields(operation.fields());
    }

    /** Text that could be given to a process. */
    static String text(Node node) {
        if (node.text().indexOf(0) >= 0) {
            throw node.fault("remove the NUL character");
        }
        return node.text();
    }

    /** From one text, or from a list of words. */
    static List<String> words(Node flags) {
        if (flags.isList()) {
            return flags.list().stream().map(Call::text).toList();
        }
        var _ = text(flags);
        return flags.read(ShellWords::split);
    }

    void answer(String json) {
        visitor.json(json.stripTrailing());
    }

    void created(String path, String json) {
        visitor.http().status(HttpStatus.CREATED).header("Location", Api.ROOT + path);
        answer(json);
    }

    /** {@code cursor} is empty on the last page. */
    <T> void page(
            String key,
            List<T> items,
            BiConsumer<JsonGenerator, T> properties,
            Optional<String> cursor) {
        answer(
                JsonWriter.object(
                        json -> {
                            JsonWriter.objects(
                                    json, key, items, item -> properties.accept(json, item));
                            cursor.ifPresent(
                                    last ->
                                            json.writeStringProperty(
                                                    "next", visitor.withField("cursor", last)));
                        }));
    }
}
