package dev.berth.formats.text;

import java.util.Map;
import java.util.OptionalInt;

/** Where text goes: a terminal of some width, or a pipe, which gets it whole and plain. */
public record Screen(int columns, boolean hasColour) {
    public static final Screen PIPE = new Screen(Integer.MAX_VALUE, false);

    /** With less room than this beside a row, what does not fit there goes beneath it. */
    static final int LEAST_ROOM_BESIDE = 30;

    static final int INDENT = 4;

    private static final int NARROWEST = 20;
    private static final String RED = "\u001b[31m";
    private static final String GREEN = "\u001b[32m";
    private static final String YELLOW = "\u001b[33m";
    private static final String PLAIN = "\u001b[0m";

    public Screen {
        columns = Math.max(NARROWEST, columns);
    }

    /** {@code terminalColumns} is empty for a pipe or a file. */
    public static Screen of(OptionalInt terminalColumns, Map<String, String> environment) {
        return terminalColumns.isEmpty()
                ? PIPE
                : new Screen(
                        terminalColumns.getAsInt(),
                        environment.getOrDefault("NO_COLOR", "").isEmpty()
                                && !environment.getOrDefault("TERM", "").matches("|dumb"));
    }

    public boolean isTerminal() {
        return !equals(PIPE);
    }

    /** A verdict, a state or a severity, in its colour if it has one. */
    public String paint(String word) {
        String colour =
                switch (word) {
                    case "now", "running", "active", "idle" -> GREEN;
                    case "later",
                            "unknown",
                            "pending",
                            "waiting",
                            "booked",
                            "maintenance",
                            "warning" ->
                            YELLOW;
                    case "never",
                            "invalid",
                            "failed",
                            "timeout",
                            "host_failed",
                            "deadline",
                            "preempted",
                            "out_of_memory",
                            "out",
                            "not responding",
                            "error" ->
                            RED;
                    default -> "";
                };
        return hasColour && !colour.isEmpty() ? colour + word + PLAIN : word;
    }

    /** {@link #fit} for text that starts with a verdict and a colon. */
    public String answer(String text) {
        String fitted = fit(text);
        int colon = Math.max(0, fitted.indexOf(':'));
        return paint(fitted.substring(0, colon)) + fitted.substring(colon);
    }

    /**
     * Breaks long lines at spaces. A line of columns goes on under its last one. Examples and
     * suggested flags stay in one piece, so that they can be copied.
     */
    public String fit(String text) {
        if (!isTerminal()) {
            return text;
        }
        StringBuilder fitted = new StringBuilder();
        boolean inExample = false;
        for (String line : text.split("\n", -1)) {
            inExample = line.equals("Example:") || (inExample && !line.isEmpty());
            boolean stays = inExample || width(line.replaceAll("\u001b\\[\\d+m", "")) <= columns;
            fitted.append(stays ? line : broken(line)).append('\n');
        }
        return fitted.substring(0, fitted.length() - 1);
    }

    private String broken(String line) {
        String words = line.stripLeading();
        int indent = line.length() - words.length();
        int gap = line.lastIndexOf("  ", columns);
        while (gap > indent && line.startsWith(" ", gap + 2)) {
            gap++;
        }
        if (gap <= indent) {
            int hang = Math.min(columns / 2, indent == 0 ? 0 : indent + 2);
            return line.substring(0, Math.min(indent, hang))
                    + wrap(words, Math.min(indent, hang), hang);
        }
        String head = line.substring(0, gap + 2);
        String last = line.substring(gap + 2);
        if (last.startsWith("-") || columns - width(head) < LEAST_ROOM_BESIDE) {
            int beneath = Math.min(columns / 2, indent + INDENT);
            return head.stripTrailing()
                    + "\n"
                    + " ".repeat(beneath)
                    + (last.startsWith("-") ? last : wrap(last, beneath, beneath));
        }
        return head + wrap(last, width(head), width(head));
    }

    /** Words that start in one column, and go on from another on the lines below. */
    String wrap(String words, int first, int hang) {
        StringBuilder text = new StringBuilder();
        String rest = words;
        for (int room = columns - first; width(rest) > room; room = columns - hang) {
            int end = rest.offsetByCodePoints(0, room);
            int space = rest.lastIndexOf(' ', end);
            end = space > 0 ? space : end;
            text.append(rest.substring(0, end).stripTrailing()).append('\n').repeat(' ', hang);
            rest = rest.substring(end).stripLeading();
        }
        return text.append(rest).toString();
    }

    static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
