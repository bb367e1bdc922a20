package dev.berth.formats.inventory;

import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Node;
import dev.berth.formats.tree.Trees;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** JSON that another program wrote, whose keys are not all known. */
public final class JsonDocuments {
    private static final Pattern START = Pattern.compile("(?m)^[ \\t]*+(?:\\{|\\[\\s*+\\{)");

    private JsonDocuments() {}

    /** The document. Lines above it, such as a tool's warnings, are passed over. */
    public static Node read(Source source) {
        Matcher start = START.matcher(source.text());
        if (!start.find()) {
            throw source.at(0).fault("the start of the JSON is missing; save the whole output");
        }
        long skipped = source.text().substring(0, start.start()).lines().count();
        String text = "\n".repeat((int) skipped) + source.text().substring(start.start());
        return Trees.read(text, source.name(), "\0", _ -> {})
                .orElseThrow(() -> source.at(0).fault("the JSON is empty"));
    }

    /** The value under the key; empty if there is none or it is null. */
    public static Optional<Node> find(Node map, String key) {
        for (Node entry : map.entries()) {
            if (entry.key().equals(key)) {
                return Optional.of(entry)
                        .filter(value -> value.isScalar() || value.isList() || value.isMap());
            }
        }
        return Optional.empty();
    }

    public static Node require(Node map, String key) {
        return find(map, key)
                .orElseThrow(() -> place(map).fault("this entry has no " + Texts.quote(key)));
    }

    /** The text under the key; empty if there is none. */
    public static String text(Node map, String key) {
        return find(map, key).map(Node::text).orElse("");
    }

    public static Place place(Node node) {
        String place = node.place();
        int colon = place.lastIndexOf(':');
        return new Place(place.substring(0, colon), Integer.parseInt(place.substring(colon + 1)));
    }
}
