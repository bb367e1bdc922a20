package dev.berth.formats.condor.classad;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;

/** Functions of text, and of version numbers. */
final class TextFunctions {
    private TextFunctions() {}

    static void addTo(Functions table) {
        table.add(
                "string", 1, 1, call -> call.onPrinted(texts -> new Value.Text(texts.getFirst())));
        table.add(
                "strcat",
                0,
                Functions.MANY,
                call -> call.onPrinted(texts -> new Value.Text(String.join("", texts))));
        table.add(
                "toUpper",
                1,
                1,
                call ->
                        call.onPrinted(
                                texts ->
                                        new Value.Text(texts.getFirst().toUpperCase(Locale.ROOT))));
        table.add(
                "toLower",
                1,
                1,
                call ->
                        call.onPrinted(
                                texts ->
                                        new Value.Text(texts.getFirst().toLowerCase(Locale.ROOT))));
        table.add("join", 1, Functions.MANY, TextFunctions::join);
        table.add("substr", 2, 3, TextFunctions::substring);
        table.add("split", 1, 2, call -> neverUndefined(call.onTexts(TextFunctions::split)));
        table.add(
                "splitUserName",
                1,
                1,
                call -> neverUndefined(call.onTexts(texts -> splitAtSign(texts.getFirst(), true))));
        table.add(
                "splitSlotName",
                1,
                1,
                call ->
                        neverUndefined(
                                call.onTexts(texts -> splitAtSign(texts.getFirst(), false))));
        Map.<String, Comparator<String>>of(
                        "strcmp",
                        Comparator.naturalOrder(),
                        "stricmp",
                        String.CASE_INSENSITIVE_ORDER,
                        "versioncmp",
                        TextFunctions::compareVersions)
                .forEach(
                        (name, order) ->
                                table.add(
                                        name,
                                        2,
                                        2,
                                        call ->
                                                call.onPrinted(
                                                        texts ->
                                                                new Value.Whole(
                                                                        Integer.signum(
                                                                                order.compare(
                                                                                        texts.get(
                                                                                                0),
                                                                                        texts.get(
                                                                                                1)))))));
        Map.<String, IntPredicate>of(
                        "versionGT", order -> order > 0,
                        "versionGE", order -> order >= 0,
                        "versionLT", order -> order < 0,
                        "versionLE", order -> order <= 0,
                        "versionEQ", order -> order == 0)
                .forEach(
                        (name, holds) ->
                                table.add(
                                        name,
                                        2,
                                        2,
                                        call ->
                                                call.onPrinted(
                                                        texts ->
                                                                new Value.Bool(
                                                                        holds.test(
                                                                                compareVersions(
                                                                                        texts.get(
                                                                                                0),
                                                                                        texts.get(
                                                                                                1)))))));
        table.add(
                "version_in_range",
                3,
                3,
                call ->
                        call.onPrinted(
                                texts ->
                                        new Value.Bool(
                                                compareVersions(texts.get(1), texts.get(0)) <= 0
                                                        && compareVersions(
                                                                        texts.get(0), texts.get(2))
                                                                <= 0)));
    }

    static BitSet letters(String text) {
        BitSet letters = new BitSet();
        text.chars().forEach(letters::set);
        return letters;
    }

    private static Value neverUndefined(Value value) {
        return value instanceof Value.Undefined ? new Value.Error() : value;
    }

    private static Value join(Invocation call) {
        List<Value> values = call.values();
        String separator =
                values.size() > 1 && !(values.getFirst() instanceof Value.Undefined)
                        ? call.printed(values.getFirst())
                        : "";
        List<Value> parts = values.subList(1, values.size());
        if (values.size() <= 2 && values.getLast() instanceof Value.Items items) {
            parts = items.values();
        } else if (values.size() == 1) {
            return call.mismatch();
        }
        if (values.contains(new Value.Error()) || parts.contains(new Value.Error())) {
            return new Value.Error();
        }
        call.evaluation.budget.spendOnText((long) separator.length() * parts.size());
        List<String> texts =
                parts.stream()
                        .filter(part -> !(part instanceof Value.Undefined))
                        .map(call::printed)
                        .toList();
        return texts.isEmpty() && !parts.isEmpty()
                ? new Value.Undefined()
                : new Value.Text(String.join(separator, texts));
    }

    private static Value substring(Invocation call) {
        Value count = call.count() == 3 ? call.value(2) : new Value.Whole(Integer.MAX_VALUE);
        if (call.value(0) instanceof Value.Text(String text)
                && call.value(1) instanceof Value.Whole(long offset)
                && count instanceof Value.Whole(long length)) {
            int start = Math.clamp(offset < 0 ? text.length() + offset : offset, 0, text.length());
            long end =
                    length < 0 ? text.length() + length : start + Math.min(length, text.length());
            return new Value.Text(text.substring(start, Math.clamp(end, start, text.length())));
        }
        return call.mismatch();
    }

    /**
     * A run of delimiters is one cut, but a repeated one that is not a blank encloses an empty
     * item.
     */
    private static Value split(List<String> texts) {
        String text = texts.getFirst();
        BitSet cuts = letters(texts.size() > 1 ? texts.get(1) : ", \t\r\n");
        List<Value> items = new ArrayList<>();
        int start = 0;
        int lastCut = -1;
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (cuts.get(next)) {
                if (at > start || next == lastCut) {
                    items.add(new Value.Text(text.substring(start, at)));
                    lastCut = -1;
                }
                lastCut = Character.isWhitespace(next) ? lastCut : next;
                start = at + 1;
            }
        }
        if (start < text.length()) {
            items.add(new Value.Text(text.substring(start)));
        }
        return new Value.Items(items);
    }

    private static Value splitAtSign(String name, boolean bareIsFirst) {
        int sign = name.indexOf('@');
        String whole = sign >= 0 ? name : bareIsFirst ? name + "@" : "@" + name;
        int cut = whole.indexOf('@');
        return new Value.Items(
                List.of(
                        new Value.Text(whole.substring(0, cut)),
                        new Value.Text(whole.substring(cut + 1))));
    }

    /** Runs of digits compare as numbers, except that one with a leading zero is a fraction. */
    private static int compareVersions(String left, String right) {
        int at = 0;
        while (at < left.length() && at < right.length() && left.charAt(at) == right.charAt(at)) {
            at++;
        }
        while (at > 0 && Lexer.isDigit(left.charAt(at - 1))) {
            at--;
        }
        int leftDigits = digitsAt(left, at);
        int rightDigits = digitsAt(right, at);
        boolean numbers =
                leftDigits > 0
                        && rightDigits > 0
                        && left.charAt(at) != '0'
                        && right.charAt(at) != '0';
        return numbers && leftDigits != rightDigits
                ? leftDigits - rightDigits
                : left.compareTo(right);
    }

    private static int digitsAt(String text, int start) {
        int end = start;
        while (end < text.length() && Lexer.isDigit(text.charAt(end))) {
            end++;
        }
        return end - start;
    }
}
