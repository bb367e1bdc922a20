package dev.berth.formats.text;

import dev.berth.formats.BadInputException;

import java.util.regex.Pattern;

/** Whole numbers within limits. */
public final class Numbers {
    private static final Pattern WHOLE = Pattern.compile("[+-]?\\d+");
    private static final int MAX_LENGTH = 18;

    private Numbers() {}

    public static int parse(String text, int least, int most) {
        String digits = text.strip();
        if (!WHOLE.matcher(digits).matches()) {
            throw new BadInputException(Texts.quote(text) + " is not a whole number");
        }
        long overflow = digits.startsWith("-") ? Long.MIN_VALUE : Long.MAX_VALUE;
        long value = digits.length() > MAX_LENGTH ? overflow : Long.parseLong(digits);
        if (value < least) {
            throw new BadInputException(
                    Texts.shorten(digits) + " is too small; the least is " + least);
        }
        if (value > most) {
            throw new BadInputException(
                    Texts.shorten(digits) + " is too large; the limit is " + most);
        }
        return (int) value;
    }
}
