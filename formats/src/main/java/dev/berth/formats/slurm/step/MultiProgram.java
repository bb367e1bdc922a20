package dev.berth.formats.slurm.step;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Texts;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The file of {@code srun --multi-prog}. Each line has ranks, such as {@code 0,2-3} or {@code *},
 * and then a command, in which {@code %t} is the rank and {@code %o} its place among those of the
 * line. It becomes one shell command that every task runs.
 */
public final class MultiProgram {
    /** Slurm's limit too. */
    public static final int MAX_BYTES = 60_000;

    /** The kernel allows one argument 128 KiB. */
    private static final int MAX_SCRIPT = 120_000;

    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    private MultiProgram() {}

    /** {@code arguments} follow each line's own. */
    public static List<String> command(String text, String name, List<String> arguments) {
        StringBuilder script = new StringBuilder("t=$SLURM_PROCID\n");
        List<String> lines = text.lines().toList();
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at).strip();
            try {
                if (!line.isEmpty() && !line.startsWith("#")) {
                    appendLine(script, ShellWords.split(line));
                }
            } catch (BadInputException fault) {
                throw fault.at(name + ":" + (at + 1));
            }
        }
        script.append("echo \"$0 has no line for task $t\" >&2; exit 1");
        if (script.toString().getBytes(StandardCharsets.UTF_8).length > MAX_SCRIPT) {
            throw new BadInputException(
                            "too many lines; give ranges of ranks, and %t in the command")
                    .at(name);
        }
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", script.toString(), name));
        command.addAll(arguments);
        return command;
    }

    private static void appendLine(StringBuilder script, List<String> words) {
        if (words.size() < 2) {
            throw new BadInputException(
                    "a line has ranks and then a command, as in: 1-3 ./worker %t");
        }
        String command =
                words.stream()
                        .skip(1)
                        .map(
                                word ->
                                        ("'" + word.replace("'", "'\\''") + "'")
                                                .replace("%t", "'$t'")
                                                .replace("%o", "'$o'"))
                        .collect(Collectors.joining(" "));
        long before = 0;
        for (String ranks : words.getFirst().split(",", -1)) {
            Matcher range = RANGE.matcher(ranks.equals("*") ? "0-999999999" : ranks);
            boolean isRange = range.matches();
            int first = isRange ? Integer.parseInt(range.group(1)) : 0;
            int last = isRange && range.group(2) != null ? Integer.parseInt(range.group(2)) : first;
            if (!isRange || last < first) {
                throw new BadInputException(
                        Texts.quote(ranks) + " is not a rank, a range such as 1-3, or *");
            }
            script.append(
                    "[ $t -lt "
                            + first
                            + " -o $t -gt "
                            + last
                            + " ] || { o=$((t + "
                            + (before - first)
                            + ")); exec "
                            + command
                            + " \"$@\"; }\n");
            before += last - first + 1;
        }
    }
}
