package dev.berth.formats.flags;

/** A flag that the command does not have, or a prefix that fits several. */
public final class UnknownFlagException extends MisusedFlagException {
    private final String flag;

    UnknownFlagException(String flag, String getoptWords, String message) {
        super(getoptWords, message);
        this.flag = flag;
    }

    /** The flag as typed, with its dashes and without its value. */
    public String flag() {
        return flag;
    }

    @Override
    public UnknownFlagException at(String place) {
        return new UnknownFlagException(flag, getoptWords(), super.at(place).getMessage());
    }
}
