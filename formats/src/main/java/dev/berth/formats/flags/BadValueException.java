package dev.berth.formats.flags;

import dev.berth.formats.BadInputException;

/** A flag that the command has, with a value that it cannot take. */
public final class BadValueException extends BadInputException {
    private final String flagName;
    private final String value;

    BadValueException(String flagName, String value, String message) {
        super(message);
        this.flagName = flagName;
        this.value = value;
    }

    /** The flag's long name, without dashes. */
    public String flagName() {
        return flagName;
    }

    public String value() {
        return value;
    }

    @Override
    public BadValueException at(String place) {
        return new BadValueException(flagName, value, super.at(place).getMessage());
    }
}
