package dev.berth.formats.text;

import java.util.ArrayList;
import java.util.List;

/** Lists whose entries may hold lists of their own, as in {@code 12_[1,3],14}. */
public final class Lists {
    private Lists() {}

    /** Empty entries are kept. */
    public static List<String> splitOutsideBrackets(String text, char separator) {
        List<String> entries = new ArrayList<>();
        boolean inside = false;
        int start = 0;
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            inside = next == '[' || (inside && next != ']');
            if (next == separator && !inside) {
                entries.add(text.substring(start, at));
                start = at + 1;
            }
        }
        entries.add(text.substring(start));
        return entries;
    }
}
