package dev.berth.formats.tree;

import dev.berth.formats.text.Texts;

import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Feeds JSON to a builder, allowing the comments and last commas that YAML would. */
final class JsonEvents {
    private static final JsonFactory JSON =
            JsonFactory.builder()
                    .enable(JsonReadFeature.ALLOW_YAML_COMMENTS)
                    .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
                    .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
                    .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
                    .enable(JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
                    .build();

    private JsonEvents() {}

    private static Node.Shape shapeOf(JsonToken scalar) {
        if (scalar == JsonToken.VALUE_NULL) {
            return Node.Shape.NOTHING;
        }
        return scalar == JsonToken.VALUE_STRING ? Node.Shape.QUOTED : Node.Shape.PLAIN;
    }

    static void feed(String text, TreeBuilder builder) {
        int line = 1;
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                line = parser.currentTokenLocation().getLineNr();
                if (token.isStructStart()) {
                    boolean map = token == JsonToken.START_OBJECT;
                    builder.start(map ? Node.Shape.MAP : Node.Shape.LIST, line, null);
                } else if (token.isStructEnd()) {
                    builder.end();
                } else {
                    builder.scalar(parser.getString(), shapeOf(token), line, null);
                }
            }
        } catch (JacksonException failure) {
            // Between two entries, the parser does not raise its own exception for this.
            if (failure instanceof UnexpectedEndOfInputException
                    || failure.getOriginalMessage().startsWith("Unexpected end-of-input")) {
                throw builder.fault(line, "the JSON stops before its end; was the file cut short?");
            }
            String problem =
                    failure.getOriginalMessage()
                            .replaceFirst("(?s)( \\((for|start) |: enable `).*", "");
            throw builder.fault(
                    failure.getLocation() == null ? line : failure.getLocation().getLineNr(),
                    "this is not valid JSON: " + Texts.printable(problem));
        }
    }
}
