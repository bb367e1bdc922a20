package dev.berth.formats.condor.submit;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A key as it was spelt, its value, and where it was given. */
record Setting(String key, String value, String place) {
    Setting withValue(String other) {
        return new Setting(key, other, place);
    }

    /** The place and the line, to put before a complaint. */
    String label() {
        return place
                + ": "
                + Texts.shorten(key)
                + " = "
                + Texts.shorten(ClusterNumber.shown(value));
    }

    BadInputException fault(String message) {
        return new BadInputException(ClusterNumber.shown(message)).at(label());
    }

    /** The reader's complaints get this line in front. */
    <T> T read(Function<String, T> reader) {
        try {
            return reader.apply(value);
        } catch (BadInputException fault) {
            throw fault(fault.getMessage());
        }
    }

    String unquoted() {
        return unquoted(value);
    }

    static String unquoted(String text) {
        return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
                ? text.substring(1, text.length() - 1)
                : text;
    }

    /** The entries between commas. */
    List<String> list() {
        return Stream.of(unquoted().split(",", -1))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    /** The one of these words that the value is, in any case. */
    String oneOf(String... words) {
        return read(_ -> Spelling.oneOf(unquoted(), List.of(words), "value"));
    }
}
