package dev.berth.formats.inventory;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;

import java.util.function.Supplier;

/**
 * Where something is said.
 *
 * @param line from 1; 0 for the file as a whole
 */
public record Place(String file, int line) {
    public BadInputException fault(String problem) {
        return new BadInputException(problem).at(toString());
    }

    /** The step's result, with this place put in front of whatever it finds wrong. */
    public <T> T checked(Supplier<T> step) {
        try {
            return step.get();
        } catch (BadInputException | IllegalArgumentException fault) {
            throw fault(Texts.printable(String.valueOf(fault.getMessage())));
        }
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line;
    }
}
