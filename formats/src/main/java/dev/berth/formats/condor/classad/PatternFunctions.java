package dev.berth.formats.condor.classad;

import dev.berth.formats.BadInputException;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Functions of regular expressions. Each takes the pattern first and optional options last. */
final class PatternFunctions {
    private static final Pattern NAMES =
            Pattern.compile(
                    "regexp(s|Member)?|replace(All)?|stringList_regexpMember",
                    Pattern.CASE_INSENSITIVE);

    private PatternFunctions() {}

    static void addTo(Functions table) {
        table.add(
                "regexp",
                2,
                3,
                call -> call.onTexts(texts -> anyMatches(call, 2, texts.subList(1, 2))));
        table.add("regexpMember", 2, 3, PatternFunctions::member);
        table.add(
                "stringList_regexpMember",
                2,
                4,
                call ->
                        call.onTexts(
                                texts -> anyMatches(call, 3, ListFunctions.items(texts, 1, 2))));
        Map.of("regexps", "", "replace", "f", "replaceAll", "fg")
                .forEach(
                        (name, options) ->
                                table.add(
                                        name,
                                        3,
                                        4,
                                        call ->
                                                call.onTexts(
                                                        texts ->
                                                                withPattern(
                                                                        call,
                                                                        3,
                                                                        pattern ->
                                                                                replace(
                                                                                        pattern,
                                                                                        texts,
                                                                                        options,
                                                                                        call.evaluation
                                                                                                .budget)))));
    }

    /** Refuses a pattern that is written out in the call and cannot be read. */
    static void check(Syntax.Call call) {
        if (NAMES.matcher(call.name()).matches()
                && call.arguments().getFirst() instanceof Syntax.Literal(Value.Text pattern)) {
            RegexParser.parse(pattern.value(), "");
        }
    }

    private static Value withPattern(Invocation call, int optionsAt, Function<Regex, Value> use) {
        Value given = optionsAt < call.count() ? call.value(optionsAt) : new Value.Text("");
        if (!(call.value(0) instanceof Value.Text pattern && given instanceof Value.Text options)) {
            return call.mismatch();
        }
        try {
            call.evaluation.budget.spend(pattern.value().length());
            return use.apply(
                    new Regex(
                            RegexParser.parse(pattern.value(), options.value()),
                            call.evaluation.budget));
        } catch (BadInputException _) {
            return new Value.Error();
        }
    }

    private static Value anyMatches(Invocation call, int optionsAt, List<String> texts) {
        return withPattern(
                call,
                optionsAt,
                pattern -> new Value.Bool(texts.stream().anyMatch(text -> pattern.find(text, 0))));
    }

    private static Value member(Invocation call) {
        if (!(call.value(1) instanceof Value.Items items)) {
            return call.mismatch();
        }
        List<String> texts = new ArrayList<>();
        for (Value item : items.values()) {
            if (item instanceof Value.Text text) {
                texts.add(text.value());
            } else if (!(item instanceof Value.Undefined)) {
                return new Value.Error();
            }
        }
        return anyMatches(call, 2, texts);
    }

    /** Option f keeps the text around a match, and g goes on after the first. */
    private static Value replace(Regex pattern, List<String> texts, String implied, Budget budget) {
        String options = implied + (texts.size() > 3 ? texts.get(3).toLowerCase(Locale.ROOT) : "");
        boolean full = options.contains("f");
        boolean global = options.contains("g");
        String text = texts.get(1);
        String template = texts.get(2);
        StringBuilder out = new StringBuilder();
        int copied = 0;
        int from = 0;
        while (pattern.find(text, from)) {
            out.append(text, copied, full ? pattern.start() : copied);
            budget.spend(template.length());
            for (int at = 0; at < template.length(); at++) {
                if (template.charAt(at) == '\\'
                        && at + 1 < template.length()
                        && Lexer.isDigit(template.charAt(at + 1))) {
                    String group = pattern.group(template.charAt(++at) - '0');
                    budget.spendOnText(group.length());
                    out.append(group);
                } else {
                    out.append(template.charAt(at));
                }
            }
            copied = pattern.end();
            from = Math.max(copied, pattern.start() + 1);
            if (!global) {
                break;
            }
        }
        return new Value.Text(
                out.append(text, full ? copied : text.length(), text.length()).toString());
    }
}
