package dev.berth.formats.flags;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;

import java.util.function.Function;

/**
 * One use of a flag.
 *
 * @param value empty when the flag was given none
 * @param text the flag and its value as the user spelt them, quoted for a shell
 * @param place such as {@code job.sh:3} or a variable's name; empty for the command line
 * @param layer 0 for the strongest source, and one more for each that it overrides
 */
public record Match(Flag flag, String value, String text, String place, int layer) {
    /** The value as read by {@code reader}, whose complaints are given this flag and place. */
    public <T> T read(Function<String, T> reader) {
        try {
            return reader.apply(value);
        } catch (BadInputException fault) {
            throw fault(fault.getMessage());
        }
    }

    /** A complaint about this use of the flag. */
    public BadInputException fault(String problem) {
        return new BadValueException(flag.name(), value, problem).at(Texts.shorten(text)).at(place);
    }

    /**
     * This, unless the flag is one to refuse. An empty value, as from an unset variable, asks for
     * nothing.
     */
    Match allowed() {
        if (flag.refusal().isEmpty() || (flag.value() == Flag.Value.REQUIRED && value.isEmpty())) {
            return this;
        }
        throw fault(flag.refusal());
    }

    /** As one word with the flag's long name, which reads back the same. */
    public String word() {
        return flag.dashed()
                + (value.isEmpty() && flag.value() != Flag.Value.REQUIRED ? "" : "=" + value);
    }

    public boolean is(Flag other) {
        return flag.name().equals(other.name());
    }
}
