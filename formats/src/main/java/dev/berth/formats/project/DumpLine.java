package dev.berth.formats.project;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of {@code sacctmgr dump}: {@code Title - 'name':Key=value:Key='value'}.
 *
 * @param options in order; the key of {@code QOS+=a} keeps its sign
 */
record DumpLine(String place, Title title, String name, List<Option> options) {
    enum Title {
        CLUSTER,
        PARENT,
        ACCOUNT,
        USER,
        QOS
    }

    record Option(String key, String value) {
        String word() {
            return key.toLowerCase(Locale.ROOT);
        }
    }

    private static final Pattern START = Pattern.compile("([A-Za-z]+)\\h*[-\u2013]\\h*(.*)");
    private static final List<String> TITLES =
            List.of("Cluster", "Parent", "Account", "User", "QOS");

    /** Empty for a comment or a blank line. */
    static Optional<DumpLine> parse(String text, String place) {
        // Word processors and web pages swap these for plain spaces and quotes.
        String plain =
                text.replace('\u00a0', ' ')
                        .replaceAll("[\u2018\u2019]", "'")
                        .replaceAll("[\u201c\u201d]", "\"")
                        .strip();
        if (plain.isEmpty() || plain.startsWith("#")) {
            return Optional.empty();
        }
        Matcher start = START.matcher(plain);
        if (!start.matches()) {
            throw new BadInputException(
                    Texts.quote(plain)
                            + " is not a line of a dump, like Account - 'physics':Fairshare=10;"
                            + " make the file with `sacctmgr dump CLUSTER file=FILE`");
        }
        Title title =
                Title.valueOf(
                        Spelling.oneOf(start.group(1), TITLES, "title").toUpperCase(Locale.ROOT));
        List<String> parts = split(start.group(2));
        List<Option> options = new ArrayList<>();
        for (String part : parts.subList(1, parts.size())) {
            int equals = part.indexOf('=');
            boolean startsOption =
                    equals > 0 && part.substring(0, equals).strip().matches("[A-Za-z]+[+-]?");
            if (!options.isEmpty()
                    && !part.isEmpty()
                    && (!startsOption || endsInDeviceKind(options.getLast()))) {
                // The colon was part of a value, as in 1:00:00 or gres/gpu:a100=2.
                Option last = options.removeLast();
                options.add(new Option(last.key(), last.value() + ":" + part));
            } else if (startsOption) {
                options.add(
                        new Option(
                                part.substring(0, equals).strip(),
                                part.substring(equals + 1).strip()));
            } else if (!part.isEmpty()) {
                throw new BadInputException(Texts.quote(part) + " has no value; write Key=value");
            }
        }
        return Optional.of(new DumpLine(place, title, parts.getFirst(), options));
    }

    private static boolean endsInDeviceKind(Option option) {
        String last = option.value().substring(option.value().lastIndexOf(',') + 1);
        return option.word().contains("tres") && last.startsWith("gres/") && !last.contains("=");
    }

    /** At colons outside quotes, up to any comment. A quote inside a word is an apostrophe. */
    private static List<String> split(String text) {
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        char quote = 0;
        for (int at = 0; at < text.length() && (quote != 0 || text.charAt(at) != '#'); at++) {
            char next = text.charAt(at);
            if (quote != 0 && next == quote && endsValue(text, at + 1)) {
                quote = 0;
            } else if (quote == 0
                    && (next == '\'' || next == '"')
                    && (at == 0 || "= ".indexOf(text.charAt(at - 1)) >= 0)) {
                quote = next;
            } else if (quote == 0 && next == ':') {
                parts.add(part.toString().strip());
                part.setLength(0);
            } else {
                part.append(next);
            }
        }
        if (quote != 0) {
            throw new BadInputException(
                    "a quote is not closed; the line may be cut short or wrapped");
        }
        parts.add(part.toString().strip());
        return parts;
    }

    private static boolean endsValue(String text, int from) {
        int at = from;
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at == text.length() || text.charAt(at) == ':' || text.charAt(at) == '#';
    }
}
