package dev.berth.formats.slurm.report;

import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** One of scontrol's records: lines of {@code Key=value}. */
public final class Description {
    private final List<StringBuilder> lines = new ArrayList<>();

    Description() {}

    /** Starts a line with this setting. */
    Description line(String key, Object value) {
        lines.add(new StringBuilder(key).append('=').append(value));
        return this;
    }

    /** Adds a setting to the last line. */
    Description and(String key, Object value) {
        lines.getLast().append(' ').append(key).append('=').append(value);
        return this;
    }

    /** On one line, or on its own lines with an empty one after them. */
    public String print(boolean oneLine) {
        StringJoiner text = new StringJoiner(oneLine ? " " : "\n   ", "", oneLine ? "\n" : "\n\n");
        lines.forEach(line -> text.add(Texts.printable(line.toString())));
        return text.toString();
    }
}
