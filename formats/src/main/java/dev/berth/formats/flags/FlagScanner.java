package dev.berth.formats.flags;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;

import org.jspecify.annotations.Nullable;

import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Stack;
import java.util.TreeMap;

/**
 * A picocli model for one thread at a time. Picocli finds the flags and undoes bundles. Values and
 * prefixes are taken here, because its rules for them are not getopt's; so its options never hold a
 * value that the next caller could see.
 */
final class FlagScanner {
    private final NavigableMap<String, Flag> byName = new TreeMap<>();
    private final boolean stopsAtOperand;
    private final CommandLine model;

    private final List<Match> matches = new ArrayList<>();
    private final List<String> operands = new ArrayList<>();
    private List<String> words = List.of();
    private String place = "";
    private int wordsTaken;

    FlagScanner(List<Flag> flags, boolean stopsAtOperand) {
        this.stopsAtOperand = stopsAtOperand;
        CommandSpec command = CommandSpec.create().interpolateVariables(false);
        for (Flag flag : flags) {
            List<String> names = new ArrayList<>(List.of(flag.dashed()));
            flag.aliases().forEach(alias -> names.add("--" + alias));
            names.forEach(name -> byName.put(name, flag));
            flag.shortName().ifPresent(letter -> names.add("-" + letter));
            command.addOption(
                    OptionSpec.builder(names.toArray(String[]::new))
                            .type(String.class)
                            .arity("0..1")
                            .hasInitialValue(false)
                            .parameterConsumer((rest, _, _) -> takeFlag(flag, rest))
                            .build());
        }
        command.addPositional(
                PositionalParamSpec.builder()
                        .index("0..*")
                        .arity("0..*")
                        .type(String[].class)
                        .hasInitialValue(false)
                        .parameterConsumer((rest, _, _) -> takeOther(rest))
                        .build());
        command.parser()
                .expandAtFiles(false)
                .trimQuotes(false)
                .overwrittenOptionsAllowed(true)
                .unmatchedOptionsArePositionalParams(true)
                .unmatchedArgumentsAllowed(true)
                .stopAtUnmatched(true);
        model = new CommandLine(command);
    }

    Arguments scan(List<String> given, String givenPlace) {
        words = given;
        place = givenPlace;
        wordsTaken = 0;
        try {
            List<String> unmatched = model.parseArgs(given.toArray(String[]::new)).unmatched();
            if (!unmatched.isEmpty()) {
                // Only the tail of a bundle can be left over, and its first letter is the fault.
                throw unknown(unmatched.getFirst().substring(0, 2));
            }
            return new Arguments(matches, operands);
        } catch (CommandLine.ParameterException failure) {
            throw failure.getCause() instanceof BadInputException fault
                    ? fault
                    : new BadInputException(Texts.printable(String.valueOf(failure.getMessage())));
        } finally {
            words = List.of();
            matches.clear();
            operands.clear();
        }
    }

    /** Picocli has pushed back whatever followed the flag's name in the same word. */
    private void takeFlag(Flag flag, Stack<String> rest) {
        int top = words.size() - rest.size();
        boolean split = !rest.isEmpty() && !rest.peek().equals(words.get(top));
        String word = words.get(split ? top : top - 1);
        if (word.startsWith("--")) {
            take(flag, flag.dashed(), split ? rest.pop() : null, rest);
        } else {
            boolean attached = split && flag.value() != Flag.Value.NONE;
            take(flag, "-" + flag.shortName().orElseThrow(), attached ? rest.pop() : null, rest);
        }
    }

    private void take(Flag flag, String name, @Nullable String attached, Stack<String> rest) {
        if (attached != null && flag.value() == Flag.Value.NONE) {
            throw new MisusedFlagException(
                    "option '" + name + "' doesn't allow an argument",
                    name + " takes no value; write just " + name);
        }
        String value = attached;
        String joint = name.startsWith("--") ? "=" : "";
        if (value == null && flag.value() == Flag.Value.REQUIRED) {
            if (rest.isEmpty()) {
                throw new MisusedFlagException(
                        name.startsWith("--")
                                ? "option '" + name + "' requires an argument"
                                : "option requires an argument -- '" + name.substring(1) + "'",
                        name + " needs a value; write " + flag.dashed() + "=" + flag.label());
            }
            value = rest.pop();
            joint = joint.isEmpty() ? " " : joint;
        }
        String text = value == null ? name : name + joint + ShellWords.quote(value);
        // The parser adds the place to whatever is thrown here.
        Match match = new Match(flag, value == null ? "" : value, text, "", 0).allowed();
        matches.add(new Match(flag, match.value(), text, place, 0));
        wordsTaken = words.size() - rest.size();
    }

    /** Takes a word that is no flag's whole name: a prefix of one, a mistake, or an operand. */
    private void takeOther(Stack<String> rest) {
        boolean afterDoubleDash = words.size() - rest.size() > wordsTaken;
        if (afterDoubleDash || !isFlag(rest.peek())) {
            while (!rest.isEmpty() && (afterDoubleDash || stopsAtOperand || !isFlag(rest.peek()))) {
                operands.add(rest.pop());
            }
            wordsTaken = words.size() - rest.size();
            return;
        }
        String word = rest.pop();
        int equals = word.indexOf('=');
        Flag flag = byPrefix(equals < 0 ? word : word.substring(0, equals));
        take(flag, flag.dashed(), equals < 0 ? null : word.substring(equals + 1), rest);
    }

    private Flag byPrefix(String prefix) {
        List<Flag> candidates =
                byName.subMap(prefix, prefix + Character.MAX_VALUE).values().stream()
                        .distinct()
                        .toList();
        if (candidates.isEmpty() || prefix.length() <= 2) {
            throw unknown(prefix);
        }
        if (candidates.size() > 1) {
            List<String> names = candidates.stream().map(Flag::dashed).toList();
            throw new UnknownFlagException(
                    prefix,
                    "option '"
                            + prefix
                            + "' is ambiguous; possibilities: '"
                            + String.join("' '", names)
                            + "'",
                    prefix + " could be any of " + String.join(", ", names));
        }
        return candidates.getFirst();
    }

    private UnknownFlagException unknown(String typed) {
        String bare = typed.replaceFirst("^\\p{Pd}+", "");
        List<String> known = byName.keySet().stream().map(name -> name.substring(2)).toList();
        String advice =
                Spelling.nearest(bare, known)
                        .map(meant -> "did you mean --" + meant + "?")
                        .orElse("--help lists the flags");
        return new UnknownFlagException(
                typed,
                typed.matches("-[^-].*")
                        ? "invalid option -- '"
                                + Texts.printable(
                                        typed.substring(1, typed.offsetByCodePoints(1, 1)))
                                + "'"
                        : "unrecognized option '" + Texts.shorten(typed) + "'",
                "unknown flag " + Texts.shorten(typed) + "; " + advice);
    }

    /** Any kind of dash counts, so that a flag mangled by a word processor gets a message. */
    private static boolean isFlag(String word) {
        return word.length() > 1 && Character.getType(word.charAt(0)) == Character.DASH_PUNCTUATION;
    }
}
