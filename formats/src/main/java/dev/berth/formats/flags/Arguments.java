package dev.berth.formats.flags;

import dev.berth.formats.text.ShellWords;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What a command was given: its flags in order, the weakest first, and its operands. */
public record Arguments(List<Match> matches, List<String> operands) {
    public static final Arguments NONE = new Arguments(List.of(), List.of());

    public Arguments {
        matches = List.copyOf(matches);
        operands = List.copyOf(operands);
    }

    /** One flag that was set some other way, such as by an environment variable. */
    public static Arguments of(Flag flag, String value, String place) {
        boolean bare =
                flag.value() == Flag.Value.NONE
                        || (flag.value() == Flag.Value.OPTIONAL && value.isEmpty());
        String text = bare ? flag.dashed() : ShellWords.quote(flag.dashed() + "=" + value);
        return new Arguments(
                List.of(new Match(flag, bare ? "" : value, text, place, 0).allowed()), List.of());
    }

    public boolean has(Flag flag) {
        return match(flag).isPresent();
    }

    /** The last use of the flag, which is the one that counts. */
    public Optional<Match> match(Flag flag) {
        for (int at = matches.size() - 1; at >= 0; at--) {
            if (matches.get(at).is(flag)) {
                return Optional.of(matches.get(at));
            }
        }
        return Optional.empty();
    }

    /** The last value; an empty string when the flag was given without one. */
    public Optional<String> value(Flag flag) {
        return match(flag).map(Match::value);
    }

    /** The last value as read by {@code reader}, whose complaints are given the flag and place. */
    public <T> Optional<T> value(Flag flag, Function<String, T> reader) {
        return match(flag).map(match -> match.read(reader));
    }

    /** Every value of a flag that may repeat, in order. */
    public List<String> values(Flag flag) {
        return matches.stream().filter(match -> match.is(flag)).map(Match::value).toList();
    }

    /** These and then more from the same source, such as the next line of a script. */
    public Arguments followedBy(Arguments later) {
        List<Match> allMatches = new ArrayList<>(matches);
        allMatches.addAll(later.matches);
        List<String> allOperands = new ArrayList<>(operands);
        allOperands.addAll(later.operands);
        return new Arguments(allMatches, allOperands);
    }

    /**
     * These, with the flags that they leave unset taken from a weaker source: {@code
     * commandLine.over(environment).over(script)}. The operands are this side's alone.
     */
    public Arguments over(Arguments weaker) {
        int below = 1;
        for (Match match : matches) {
            below = Math.max(below, match.layer() + 1);
        }
        List<Match> all = new ArrayList<>();
        for (Match match : weaker.matches) {
            if (!has(match.flag())) {
                all.add(
                        new Match(
                                match.flag(),
                                match.value(),
                                match.text(),
                                match.place(),
                                match.layer() + below));
            }
        }
        all.addAll(matches);
        return new Arguments(all, operands);
    }
}
