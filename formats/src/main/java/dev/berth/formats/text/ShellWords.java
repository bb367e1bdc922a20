package dev.berth.formats.text;

import dev.berth.formats.BadInputException;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A shell's quoting, and nothing else of a shell: no word is ever expanded. */
public final class ShellWords {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_@%+=:,./-]+");

    private ShellWords() {}

    /** Splits a line at unquoted white space. A {@code #} that starts a word ends the line. */
    public static List<String> split(String line) {
        List<String> words = new ArrayList<>();
        int at = 0;
        while (at < line.length() && line.charAt(at) != '#') {
            if (isBlank(line.charAt(at))) {
                at++;
            } else {
                StringBuilder word = new StringBuilder();
                at = readWord(line, at, word);
                words.add(word.toString());
            }
        }
        return words;
    }

    /** The word as a shell must be given it. Of {@code --flag=value}, only the value is quoted. */
    public static String quote(String word) {
        if (PLAIN.matcher(word).matches()) {
            return word;
        }
        int value = word.startsWith("--") ? word.indexOf('=') + 1 : 0;
        if (!PLAIN.matcher(word).region(0, value).matches()) {
            value = 0;
        }
        return word.substring(0, value) + "'" + word.substring(value).replace("'", "'\\''") + "'";
    }

    /** A line that {@link #split} turns back into these words. */
    public static String join(List<String> words) {
        return words.stream().map(ShellWords::quote).collect(Collectors.joining(" "));
    }

    private static int readWord(String line, int start, StringBuilder word) {
        int at = start;
        char quote = 0;
        while (at < line.length() && (quote != 0 || !isBlank(line.charAt(at)))) {
            char next = line.charAt(at++);
            if (quote != 0 && next == quote) {
                quote = 0;
            } else if (quote == 0 && (next == '\'' || next == '"')) {
                quote = next;
            } else if (next == '\\' && at < line.length() && escapes(quote, line.charAt(at))) {
                word.append(line.charAt(at++));
            } else {
                word.append(next);
            }
        }
        if (quote != 0) {
            throw new BadInputException(
                    "the quote in "
                            + Texts.quote(line.substring(start))
                            + " is never closed; add the closing "
                            + quote);
        }
        return at;
    }

    private static boolean escapes(char quote, char next) {
        return quote == 0 || (quote == '"' && "\"\\$`".indexOf(next) >= 0);
    }

    /** Includes the no-break space, which comes with lines copied from web pages. */
    private static boolean isBlank(char character) {
        return Character.isWhitespace(character) || character == '\u00a0';
    }
}
