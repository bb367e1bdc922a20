package dev.berth.formats.tree;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Reads a YAML or JSON document. */
public final class Trees {
    public static final int MAX_DEPTH = 16;
    public static final long MAX_VALUES = 20_000_000;

    private static final Pattern JSON_START =
            Pattern.compile("(?:\\s++|//.*+){0,200}+(?:\\[\\s*+)?\\{\\s*+\"");

    private Trees() {}

    /**
     * The document, or empty when there is none. The entries of the top-level list under {@code
     * streamedKey} go to {@code streamed} one by one and are left out of the tree, so that a large
     * file is never held whole.
     */
    public static Optional<Node> read(
            String text, String file, String streamedKey, Consumer<Node> streamed) {
        TreeBuilder builder = new TreeBuilder(file, streamedKey, streamed);
        // YAML can read most JSON, but many times more slowly, and not when indented with tabs.
        if (JSON_START.matcher(text).lookingAt()) {
            JsonEvents.feed(text, builder);
        } else {
            YamlEvents.feed(text, builder);
        }
        return builder.root().filter(root -> root.shape() != Node.Shape.NOTHING);
    }

    /** The same for what must be JSON. */
    public static Optional<Node> readJson(String text, String file) {
        TreeBuilder builder = new TreeBuilder(file, "", _ -> {});
        JsonEvents.feed(text, builder);
        return builder.root();
    }
}
