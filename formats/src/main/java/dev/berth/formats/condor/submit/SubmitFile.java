package dev.berth.formats.condor.submit;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;

import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a submit file's statements, which gives each job's commands with their macros expanded. */
public final class SubmitFile {
    public static final int MAX_BYTES = 4 << 20;
    static final int MAX_JOBS = 20_000;
    private static final int MAX_INCLUDE_DEPTH = 10;
    private static final int MAX_INCLUDES = 100;
    private static final String COMMAND_LINE = "the command line";
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(\\+?[\\w.]++)\\s*+(@?=)\\s*+(.*)", Pattern.DOTALL);
    private static final Pattern STATEMENT =
            Pattern.compile("([A-Za-z]++)(?![\\w.])\\s*+(.*)", Pattern.DOTALL);

    /**
     * What the command line adds to the file.
     *
     * @param before lines that come before the file's
     * @param appended lines that come before each queue statement
     * @param queue the queue statement, without that word, for a file that has none
     */
    public record Additions(List<String> before, List<String> appended, Optional<String> queue) {
        public static final Additions NONE = new Additions(List.of(), List.of(), Optional.empty());
    }

    private final Submitter submitter;
    private final Additions additions;
    private final Macros macros;
    private final List<Commands> jobs = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final Set<Setting> queued = new HashSet<>();
    private boolean hasQueued;
    private int includes;

    private SubmitFile(Submitter submitter, Additions additions) {
        this.submitter = submitter;
        this.additions = additions;
        macros = new Macros(submitter);
    }

    /** The jobs of a file. Throws {@link BadInputException}, with the line, if any one is wrong. */
    public static JobCluster read(
            String text, String name, Additions additions, Submitter submitter) {
        SubmitFile file = new SubmitFile(submitter, additions);
        file.provideMacros(name);
        file.run(added(additions.before()), 0);
        file.run(Line.split(text, Texts.printable(name)), 0);
        if (!file.hasQueued) {
            String place = additions.queue().isPresent() ? "-queue" : Texts.printable(name);
            at(
                    place,
                    () ->
                            file.queue(
                                    additions.queue().orElse(""),
                                    place,
                                    Collections.emptyIterator()));
        }
        file.reviewUnused();
        return new JobCluster(file.jobs, file.warnings, submitter);
    }

    private static List<Line> added(List<String> lines) {
        return lines.stream()
                .flatMap(text -> Line.split(text, "").stream())
                .map(line -> new Line(COMMAND_LINE, line.text()))
                .toList();
    }

    private void provideMacros(String name) {
        ZonedDateTime now = submitter.now();
        macros.provide("$", "DOLLAR");
        macros.provide(ClusterNumber.MARK, "Cluster", "ClusterId");
        macros.provide(name, "SUBMIT_FILE");
        macros.provide(now.toEpochSecond(), "SUBMIT_TIME");
        macros.provide(now.getYear(), "YEAR");
        macros.provide(String.format(Locale.ROOT, "%02d", now.getMonthValue()), "MONTH");
        macros.provide(String.format(Locale.ROOT, "%02d", now.getDayOfMonth()), "DAY");
        macros.provide("LINUX", "OPSYS");
        macros.provide(true, "IsLinux");
        macros.provide(false, "IsWindows");
    }

    /** A fault that already says where it is. */
    private static final class Placed extends BadInputException {
        Placed(BadInputException fault) {
            super(ClusterNumber.shown(fault.getMessage()));
        }
    }

    /** An empty place is for faults that have their own. */
    private static void at(String place, Runnable action) {
        try {
            action.run();
        } catch (BadInputException fault) {
            throw fault instanceof Placed ? fault : new Placed(fault.at(place));
        }
    }

    private void run(List<Line> all, int depth) {
        Branches branches = new Branches(macros);
        for (Iterator<Line> lines = all.iterator(); lines.hasNext(); ) {
            Line line = lines.next();
            at(line.place(), () -> run(line, lines, branches, depth));
        }
        at("", branches::requireClosed);
    }

    private void run(Line line, Iterator<Line> following, Branches branches, int depth) {
        Matcher assignment = ASSIGNMENT.matcher(line.text());
        if (assignment.matches()) {
            String value =
                    assignment.group(2).equals("=")
                            ? assignment.group(3)
                            : until("@" + assignment.group(3), following);
            if (branches.isActive()) {
                macros.define(new Setting(assignment.group(1), value, line.place()));
            }
            return;
        }
        Matcher statement = STATEMENT.matcher(line.text());
        String word = statement.matches() ? statement.group(1).toLowerCase(Locale.ROOT) : "";
        String rest = word.isEmpty() ? "" : statement.group(2);
        switch (word) {
            case "if" -> branches.begin(rest, line.place());
            case "elif" -> branches.otherwise(Optional.of(rest));
            case "else" -> {
                if (!rest.isEmpty() && !rest.startsWith("#")) {
                    throw new BadInputException(
                            "nothing may follow else; for another condition write elif");
                }
                branches.otherwise(Optional.empty());
            }
            case "endif" -> branches.close();
            default -> {
                if (branches.isActive()) {
                    act(word, rest, line, following, depth);
                }
            }
        }
    }

    private void act(String word, String rest, Line line, Iterator<Line> following, int depth) {
        switch (word) {
            case "queue" -> {
                if (additions.queue().isPresent() || line.place().equals(COMMAND_LINE)) {
                    throw new BadInputException(
                            "give the queue statement either in the file or with -queue");
                }
                queue(rest, line.place(), following);
            }
            case "include" -> include(rest, depth);
            case "error" -> throw new BadInputException(message(rest));
            case "warning" -> warnings.add(line.place() + ": " + message(rest));
            case "use" ->
                    throw new BadInputException(
                            "templates are not supported; put their lines in a file and write"
                                    + " include : FILE");
            default ->
                    throw new BadInputException(
                            Texts.quote(line.text())
                                    + " is neither KEY = VALUE nor a statement"
                                    + Spelling.nearest(word, List.of("queue", "include", "endif"))
                                            .map(near -> "; did you mean " + near + "?")
                                            .orElse(""));
        }
    }

    private String message(String rest) {
        return Texts.printable(macros.expand(rest.replaceFirst("^:\\s*", "")));
    }

    private static String until(String end, Iterator<Line> following) {
        StringJoiner value = new StringJoiner("\n");
        while (following.hasNext()) {
            String text = following.next().text();
            if (text.equals(end)) {
                return value.toString();
            }
            value.add(text);
        }
        throw new BadInputException(
                "the value is never closed; end it with a line " + Texts.quote(end));
    }

    private void include(String rest, int depth) {
        int colon = rest.indexOf(':');
        String option = colon < 0 ? "" : rest.substring(0, colon).strip();
        String path = macros.expand(rest.substring(colon + 1)).strip();
        if (colon < 0 || path.endsWith("|") || !option.matches("(?i)(ifexists?)?")) {
            throw new BadInputException(
                    "write include : FILE. A command's output cannot be included; save it in a file"
                            + " first");
        }
        if (depth == MAX_INCLUDE_DEPTH || ++includes > MAX_INCLUDES) {
            throw new BadInputException(
                    "includes are limited to "
                            + MAX_INCLUDES
                            + ", nested "
                            + MAX_INCLUDE_DEPTH
                            + " deep; does a file include itself?");
        }
        FileChecks files = new FileChecks(submitter);
        if (option.isEmpty() || files.obstacle(path).isEmpty()) {
            run(Line.split(files.text(path), Texts.printable(path)), depth + 1);
        }
    }

    private void queue(String text, String place, Iterator<Line> following) {
        run(added(additions.appended()), 0);
        hasQueued = true;
        queued.addAll(macros.settings());
        QueueStatement statement =
                QueueStatement.read(macros.expand(text).strip(), following, submitter);
        if (jobs.size() + (long) statement.count() * statement.rows().size() > MAX_JOBS) {
            throw new BadInputException(
                    "too many jobs; the limit for one submission is " + MAX_JOBS);
        }
        for (QueueStatement.Row row : statement.rows()) {
            List<Setting> variables = new ArrayList<>();
            for (String variable : statement.variables()) {
                int column = variables.size();
                variables.add(
                        new Setting(
                                variable,
                                column < row.values().size() ? row.values().get(column) : "",
                                place));
            }
            macros.setItem(variables);
            macros.provide(row.index(), "ItemIndex", "Row");
            for (int step = 0; step < statement.count(); step++) {
                macros.provide(step, "Step");
                macros.provide(jobs.size(), "Process", "ProcId");
                macros.provide(ClusterNumber.MARK + "." + jobs.size(), "JobId");
                at("", () -> jobs.add(Commands.of(macros, place)));
            }
        }
        macros.setItem(List.of());
    }

    private void reviewUnused() {
        for (Setting setting : jobs.isEmpty() ? List.<Setting>of() : macros.unused()) {
            Optional<String> complaint =
                    queued.contains(setting)
                            ? Keys.review(setting)
                            : Optional.of(
                                    "it comes after the last queue statement, so it has no effect");
            complaint.ifPresent(text -> warnings.add(setting.label() + ": " + text));
        }
    }
}
