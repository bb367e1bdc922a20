package dev.berth.formats.tree;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Texts;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * A value in a document. Scalars stay text until the reader says what it expects, so {@code 010},
 * {@code no} and {@code 8.60} mean what was written.
 */
public final class Node {
    enum Shape {
        NOTHING,
        PLAIN,
        QUOTED,
        LIST,
        MAP
    }

    private final Shape shape;
    private final String file;
    private final int line;
    private final String key;
    private final String text;
    private final List<Node> children;

    Node(Shape shape, String file, int line, String key, String text, List<Node> children) {
        this.shape = shape;
        this.file = file;
        this.line = line;
        this.key = key;
        this.text = text;
        this.children = children;
    }

    /** The key that this value stands under, or that its list does. */
    public String key() {
        return key;
    }

    /** The file and line, as {@code lab.yaml:12}. */
    public String place() {
        return file + ":" + line;
    }

    public int line() {
        return line;
    }

    public boolean isScalar() {
        return shape == Shape.PLAIN || shape == Shape.QUOTED;
    }

    /** Whether this is a scalar in quotes, and so text even if it looks like a number. */
    public boolean isQuoted() {
        return shape == Shape.QUOTED;
    }

    public boolean isList() {
        return shape == Shape.LIST;
    }

    public boolean isMap() {
        return shape == Shape.MAP;
    }

    /** A complaint about this value. */
    public BadInputException fault(String problem) {
        return new BadInputException(problem).at(Texts.shorten(key)).at(place());
    }

    public String text() {
        expect(isScalar(), "a single value");
        return text;
    }

    /** The text as read by {@code reader}, whose complaints are given this key and line. */
    public <T> T read(Function<String, T> reader) {
        String value = text();
        try {
            return reader.apply(value);
        } catch (BadInputException fault) {
            throw fault(fault.getMessage());
        }
    }

    public int integer(int least, int most) {
        return read(value -> Numbers.parse(value, least, most));
    }

    public boolean bool() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw fault(Texts.quote(text) + " is neither true nor false");
        };
    }

    public List<Node> list() {
        expect(isList(), "a list (start each entry with \"- \", or write [a, b])");
        return children;
    }

    /** A list's entries, where one scalar may stand for a list of itself. */
    public List<Node> oneOrMore() {
        return isScalar() ? List.of(this) : list();
    }

    /** The values of a map whose keys are the writer's own choice. */
    public List<Node> entries() {
        expect(isMap(), "keys with values (write key: value, with a space after the colon)");
        return children;
    }

    /** A map that may have only these keys. */
    public Fields fields(List<String> known) {
        return new Fields(this, known);
    }

    /** Whether both say the same, wherever they stand. */
    public boolean saysTheSameAs(Node other) {
        if (shape != other.shape
                || !key.equals(other.key)
                || !text.equals(other.text)
                || children.size() != other.children.size()) {
            return false;
        }
        for (int at = 0; at < children.size(); at++) {
            if (!children.get(at).saysTheSameAs(other.children.get(at))) {
                return false;
            }
        }
        return true;
    }

    Shape shape() {
        return shape;
    }

    Node under(String newKey) {
        return new Node(shape, file, line, newKey, text, children);
    }

    private void expect(boolean met, String description) {
        if (!met) {
            String found =
                    switch (shape) {
                        case NOTHING -> "nothing";
                        case PLAIN, QUOTED -> Texts.quote(text);
                        case LIST -> "a list";
                        case MAP -> "keys with values";
                    };
            throw fault("expected " + description + ", but found " + found);
        }
    }
}
