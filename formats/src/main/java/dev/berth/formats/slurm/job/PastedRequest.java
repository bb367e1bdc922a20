package dev.berth.formats.slurm.job;

import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.Words;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.Match;
import dev.berth.formats.slurm.step.StepFlags;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The request in whatever a person pasted: flags, a command line, #SBATCH lines or a whole script.
 *
 * @param arguments only the flags that bear on where and when it starts, so nothing that could be a
 *     secret
 * @param notes what was mended or left out
 */
public record PastedRequest(Arguments arguments, List<String> notes) {
    public static final int MAX_CHARACTERS = 60_000;
    private static final int MAX_NAMED = 6;
    private static final String DIRECTIVE = "#SBATCH";

    /** These are about the command and not the job. */
    private static final Flag[] OF_COMMANDS =
            Stream.of("parsable", "test-only", "no-shell", "json", "brief")
                    .map(name -> Flag.plain(name, ""))
                    .toArray(Flag[]::new);

    private static final FlagParser BATCH =
            FlagParser.stoppingAtOperand(
                    ScriptFlags.after(
                            Stream.concat(Stream.of(OF_COMMANDS), Stream.of(StepFlags.QUIET))
                                    .toArray(Flag[]::new)));
    private static final FlagParser FOREGROUND =
            FlagParser.stoppingAtOperand(
                    JobFlags.after(
                            Stream.of(
                                            Stream.of(OF_COMMANDS),
                                            StepFlags.FLAGS.stream(),
                                            Stream.of(ScriptFlags.HOST_FILE))
                                    .flatMap(flags -> flags)
                                    .toArray(Flag[]::new)));
    private static final Pattern COMMAND =
            Pattern.compile(
                    "(?:^|[\\s/(`])(?:(sbatch|berth +(?:place|submit))|srun|salloc|berth"
                            + " +(?:run|shell))(?=\\s|$)");

    public PastedRequest {
        notes = List.copyOf(notes);
    }

    public static PastedRequest read(String pasted) {
        if (pasted.length() > MAX_CHARACTERS) {
            throw new BadInputException(
                    "that is over " + MAX_CHARACTERS + " characters; paste only the #SBATCH lines");
        }
        List<String> notes = new ArrayList<>();
        String text =
                pasted.replace("\ufeff", "")
                        .replace("\u200b", "")
                        .replace('\u00a0', ' ')
                        .replaceAll("\r\n?", "\n");
        List<String> lines =
                plain(text)
                        // A comment that ends in a backslash does not swallow the next directive.
                        .replaceAll("\\\\[ \t]*+(?:\n(?![ \t]*+#)|(?=\n)|\\z)", " ")
                        .lines()
                        .map(String::strip)
                        .toList();
        Arguments all =
                lines.stream().anyMatch(line -> line.startsWith(DIRECTIVE))
                        ? directives(lines, notes)
                        : command(lines);
        if (text.lines().anyMatch(line -> line.contains(DIRECTIVE) && !plain(line).equals(line))) {
            notes.add(
                    "Curly quotes and long dashes were read as plain ones. Mend them in the script"
                            + " before you submit it.");
        }
        all.match(ScriptFlags.HOST_FILE)
                .ifPresent(
                        match -> {
                            throw match.fault(
                                    "a file of host names is not read here; list them, as in"
                                            + " --nodelist=gpu[01-04]");
                        });
        List<String> ignored =
                all.matches().stream()
                        .map(Match::flag)
                        .filter(flag -> !JobFlags.decides(flag))
                        .map(Flag::dashed)
                        .distinct()
                        .toList();
        if (!ignored.isEmpty()) {
            notes.add("Left out of the question: " + Words.some(ignored, MAX_NAMED, "and") + ".");
        }
        Map<String, Match> last = new LinkedHashMap<>();
        for (Match match : all.matches()) {
            if (JobFlags.decides(match.flag())) {
                last.remove(match.flag().name());
                last.put(match.flag().name(), match);
            }
        }
        return new PastedRequest(new Arguments(List.copyOf(last.values()), List.of()), notes);
    }

    /** As one line of long flags, which reads back as the same request. */
    public String flags() {
        return flags(_ -> true);
    }

    public String flags(Predicate<Match> wanted) {
        return ShellWords.join(
                arguments.matches().stream().filter(wanted).map(Match::word).toList());
    }

    /** Undoes a word processor, which makes one long dash of either one hyphen or two. */
    private static String plain(String text) {
        return text.replaceAll("[\u2018\u2019]", "'")
                .replaceAll("[\u201c\u201d]", "\"")
                .replaceAll("(?<!\\S)[\u2012-\u2015\u2212](?=[a-z]{2})", "--")
                .replaceAll("[\u2010-\u2015\u2212]", "-");
    }

    private static Arguments directives(List<String> lines, List<String> notes) {
        // What comes before the script, such as a prompt or the start of a here-document, is not
        // part of it.
        int start = 0;
        while (!lines.get(start).startsWith("#!") && !lines.get(start).startsWith(DIRECTIVE)) {
            start++;
        }
        int end = start;
        while (end < lines.size() && (lines.get(end).isEmpty() || lines.get(end).startsWith("#"))) {
            end++;
        }
        if (lines.stream().skip(end).anyMatch(line -> line.startsWith(DIRECTIVE))) {
            notes.add(
                    "#SBATCH lines after the first command, on line "
                            + (end + 1)
                            + ", do not count, here or in sbatch.");
        }
        return BatchScript.directives(
                "\n".repeat(start) + String.join("\n", lines.subList(start, end)), "script", BATCH);
    }

    private static Arguments command(List<String> all) {
        List<String> lines =
                all.stream().filter(line -> !line.isEmpty() && !line.startsWith("#")).toList();
        if (lines.isEmpty() || lines.getFirst().startsWith("-")) {
            Arguments arguments =
                    BATCH.parse(
                            lines.stream()
                                    .flatMap(line -> ShellWords.split(line).stream())
                                    .toList());
            if (!arguments.operands().isEmpty()) {
                throw new BadInputException(
                        Texts.quote(arguments.operands().getFirst())
                                + " is not a flag; write as in --gpus=2, or paste the whole sbatch"
                                + " line");
            }
            return arguments;
        }
        for (String line : lines) {
            Matcher command = COMMAND.matcher(line);
            if (command.find()) {
                return (command.group(1) == null ? FOREGROUND : BATCH)
                        .parse(ShellWords.split(line.substring(command.end())));
            }
        }
        throw new BadInputException(
                "no request is here yet; write flags such as --gpus=2, an sbatch or srun line, or"
                        + " #SBATCH lines");
    }
}
