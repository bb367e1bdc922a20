package dev.berth.formats.diagram;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes SVG elements. Every text and every attribute's value is escaped here. */
final class Canvas {
    /** No font can be measured here, so text is fitted by the width of a broad face's letters. */
    private static final double LETTER = 6.9;

    private static final int HATCH_PITCH = 9;

    private final StringBuilder markup = new StringBuilder();

    /** Attributes are names and values by turns. */
    Canvas open(String element, Object... attributes) {
        start(element, attributes).append('>');
        return this;
    }

    Canvas close(String element) {
        markup.append("</").append(element).append(">\n");
        return this;
    }

    Canvas shape(String element, Object... attributes) {
        start(element, attributes).append("/>");
        return this;
    }

    Canvas words(String element, String text, Object... attributes) {
        open(element, attributes);
        escape(text);
        return close(element);
    }

    /** Opens a group that says this under the pointer. */
    Canvas group(String tip) {
        return open("g").words("title", tip);
    }

    Canvas box(String style, Box box, int radius) {
        return shape(
                "rect",
                "class",
                style,
                "x",
                box.x(),
                "y",
                box.y(),
                "width",
                box.width(),
                "height",
                box.height(),
                "rx",
                radius);
    }

    Canvas path(String style, String steps) {
        return shape("path", "class", style, "d", steps);
    }

    /** Cuts the text short if it is wider than the room. */
    Canvas text(String style, double x, double y, String text, double room) {
        int most = Math.max(1, (int) (room / LETTER));
        String fitted =
                text.codePointCount(0, text.length()) <= most
                        ? text
                        : text.substring(0, text.offsetByCodePoints(0, most - 1)) + "…";
        return text.isEmpty() ? this : words("text", fitted, "class", style, "x", x, "y", y);
    }

    static double width(String text) {
        return Math.ceil(text.length() * LETTER) + 1;
    }

    /** Lines, because a pattern needs an id, and a page may hold several diagrams. */
    Canvas hatch(Box box) {
        StringBuilder steps = new StringBuilder();
        for (double along = HATCH_PITCH; along < box.width() + box.height(); along += HATCH_PITCH) {
            double top = Math.min(along, box.width());
            double left = Math.min(along, box.height());
            steps.append(
                    steps(
                            "M",
                            box.x() + top,
                            box.y() + along - top,
                            "L",
                            box.x() + along - left,
                            box.y() + left));
        }
        return path("d-hatch", steps.toString());
    }

    static String steps(Object... parts) {
        return Stream.of(parts).map(Canvas::value).collect(Collectors.joining(" "));
    }

    Canvas add(Canvas other) {
        markup.append(other.markup);
        return this;
    }

    private StringBuilder start(String element, Object... attributes) {
        markup.append('<').append(element);
        for (int at = 0; at < attributes.length; at += 2) {
            markup.append(' ').append(attributes[at]).append("=\"");
            escape(value(attributes[at + 1]));
            markup.append('"');
        }
        return markup;
    }

    private static String value(Object value) {
        if (value instanceof Double number) {
            long tenths = Math.round(number * 10);
            return tenths % 10 == 0 ? Long.toString(tenths / 10) : Double.toString(tenths / 10.0);
        }
        return value.toString();
    }

    /** The result is ASCII, and has none of the characters that XML forbids. */
    private void escape(String text) {
        for (int letter : text.codePoints().toArray()) {
            if (Character.isISOControl(letter)) {
                markup.append(' ');
            } else if (letter == 0xFFFE
                    || letter == 0xFFFF
                    || Character.getType(letter) == Character.SURROGATE) {
                markup.append('?');
            } else if (letter > '~' || "<>&\"'".indexOf(letter) >= 0) {
                markup.append("&#").append(letter).append(';');
            } else {
                markup.append((char) letter);
            }
        }
    }

    @Override
    public String toString() {
        return markup.toString();
    }
}
