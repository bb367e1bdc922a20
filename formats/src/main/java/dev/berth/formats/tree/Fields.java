package dev.berth.formats.tree;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;

import java.util.List;
import java.util.Optional;

/** A map that has been checked for unknown keys. A key with no value counts as absent. */
public final class Fields {
    private final Node map;

    Fields(Node map, List<String> known) {
        this.map = map;
        for (Node entry : map.entries()) {
            if (!known.contains(entry.key())) {
                throw new BadInputException(
                                "unknown key "
                                        + Texts.quote(entry.key())
                                        + "; "
                                        + advice(entry, known))
                        .at(entry.place());
            }
        }
    }

    public Optional<Node> optional(String key) {
        for (Node entry : map.entries()) {
            if (entry.key().equals(key) && entry.shape() != Node.Shape.NOTHING) {
                return Optional.of(entry);
            }
        }
        return Optional.empty();
    }

    /** The value of a key that must be there; {@code example} is a value to offer if it is not. */
    public Node required(String key, String example) {
        return optional(key)
                .orElseThrow(() -> map.fault(key + " is missing; add " + key + ": " + example));
    }

    /** The entries of a list that may be absent. */
    public List<Node> list(String key) {
        return optional(key).map(Node::list).orElse(List.of());
    }

    private static String advice(Node entry, List<String> known) {
        if (entry.shape() == Node.Shape.NOTHING && entry.key().contains(":")) {
            return "put a space after the colon";
        }
        if (entry.shape() == Node.Shape.NOTHING && Spelling.nearest(entry.key(), known).isEmpty()) {
            return "inside {...}, put quotes around a value that has a comma";
        }
        return Spelling.advice(entry.key(), known);
    }
}
