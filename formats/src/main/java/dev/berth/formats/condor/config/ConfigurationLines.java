package dev.berth.formats.condor.config;

import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.text.Texts;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The statements of a condor_config: macros, use, include and if. It runs no command. */
final class ConfigurationLines {
    private static final int MAX_INCLUDES = 100;
    private static final int MAX_INCLUDE_DEPTH = 10;
    private static final Pattern MACRO =
            Pattern.compile("([\\w.+]++)\\s*+(@?)=\\s*+(.*)", Pattern.DOTALL);
    private static final Pattern USE = Pattern.compile("(?i)use\\s++(\\w++)\\s*+:(.*)");
    private static final Pattern TEMPLATE =
            Pattern.compile("(\\w++)\\s*+(?:\\(((?:[^()]++|\\([^()]*+\\))*+)\\))?");
    private static final Pattern INCLUDE = Pattern.compile("(?i)@?include\\b([^:]*+):(.*)");
    private static final Pattern BRANCH = Pattern.compile("(?i)(if|elif|else|endif)\\b\\s*+(.*)");
    private static final Pattern REMARK = Pattern.compile("(?i)(?:error|warning)\\s*+:.*|\\[.*\\]");

    /** An open if: whether its current branch is read, and whether a later one still could be. */
    private record Branch(Place place, boolean isRead, boolean isOpen) {}

    private final Source source;
    private final Configuration configuration;
    private final int depth;
    private final AtomicInteger includes;
    private final List<String> lines;
    private final Deque<Branch> branches = new ArrayDeque<>();
    private int at;

    private ConfigurationLines(
            Source source, Configuration configuration, int depth, AtomicInteger includes) {
        this.source = source;
        this.configuration = configuration;
        this.depth = depth;
        this.includes = includes;
        lines = source.lines();
    }

    static void read(Source source, Configuration configuration) {
        new ConfigurationLines(source, configuration, 0, new AtomicInteger()).readAll();
    }

    private void readAll() {
        // Settings that were pasted beside a tool's output stand among lines that are not theirs.
        boolean isPure =
                CondorImporter.of(source.text()).orElse(CondorImporter.CONFIGURATION)
                        == CondorImporter.CONFIGURATION;
        while (at < lines.size()) {
            Place place = source.at(at + 1);
            String line = joined(place);
            if (!line.isEmpty() && !statement(line, place) && isPure) {
                throw place.fault(
                        Texts.quote(line)
                                + " is not a setting; write NAME = value, and end a line that"
                                + " goes on with \\");
            }
        }
        if (!branches.isEmpty()) {
            throw AdLines.cutShort(branches.getFirst().place(), "this if has no endif");
        }
    }

    private String joined(Place place) {
        StringBuilder whole = new StringBuilder();
        while (at < lines.size()) {
            String line = lines.get(at++).strip();
            if (line.startsWith("#")) {
                if (whole.isEmpty()) {
                    return "";
                }
            } else if (line.endsWith("\\")) {
                whole.append(line, 0, line.length() - 1);
            } else {
                return whole.append(line).toString().strip();
            }
        }
        throw AdLines.cutShort(place, "the line goes on with \\ and nothing follows");
    }

    private boolean isRead() {
        return branches.isEmpty() || branches.getFirst().isRead();
    }

    private boolean statement(String line, Place place) {
        Matcher macro = MACRO.matcher(line);
        Matcher branch = BRANCH.matcher(line);
        Matcher use = USE.matcher(line);
        Matcher include = INCLUDE.matcher(line);
        if (macro.matches()) {
            String text = macro.group(2).isEmpty() ? macro.group(3) : block(macro.group(3), place);
            if (text.lastIndexOf("$(") > text.lastIndexOf(')')) {
                throw place.fault("$( is not closed; is the file cut short?");
            }
            if (isRead()) {
                define(new Setting(macro.group(1), text, place, false));
            }
        } else if (branch.matches()) {
            branch(branch.group(1).toLowerCase(Locale.ROOT), branch.group(2), place);
        } else if (use.matches()) {
            if (isRead() && use.group(1).equalsIgnoreCase("feature")) {
                features(use.group(2), place);
            }
        } else if (include.matches()) {
            if (isRead()) {
                include(include.group(1), configuration.expand(include.group(2), place), place);
            }
        } else {
            return REMARK.matcher(line).matches();
        }
        return true;
    }

    private void define(Setting setting) {
        configuration.define(setting);
        if (setting.name().matches("(?i)LOCAL_CONFIG_(FILE|DIR)") && !setting.text().isEmpty()) {
            configuration.note(
                    "The files of %s are not read; give each with --cluster, or the output of condor_config_val -summary."
                            .formatted(setting.name()));
        }
    }

    private String block(String tag, Place place) {
        StringBuilder text = new StringBuilder();
        while (at < lines.size()) {
            String line = lines.get(at++).strip();
            if (line.equals("@" + tag)) {
                return text.toString();
            }
            text.append(line.startsWith("#") ? "" : line).append(' ');
        }
        throw AdLines.cutShort(place, "this value has no closing @" + Texts.shorten(tag));
    }

    private void branch(String word, String condition, Place place) {
        boolean isOpen = isRead();
        Place start = place;
        if (!word.equals("if")) {
            if (branches.isEmpty()) {
                throw place.fault(word + " has no if above it");
            }
            Branch closed = branches.removeFirst();
            isOpen = closed.isOpen();
            start = closed.place();
        }
        if (!word.equals("endif")) {
            boolean holds = isOpen && (word.equals("else") || holds(condition, place));
            branches.addFirst(new Branch(start, holds, isOpen && !holds));
        }
    }

    private boolean holds(String written, Place place) {
        String condition = configuration.expand(written, place).toLowerCase(Locale.ROOT);
        boolean isNegated = condition.startsWith("!");
        String test = condition.substring(isNegated ? 1 : 0).strip();
        if (test.startsWith("defined")) {
            String name = test.substring("defined".length()).strip();
            return isNegated
                    == (written.contains("$(") ? name : configuration.text(name)).isEmpty();
        }
        if (test.startsWith("version")) {
            configuration.note(place + ": HTCondor is taken to be later than this version.");
            return isNegated != (test.contains(">") || test.contains("!="));
        }
        Optional<Long> truth =
                Configuration.evaluate(
                        "("
                                + test.replaceAll("^yes$", "true").replaceAll("^no$|^$", "false")
                                + ") ? 1 : 0",
                        ClassAd.EMPTY);
        if (truth.isEmpty()) {
            configuration.note(
                    place + ": the condition cannot be worked out, and is taken as false.");
        }
        return truth.map(value -> isNegated != (value == 1)).orElse(false);
    }

    private void features(String list, Place place) {
        if (list.lastIndexOf('(') > list.lastIndexOf(')')) {
            throw place.fault("( is not closed; is the file cut short?");
        }
        for (Matcher template = TEMPLATE.matcher(list); template.find(); ) {
            String arguments = Objects.requireNonNullElse(template.group(2), "");
            switch (template.group(1).toLowerCase(Locale.ROOT)) {
                case "gpus" ->
                        imply("MACHINE_RESOURCE_INVENTORY_GPUs", "condor_gpu_discovery", place);
                case "partitionableslot" -> {
                    String[] given = arguments.split(",", 2);
                    slots(argument(given, 0, "1"), "1", argument(given, 1, "100%"), true, place);
                }
                case "staticslots" -> {
                    String[] given = arguments.split(",", 3);
                    slots(
                            argument(given, 0, "1"),
                            argument(given, 1, "$(NUM_CPUS)"),
                            argument(given, 2, ""),
                            false,
                            place);
                }
                default -> {}
            }
        }
    }

    private static String argument(String[] given, int position, String usual) {
        return position < given.length && !given[position].isBlank()
                ? given[position].strip()
                : usual;
    }

    private void slots(
            String type, String count, String share, boolean isPartitionable, Place place) {
        imply("NUM_SLOTS_TYPE_" + type, count, place);
        imply("SLOT_TYPE_" + type, share, place);
        imply("SLOT_TYPE_" + type + "_PARTITIONABLE", String.valueOf(isPartitionable), place);
    }

    private void imply(String name, String text, Place place) {
        configuration.define(new Setting(name, text, place, true));
    }

    private void include(String options, String path, Place place) {
        if (depth == MAX_INCLUDE_DEPTH || includes.incrementAndGet() > MAX_INCLUDES) {
            throw place.fault(
                    "the limit is %d included files, %d deep; does one include itself?"
                            .formatted(MAX_INCLUDES, MAX_INCLUDE_DEPTH));
        }
        boolean isCommand =
                options.toLowerCase(Locale.ROOT).contains("command") || path.endsWith("|");
        Optional<Source> file = isCommand || path.isEmpty() ? Optional.empty() : source.open(path);
        file.ifPresentOrElse(
                found ->
                        new ConfigurationLines(found, configuration, depth + 1, includes).readAll(),
                () ->
                        configuration.note(
                                "%s: %s is left out, as it is %s."
                                        .formatted(
                                                place,
                                                Texts.quote(path),
                                                isCommand ? "a command" : "missing")));
    }
}
