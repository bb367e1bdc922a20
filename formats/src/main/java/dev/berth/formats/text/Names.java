package dev.berth.formats.text;

import dev.berth.formats.BadInputException;

import java.util.regex.Pattern;

/** Names that can be typed in a flag and put in a variable or a path. */
public final class Names {
    private static final Pattern NAME = Pattern.compile("\\w[\\w.+-]*");

    private Names() {}

    public static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    public static String checked(String text) {
        if (!isName(text)) {
            throw new BadInputException(
                    Texts.quote(text) + " cannot be a name; use A-Z, a-z, 0-9 and . _ + -");
        }
        return text;
    }
}
