package dev.berth.formats.flags;

import dev.berth.formats.BadInputException;

/** A flag that the command does not have, or a prefix that fits several. */
public final class UnknownFlagException extends BadInputException {
    private final String flag;

    UnknownFlagException(String flag, String message) {
        super(message);
        this.flag = flag;
    }

    /** The flag as typed, with its dashes and without its value. */
    public String flag() {
        return flag;
    }

    @Override
    public UnknownFlagException at(String place) {
        return new UnknownFlagException(flag, super.at(place).getMessage());
    }
}
