package dev.berth.formats.flags;

import dev.berth.formats.BadInputException;

/** A command line that getopt itself would refuse. */
public sealed class MisusedFlagException extends BadInputException permits UnknownFlagException {
    private final String getoptWords;

    MisusedFlagException(String getoptWords, String message) {
        super(message);
        this.getoptWords = getoptWords;
    }

    /** Such as {@code unrecognized option '--bogus'}, for commands that stand in for C programs. */
    public final String getoptWords() {
        return getoptWords;
    }

    @Override
    public MisusedFlagException at(String place) {
        return new MisusedFlagException(getoptWords, super.at(place).getMessage());
    }
}
