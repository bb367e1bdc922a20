package dev.berth.formats.tree;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Makes nodes from a parser's events, without recursion, and holds them to the limits. */
final class TreeBuilder {
    private static final String MERGE_KEY = "<<";

    private final String file;
    private final String streamedKey;
    private final Consumer<Node> streamed;
    private final Deque<Open> open = new ArrayDeque<>();
    private final Map<String, Anchored> anchors = new HashMap<>();
    private @Nullable Node root;
    private long values;

    TreeBuilder(String file, String streamedKey, Consumer<Node> streamed) {
        this.file = file;
        this.streamedKey = streamedKey;
        this.streamed = streamed;
    }

    Optional<Node> root() {
        return Optional.ofNullable(root);
    }

    void scalar(String text, Node.Shape shape, int line, @Nullable String anchor) {
        Open parent = open.peek();
        if (parent != null && parent.wantsKey()) {
            parent.key = text;
            parent.keyLine = line;
            return;
        }
        count(1, line);
        add(new Node(shape, file, lineFor(line), keyFor(line), text, List.of()), anchor, 1);
    }

    void start(Node.Shape shape, int line, @Nullable String anchor) {
        if (open.size() >= Trees.MAX_DEPTH) {
            throw fault(line, "nested too deeply; the limit is " + Trees.MAX_DEPTH + " levels");
        }
        open.push(new Open(shape, lineFor(line), keyFor(line), anchor, values));
        count(1, line);
    }

    void end() {
        Open done = open.pop();
        List<Node> children = done.items;
        if (done.shape == Node.Shape.MAP) {
            Node merged = done.entries.remove(MERGE_KEY);
            if (merged != null) {
                for (Node source : merged.isList() ? merged.list() : List.of(merged)) {
                    source.entries().forEach(entry -> done.entries.putIfAbsent(entry.key(), entry));
                }
            }
            children = List.copyOf(done.entries.values());
        }
        add(
                new Node(done.shape, file, done.line, done.ownKey, "", children),
                done.anchor,
                values - done.valuesBefore);
    }

    void alias(String anchor, int line) {
        Anchored anchored = anchors.get(anchor);
        if (anchored == null) {
            throw fault(
                    line,
                    Texts.quote("*" + anchor)
                            + " refers to nothing above it; mark a value with &name first");
        }
        count(anchored.values, line);
        add(anchored.node.under(keyFor(line)), null, 0);
    }

    BadInputException fault(int line, String problem) {
        return new BadInputException(problem).at(file + ":" + line);
    }

    private void add(Node node, @Nullable String anchor, long size) {
        if (anchor != null) {
            anchors.put(anchor, new Anchored(node, size));
        }
        Open parent = open.peek();
        if (parent == null) {
            if (root == null || root.shape() == Node.Shape.NOTHING) {
                root = node;
            } else if (node.shape() != Node.Shape.NOTHING) {
                throw node.fault("a second document starts here; give each its own file");
            }
        } else if (parent.shape == Node.Shape.MAP) {
            Node earlier = parent.entries.put(node.key(), node);
            if (earlier != null) {
                throw fault(
                        parent.keyLine,
                        Texts.quote(node.key())
                                + " is given twice, first at "
                                + earlier.place()
                                + "; remove one, or start a new entry with \"- \"");
            }
            parent.key = null;
        } else if (open.size() == 2 && parent.ownKey.equals(streamedKey)) {
            streamed.accept(node);
        } else {
            parent.items.add(node);
        }
    }

    /** An alias counts as all that it stands for, so a small file cannot unfold without end. */
    private void count(long more, int line) {
        values += more;
        if (values > Trees.MAX_VALUES) {
            throw fault(
                    line, "too many values, aliases included; the limit is " + Trees.MAX_VALUES);
        }
    }

    private String keyFor(int line) {
        Open parent = open.peek();
        if (parent == null) {
            return "";
        }
        if (parent.wantsKey()) {
            throw fault(line, "a key must be a plain word");
        }
        return parent.key == null ? parent.ownKey : parent.key;
    }

    private int lineFor(int line) {
        Open parent = open.peek();
        return parent != null && parent.key != null ? parent.keyLine : line;
    }

    private record Anchored(Node node, long values) {}

    private static final class Open {
        final Node.Shape shape;
        final int line;
        final String ownKey;
        final @Nullable String anchor;
        final long valuesBefore;
        final List<Node> items = new ArrayList<>();
        final Map<String, Node> entries = new LinkedHashMap<>();
        @Nullable String key;
        int keyLine;

        Open(
                Node.Shape shape,
                int line,
                String ownKey,
                @Nullable String anchor,
                long valuesBefore) {
            this.shape = shape;
            this.line = line;
            this.ownKey = ownKey;
            this.anchor = anchor;
            this.valuesBefore = valuesBefore;
        }

        boolean wantsKey() {
            return shape == Node.Shape.MAP && key == null;
        }
    }
}
