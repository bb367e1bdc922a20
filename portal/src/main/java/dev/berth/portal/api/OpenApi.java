package dev.berth.portal.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;

import dev.berth.formats.tree.JsonWriter;
import dev.berth.formats.tree.Node;
import dev.berth.formats.tree.Trees;

import tools.jackson.core.JsonGenerator;

import java.io.IOException;
import java.io.UncheckedIOException;

/** The API's description. It is kept as YAML, for people to read, and served as JSON. */
final class OpenApi {
    static final Node DOCUMENT = read();
    static final String JSON = JsonWriter.object(json -> properties(json, DOCUMENT));

    private OpenApi() {}

    private static Node read() {
        try {
            String text =
                    Resources.toString(Resources.getResource(OpenApi.class, "openapi.yaml"), UTF_8);
            return Trees.read(text, "openapi.yaml", "", _ -> {}).orElseThrow();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void properties(JsonGenerator json, Node map) {
        map.entries().forEach(entry -> value(json.writeName(entry.key()), entry));
    }

    private static void value(JsonGenerator json, Node node) {
        if (node.isMap()) {
            properties(json.writeStartObject(), node);
            json.writeEndObject();
        } else if (node.isList()) {
            json.writeStartArray();
            node.list().forEach(item -> value(json, item));
            json.writeEndArray();
        } else if (!node.isQuoted() && node.text().matches("true|false|\\d+")) {
            json.writeRawValue(node.text());
        } else {
            json.writeString(node.text());
        }
    }
}
