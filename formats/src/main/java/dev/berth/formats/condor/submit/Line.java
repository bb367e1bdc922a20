package dev.berth.formats.condor.submit;

import java.util.ArrayList;
import java.util.List;

/** A line of a submit file, with any continuations joined. */
record Line(String place, String text) {
    /** Without comments and blank lines. */
    static List<Line> split(String content, String name) {
        List<Line> lines = new ArrayList<>();
        StringBuilder joined = new StringBuilder();
        int number = 0;
        int first = 0;
        for (String raw : content.split("\n", -1)) {
            number++;
            // Lines copied from web pages come with no-break spaces.
            String text = raw.replace('\u00a0', ' ').strip();
            if (text.startsWith("#")) {
                continue;
            }
            first = joined.isEmpty() ? number : first;
            boolean continues = text.endsWith("\\");
            joined.append(text, 0, text.length() - (continues ? 1 : 0));
            if (!continues && !joined.isEmpty()) {
                lines.add(new Line(name + ":" + first, joined.toString().strip()));
                joined.setLength(0);
            }
        }
        if (!joined.isEmpty()) {
            lines.add(new Line(name + ":" + first, joined.toString().strip()));
        }
        return lines;
    }
}
