package dev.berth.formats;

/**
 * Something a person wrote is wrong. The message is all they will see, so it holds the place and
 * the likely fix.
 */
public class BadInputException extends RuntimeException {
    public BadInputException(String message) {
        super(message, null, false, false);
    }

    /** The same fault with its place in front, such as a flag or {@code lab.yaml:12}. */
    public BadInputException at(String place) {
        return place.isEmpty() ? this : new BadInputException(place + ": " + getMessage());
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
