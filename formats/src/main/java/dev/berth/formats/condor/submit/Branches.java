package dev.berth.formats.condor.submit;

import dev.berth.formats.BadInputException;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The if, elif, else and endif lines of one file. */
final class Branches {
    private static final int MAX_DEPTH = 32;

    /** The HTCondor whose submit language this is. */
    private static final int[] VERSION = {25, 14, 1};

    private static final Pattern DEFINED = Pattern.compile("(?i)defined(?:\\s+(.*))?");
    private static final Pattern VERSION_TEST =
            Pattern.compile("(?i)version\\s*([<>=!]=|[<>])\\s*(\\d{1,4}(?:\\.\\d{1,4}){0,2})");

    /** {@code settled} is whether no later branch may be taken. */
    private record Open(String place, boolean active, boolean settled, boolean sawElse) {}

    private final Deque<Open> open = new ArrayDeque<>();
    private final Macros macros;

    Branches(Macros macros) {
        this.macros = macros;
    }

    /** Whether lines count here. */
    boolean isActive() {
        return open.isEmpty() || open.getFirst().active();
    }

    void begin(String condition, String place) {
        if (open.size() == MAX_DEPTH) {
            throw new BadInputException("if is nested more than " + MAX_DEPTH + " deep");
        }
        boolean taken = isActive() && holds(condition);
        open.push(new Open(place, taken, taken || !isActive(), false));
    }

    /** For else, the condition is empty. */
    void otherwise(Optional<String> condition) {
        Open last = end();
        if (last.sawElse()) {
            throw new BadInputException("the if at " + last.place() + " already has an else");
        }
        boolean taken = !last.settled() && condition.map(this::holds).orElse(true);
        open.push(new Open(last.place(), taken, taken || last.settled(), condition.isEmpty()));
    }

    void close() {
        end();
    }

    private Open end() {
        if (open.isEmpty()) {
            throw new BadInputException("no if comes before this line");
        }
        return open.pop();
    }

    void requireClosed() {
        if (!open.isEmpty()) {
            throw new BadInputException("this if has no endif").at(open.getFirst().place());
        }
    }

    private boolean holds(String condition) {
        String text = macros.expand(condition).strip();
        boolean negated = text.startsWith("!");
        String test = negated ? text.substring(1).strip() : text;
        Matcher defined = DEFINED.matcher(test);
        if (defined.matches()) {
            String name = Objects.requireNonNullElse(defined.group(1), "");
            return negated
                    == (name.matches("[A-Za-z_+][\\w.]*") ? macros.value(name).orElse("") : name)
                            .isEmpty();
        }
        Matcher version = VERSION_TEST.matcher(test);
        if (version.matches()) {
            int[] asked =
                    Stream.of(version.group(2).split("\\.", -1))
                            .mapToInt(Integer::parseInt)
                            .toArray();
            int order = Arrays.compare(Arrays.copyOf(VERSION, asked.length), asked);
            return negated != Constants.truth(order + version.group(1) + 0);
        }
        return test.isEmpty()
                ? negated
                : Constants.truthWord(test)
                        .map(truth -> truth != negated)
                        .orElseGet(() -> Constants.truth(text));
    }
}
