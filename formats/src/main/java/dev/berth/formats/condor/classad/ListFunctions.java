package dev.berth.formats.condor.classad;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Functions of lists, and of string lists such as "a, b, c". */
final class ListFunctions {
    static final String DELIMITERS = ", ";

    private ListFunctions() {}

    static void addTo(Functions table) {
        table.add("size", 1, 1, ListFunctions::size);
        table.add("member", 2, 2, ListFunctions::member);
        table.add(
                "identicalMember",
                2,
                2,
                call -> compareEach(call, Operator.IS, call.value(1), call.value(0), false));
        table.add("anyCompare", 3, 3, call -> compareEach(call, false));
        table.add("allCompare", 3, 3, call -> compareEach(call, true));
        addSummary(table, "Sum", ListFunctions::sum);
        addSummary(table, "Avg", ListFunctions::average);
        addSummary(table, "Min", numbers -> extreme(numbers, Operator.LESS));
        addSummary(table, "Max", numbers -> extreme(numbers, Operator.GREATER));
        table.add(
                "stringListSize",
                1,
                2,
                call -> call.onTexts(texts -> new Value.Whole(items(texts, 0, 1).size())));
        table.add(
                "stringListsIntersect",
                2,
                3,
                call ->
                        call.onTexts(
                                texts ->
                                        new Value.Bool(
                                                !Collections.disjoint(
                                                        new HashSet<>(items(texts, 0, 2)),
                                                        items(texts, 1, 2)))));
        for (String blind : List.of("", "I")) {
            Comparator<String> order =
                    blind.isEmpty() ? Comparator.naturalOrder() : String.CASE_INSENSITIVE_ORDER;
            table.add("stringList" + blind + "Member", 2, 3, call -> contains(call, order, false));
            table.add(
                    "stringList" + blind + "SubsetMatch",
                    2,
                    3,
                    call -> contains(call, order, true));
        }
    }

    /**
     * The items of the string list at one place among the arguments; the delimiters are optional.
     */
    static List<String> items(List<String> texts, int list, int delimiters) {
        BitSet cuts =
                TextFunctions.letters(
                        delimiters < texts.size() ? texts.get(delimiters) : DELIMITERS);
        String text = texts.get(list);
        List<String> items = new ArrayList<>();
        int start = 0;
        for (int at = 0; at <= text.length(); at++) {
            if (at == text.length() || cuts.get(text.charAt(at))) {
                String item = text.substring(start, at).strip();
                if (!item.isEmpty()) {
                    items.add(item);
                }
                start = at + 1;
            }
        }
        return items;
    }

    private static Value size(Invocation call) {
        return switch (call.value(0)) {
            case Value.Text text ->
                    new Value.Whole(text.value().getBytes(StandardCharsets.UTF_8).length);
            case Value.Items items -> new Value.Whole(items.values().size());
            case Value.Ad ad -> new Value.Whole(ad.value().entries().size());
            default -> call.mismatch();
        };
    }

    private static Value member(Invocation call) {
        return call.value(0) instanceof Value.Text || Arithmetic.isNumber(call.value(0))
                ? compareEach(call, Operator.EQUAL, call.value(1), call.value(0), false)
                : call.mismatch();
    }

    private static Value compareEach(Invocation call, boolean all) {
        Operator operator =
                call.value(0) instanceof Value.Text text ? Operator.written(text.value()) : null;
        return operator == null || !operator.compares()
                ? call.mismatch()
                : compareEach(call, operator, call.value(1), call.value(2), all);
    }

    private static Value compareEach(
            Invocation call, Operator operator, Value list, Value other, boolean all) {
        if (!(list instanceof Value.Items items)) {
            return call.mismatch();
        }
        for (Value item : items.values()) {
            if (Arithmetic.apply(operator, item, other).isTrue() != all) {
                return new Value.Bool(!all);
            }
        }
        return new Value.Bool(all);
    }

    private static void addSummary(
            Functions table, String name, Function<List<Value>, Value> summary) {
        table.add(
                name.toLowerCase(Locale.ROOT),
                1,
                1,
                call ->
                        call.value(0) instanceof Value.Items items
                                ? summarize(items.values(), summary)
                                : call.mismatch());
        table.add(
                "stringList" + name,
                1,
                2,
                call ->
                        call.onTexts(
                                texts ->
                                        summarize(
                                                items(texts, 0, 1).stream()
                                                        .map(
                                                                item ->
                                                                        NumberFunctions.number(
                                                                                new Value.Text(
                                                                                        item)))
                                                        .toList(),
                                                summary)));
    }

    private static Value summarize(List<Value> values, Function<List<Value>, Value> summary) {
        List<Value> numbers =
                values.stream().filter(value -> !(value instanceof Value.Undefined)).toList();
        return numbers.stream().allMatch(Arithmetic::isNumber)
                ? summary.apply(numbers)
                : new Value.Error();
    }

    private static Value sum(List<Value> numbers) {
        Value sum = new Value.Whole(0);
        for (Value number : numbers) {
            sum = Arithmetic.apply(Operator.PLUS, sum, number);
        }
        return sum;
    }

    private static Value average(List<Value> numbers) {
        return numbers.isEmpty()
                ? new Value.Whole(0)
                : Arithmetic.apply(Operator.DIVIDE, sum(numbers), new Value.Real(numbers.size()));
    }

    private static Value extreme(List<Value> numbers, Operator beats) {
        Value best = numbers.isEmpty() ? new Value.Undefined() : numbers.getFirst();
        boolean anyReal = false;
        for (Value number : numbers) {
            best = Arithmetic.apply(beats, number, best).isTrue() ? number : best;
            anyReal |= number instanceof Value.Real;
        }
        return anyReal ? new Value.Real(Arithmetic.real(best)) : best;
    }

    /** Unlike the other functions, these take an undefined list for an empty one. */
    private static Value contains(Invocation call, Comparator<String> order, boolean subset) {
        List<String> texts = new ArrayList<>();
        for (Value value : call.values()) {
            if (!(value instanceof Value.Text || value instanceof Value.Undefined)) {
                return new Value.Error();
            }
            texts.add(
                    value instanceof Value.Text text
                            ? text.value()
                            : texts.size() < 2 ? "" : DELIMITERS);
        }
        if (call.value(0) instanceof Value.Undefined && call.value(1) instanceof Value.Undefined) {
            return new Value.Undefined();
        }
        Set<String> known = new TreeSet<>(order);
        known.addAll(items(texts, 1, 2));
        return new Value.Bool(known.containsAll(subset ? items(texts, 0, 2) : texts.subList(0, 1)));
    }
}
