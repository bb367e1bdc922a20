package dev.berth.formats.condor.config;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads "Name = value" lines, joining those that mail wrapped and passing over the prose. */
final class AdLines {
    private static final Pattern START =
            Pattern.compile("([A-Za-z_]\\w*+)\\s*+=(?![=?!])\\s*+(.*)", Pattern.DOTALL);
    private static final Pattern NAME = Pattern.compile("[A-Z]\\w*+");

    private final Source source;
    private final List<String> lines;
    private final List<ListedAd> ads = new ArrayList<>();
    private final List<ListedAd.Entry> current = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();

    /** How many of the current entries stand above the latest blank line. */
    private int aboveBlank;

    private int at;
    private int depth;
    private boolean quoted;

    private AdLines(Source source) {
        this.source = source;
        // A no-break space that was decoded twice leaves this letter behind.
        lines = source.text().replace("\u00c2", "").lines().map(String::strip).toList();
    }

    static List<ListedAd> read(Source source) {
        AdLines reader = new AdLines(source);
        reader.readAll();
        return reader.ads;
    }

    private void readAll() {
        while (at < lines.size()) {
            String line = lines.get(at++);
            Place place = source.at(at);
            if (NAME.matcher(line).matches()
                    && at < lines.size()
                    && lines.get(at).startsWith("=")) {
                line += lines.get(at++);
            }
            Matcher start = START.matcher(line);
            if (line.isEmpty()) {
                aboveBlank = current.size();
            } else if (start.matches()) {
                add(new ListedAd.Entry(start.group(1), value(start.group(2), place), place));
            }
        }
        close(current.size());
    }

    private String value(String first, Place place) {
        StringBuilder value = new StringBuilder(first);
        depth = 0;
        quoted = false;
        follow(first);
        while (quoted || depth > 0 || value.isEmpty()) {
            if (at == lines.size()) {
                throw cutShort(place, "the value that starts here does not end");
            }
            String line = lines.get(at++);
            if (!line.isEmpty()) {
                value.append(' ').append(line);
                follow(line);
            }
        }
        return value.toString();
    }

    private void follow(String text) {
        boolean escaped = false;
        for (int index = 0; index < text.length(); index++) {
            char next = text.charAt(index);
            // In the old syntax a backslash before the closing quote is only a backslash.
            if (next == '"' && (!escaped || (depth == 0 && index == text.length() - 1))) {
                quoted = !quoted;
            } else if (!quoted && "[{(".indexOf(next) >= 0) {
                depth++;
            } else if (!quoted && "]})".indexOf(next) >= 0) {
                depth--;
            }
            escaped = quoted && !escaped && next == '\\';
        }
    }

    /** Mail adds blank lines, so one parts two ads only if a name comes again after it. */
    private void add(ListedAd.Entry entry) {
        Integer earlier = positions.get(key(entry));
        if (earlier != null) {
            close(earlier < aboveBlank ? aboveBlank : current.size());
        }
        positions.put(key(entry), current.size());
        current.add(entry);
    }

    private void close(int count) {
        if (count > 0) {
            ads.add(new ListedAd(current.subList(0, count)));
            current.subList(0, count).clear();
        }
        aboveBlank = 0;
        positions.clear();
        current.forEach(entry -> positions.put(key(entry), positions.size()));
    }

    private static String key(ListedAd.Entry entry) {
        return entry.name().toLowerCase(Locale.ROOT);
    }

    static BadInputException cutShort(Place place, String sign) {
        return place.fault("the file is cut short: " + sign + "; save the whole output");
    }
}
