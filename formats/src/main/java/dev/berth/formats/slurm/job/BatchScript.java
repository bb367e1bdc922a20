package dev.berth.formats.slurm.job;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Texts;

import java.util.Iterator;
import java.util.List;

/** Checks a batch script and reads its #SBATCH lines. */
public final class BatchScript {
    public static final int MAX_BYTES = 4 << 20;
    private static final String DIRECTIVE = "#SBATCH";
    private static final String BYTE_ORDER_MARK = "\ufeff";

    private BatchScript() {}

    /**
     * The script as it is to be run. What Slurm refuses is refused in Slurm's words, with the cure.
     */
    public static String checked(String saved, String name) {
        // The kernel would not find the interpreter behind a byte-order mark.
        String text = saved.startsWith(BYTE_ORDER_MARK) ? saved.substring(1) : saved;
        if (text.isBlank()) {
            throw new BadInputException(
                    "Batch script is empty!\nGive a script's path, or a command with --wrap.");
        }
        if (text.indexOf(0) >= 0) {
            throw new BadInputException(
                            "Batch script contains a NULL character. If it is a program, use"
                                    + " --wrap; if it was saved as UTF-16, save it as UTF-8.")
                    .at(name);
        }
        if (!text.startsWith("#!")) {
            throw new BadInputException(
                    """
                    This does not look like a batch script.  The first
                    line must start with #! followed by the path to an interpreter.
                    For instance: #!/bin/sh\
                    """);
        }
        if (text.contains("\r\n") || (text.contains("\r") && !text.contains("\n"))) {
            throw new BadInputException(
                    "Batch script contains DOS line breaks (\\r"
                            + "\\n"
                            + ")\n"
                            + "instead of expected UNIX line breaks (\\n"
                            + "). Convert it with: dos2unix "
                            + ShellWords.quote(name));
        }
        return text;
    }

    /** The flags on the #SBATCH lines. As in Slurm, those after the first command do not count. */
    public static Arguments directives(String text, String name, FlagParser parser) {
        Arguments all = Arguments.NONE;
        int number = 0;
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            String line = lines.next();
            number++;
            if (line.startsWith(DIRECTIVE)) {
                all =
                        all.followedBy(
                                directive(
                                        line.substring(DIRECTIVE.length()),
                                        name + ":" + number,
                                        parser));
            } else if (!line.isBlank() && !line.stripLeading().startsWith("#")) {
                break;
            }
        }
        return all;
    }

    private static Arguments directive(String line, String place, FlagParser parser) {
        List<String> words;
        try {
            words = ShellWords.split(line);
        } catch (BadInputException fault) {
            throw fault.at(place);
        }
        if (words.stream()
                .findFirst()
                .filter(word -> word.matches("(?i)hetjob|packjob"))
                .isPresent()) {
            throw heterogeneous().at(place);
        }
        Arguments arguments = parser.parse(words, place);
        if (!arguments.operands().isEmpty()) {
            throw new BadInputException(
                            "Invalid directive found in batch script: "
                                    + Texts.shorten(arguments.operands().getFirst())
                                    + ". Quote a value that has spaces")
                    .at(place);
        }
        return arguments;
    }

    public static boolean hasDirectives(String text) {
        return text.contains("\n" + DIRECTIVE);
    }

    /** For components that are joined by {@code :} or by a hetjob line. */
    public static BadInputException heterogeneous() {
        return new BadInputException(
                "heterogeneous jobs are not supported; submit each part as a job of its own, or ask"
                        + " for the largest part on every host");
    }

    /**
     * Whether it has the PBS or LSF directives that Slurm would also read, and none of Slurm's own.
     */
    public static boolean hasOnlyForeignDirectives(String text) {
        return !hasDirectives(text) && (text.contains("\n#PBS ") || text.contains("\n#BSUB "));
    }
}
