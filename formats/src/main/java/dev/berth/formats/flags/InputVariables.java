package dev.berth.formats.flags;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A table of environment variables that stand for flags. Use it as in {@code
 * commandLine.over(table.read(environment)).over(script)}.
 */
public final class InputVariables {
    private static final Pattern TRUE = Pattern.compile("(?i)|yes|[+-]?0*[1-9]\\d*");

    private record Entry(String variable, Flag flag) {}

    private final List<Flag> flags;
    private final List<Entry> entries;

    private InputVariables(List<Flag> flags, List<Entry> entries) {
        this.flags = flags;
        this.entries = entries;
    }

    /** An empty table for a command with these flags. */
    public static InputVariables of(List<Flag> flags) {
        return new InputVariables(List.copyOf(flags), List.of());
    }

    /**
     * Adds variables named after their flags: {@code SBATCH_} and {@code job-name} give
     * SBATCH_JOB_NAME.
     */
    public InputVariables prefixed(String prefix, String... flagNames) {
        InputVariables table = this;
        for (String name : flagNames) {
            table = table.with(prefix + name.toUpperCase(Locale.ROOT).replace('-', '_'), name);
        }
        return table;
    }

    /** Adds one variable. Of two that are set for one flag, the later in the table counts. */
    public InputVariables with(String variable, String flagName) {
        Flag flag =
                flags.stream()
                        .filter(known -> known.name().equals(flagName))
                        .findFirst()
                        .orElseThrow(
                                () -> new IllegalArgumentException("there is no flag " + flagName));
        List<Entry> more = new ArrayList<>(entries);
        more.add(new Entry(variable, flag));
        return new InputVariables(flags, more);
    }

    /**
     * The flags that the environment sets, each with its variable as its place. One without a value
     * is set by an empty variable, "yes" or a number but 0. One that needs a value is not set by an
     * empty variable.
     */
    public Arguments read(Map<String, String> environment) {
        Arguments all = Arguments.NONE;
        for (Entry entry : entries) {
            String value = environment.get(entry.variable());
            if (value != null && sets(entry.flag(), value)) {
                all = all.followedBy(Arguments.of(entry.flag(), value, entry.variable()));
            }
        }
        return all;
    }

    private static boolean sets(Flag flag, String value) {
        return switch (flag.value()) {
            case NONE -> TRUE.matcher(value).matches();
            case OPTIONAL -> true;
            case REQUIRED -> !value.isEmpty();
        };
    }
}
