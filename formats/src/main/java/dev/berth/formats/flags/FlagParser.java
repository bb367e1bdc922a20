package dev.berth.formats.flags;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Table;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * Reads one command's words as getopt_long would. Safe to share between threads, and free to
 * construct: the work is done at the first parse.
 */
public final class FlagParser {
    private static final int MAX_POOLED = 4;

    private final List<Flag> flags;
    private final boolean stopsAtOperand;
    private final Queue<FlagScanner> idle = new ArrayBlockingQueue<>(MAX_POOLED);

    private FlagParser(List<Flag> flags, boolean stopsAtOperand) {
        this.flags = List.copyOf(flags);
        this.stopsAtOperand = stopsAtOperand;
    }

    /** Flags may follow operands, as in {@code scancel 12 --signal USR2}. */
    public static FlagParser anyOrder(List<Flag> flags) {
        return new FlagParser(flags, false);
    }

    /** The first operand starts a command, and the rest is that command's own, as in srun. */
    public static FlagParser stoppingAtOperand(List<Flag> flags) {
        return new FlagParser(flags, true);
    }

    public List<Flag> flags() {
        return flags;
    }

    /** Reads a command line. */
    public Arguments parse(List<String> words) {
        return parse(words, "");
    }

    /** Reads words from somewhere that messages should name, such as {@code job.sh:3}. */
    public Arguments parse(List<String> words, String place) {
        if (words.isEmpty()) {
            return Arguments.NONE;
        }
        FlagScanner scanner = idle.poll();
        if (scanner == null) {
            scanner = new FlagScanner(flags, stopsAtOperand);
        }
        try {
            return scanner.scan(words, place);
        } catch (BadInputException fault) {
            throw fault.at(place);
        } finally {
            idle.offer(scanner);
        }
    }

    /** The text of {@code --help}. The example may have several lines, or be empty. */
    public String help(String synopsis, String description, String example) {
        Table table = new Table();
        for (Flag flag : flags) {
            if (!flag.description().isEmpty()) {
                table.row("", usage(flag), flag.description());
            }
        }
        String listed = table.render();
        return "Usage: "
                + synopsis
                + "\n\n"
                + description.strip()
                + "\n"
                + (example.isEmpty() ? "" : "\nExample:\n" + example.strip().indent(2))
                + (listed.isEmpty() ? "" : "\nFlags:\n" + listed);
    }

    private static String usage(Flag flag) {
        return flag.shortName().map(letter -> "-" + letter + ", ").orElse("    ")
                + flag.dashed()
                + switch (flag.value()) {
                    case NONE -> "";
                    case OPTIONAL -> "[=" + flag.label() + "]";
                    case REQUIRED -> "=" + flag.label();
                };
    }
}
