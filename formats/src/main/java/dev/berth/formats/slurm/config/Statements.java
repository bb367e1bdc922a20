package dev.berth.formats.slurm.config;

import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits Slurm's configuration syntax into statements: comments, continuation, quotes. */
final class Statements {
    /** The key under which an Include line's path is kept. */
    static final String INCLUDE = "Include";

    private static final int MAX_SETTINGS = 200;
    private static final Pattern INCLUDE_LINE = Pattern.compile("(?i)include\\s++(\\S.*+)");

    /** Slurm allows blanks around the sign, so an empty value must not swallow the next key. */
    private static final Pattern SETTING =
            Pattern.compile(
                    "\\s*+([\\w.]++)\\s*+[-+]?=(?:\\s*+\"([^\"]*+)\"|([^\\s\"]\\S*+)"
                            + "|\\s++([^\\s=\"]++)(?!\\S)|)(?=\\s|$)");

    private Statements() {}

    static List<Statement> parse(Source source) {
        List<Statement> statements = new ArrayList<>();
        StringBuilder joined = new StringBuilder();
        int number = 0;
        int first = 1;
        for (Iterator<String> lines = source.text().lines().iterator(); lines.hasNext(); ) {
            String line = withoutComment(lines.next()).stripTrailing();
            number++;
            if (joined.isEmpty()) {
                first = number;
            }
            boolean continues = line.endsWith("\\");
            joined.append(line, 0, line.length() - (continues ? 1 : 0));
            if (continues && !lines.hasNext()) {
                throw source.at(number)
                        .fault("the last line ends in a backslash; is the file cut short?");
            }
            if (!continues) {
                String whole = joined.toString().strip();
                joined.setLength(0);
                if (!whole.isEmpty()) {
                    statements.add(statement(whole, source.at(first)));
                }
            }
        }
        return statements;
    }

    private static String withoutComment(String line) {
        int hash = line.indexOf('#');
        while (hash > 0 && line.charAt(hash - 1) == '\\') {
            hash = line.indexOf('#', hash + 1);
        }
        return (hash < 0 ? line : line.substring(0, hash)).replace("\\#", "#");
    }

    private static Statement statement(String text, Place place) {
        Matcher include = INCLUDE_LINE.matcher(text);
        if (include.matches()) {
            String path = include.group(1).replace("\"", "");
            return new Statement(place, List.of(new Statement.Setting(INCLUDE, path)));
        }
        List<Statement.Setting> settings = new ArrayList<>();
        Matcher matcher = SETTING.matcher(text);
        int at = 0;
        while (at < text.length() && matcher.region(at, text.length()).lookingAt()) {
            String value = "";
            for (int group = 2; group <= matcher.groupCount(); group++) {
                value = Objects.requireNonNullElse(matcher.group(group), value);
            }
            settings.add(new Statement.Setting(matcher.group(1), value));
            at = matcher.end();
            if (settings.size() > MAX_SETTINGS) {
                throw place.fault(
                        "a line may have at most "
                                + MAX_SETTINGS
                                + " keys; were the line ends lost?");
            }
        }
        // Words after a key that says nothing of hardware, such as a program's flags, do no harm.
        if (at < text.length() && (settings.isEmpty() || Keys.isRead(settings.getFirst().key()))) {
            throw place.fault(
                    Texts.quote(text.substring(at).strip())
                            + " is not Key=value; join a wrapped line, put quotes around a"
                            + " value with blanks, or start a comment with #");
        }
        return new Statement(place, settings);
    }
}
