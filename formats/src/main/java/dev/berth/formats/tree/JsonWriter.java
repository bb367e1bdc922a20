package dev.berth.formats.tree;

import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

import java.io.StringWriter;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Writes JSON by streaming, which costs little to start. The result is safe on a terminal. */
public final class JsonWriter {
    private static final JsonFactory JSON =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private JsonWriter() {}

    /** One object on one line, with the properties that {@code properties} writes. */
    public static String object(Consumer<JsonGenerator> properties) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
            json.writeStartObject();
            properties.accept(json);
            json.writeEndObject();
        }
        return text.toString();
    }

    /** One object whose only property is a list, with an object for each item. */
    public static <T> String list(
            String key, Iterable<T> items, BiConsumer<JsonGenerator, T> properties) {
        return object(json -> objects(json, key, items, item -> properties.accept(json, item)));
    }

    public static void strings(JsonGenerator json, String key, Iterable<String> values) {
        json.writeArrayPropertyStart(key);
        values.forEach(json::writeString);
        json.writeEndArray();
    }

    /** A list with an object for each item. */
    public static <T> void objects(
            JsonGenerator json, String key, Iterable<T> items, Consumer<T> properties) {
        json.writeArrayPropertyStart(key);
        for (T item : items) {
            json.writeStartObject();
            properties.accept(item);
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
