package dev.berth.formats.condor.config;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Expression;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.text.Texts;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * An ad as a tool printed it. A value is parsed only when it is asked for, so that a pool's many
 * long expressions cost nothing and each fault has its line.
 */
final class ListedAd {
    record Entry(String name, String text, Place place) {
        Value value() {
            try {
                return Expression.parseOld(text).evaluate(ClassAd.EMPTY, ClassAd.EMPTY);
            } catch (BadInputException fault) {
                throw place.fault(
                        "the value of %s is damaged (%s); save the output again"
                                .formatted(Texts.shorten(name), fault.getMessage()));
            }
        }
    }

    private static final double MAX_AMOUNT = 1e15;

    private final NavigableMap<String, Entry> entries =
            new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    final Place start;
    final Place end;

    /** There must be at least one entry. */
    ListedAd(List<Entry> listed) {
        listed.forEach(entry -> entries.put(entry.name(), entry));
        start = listed.getFirst().place();
        end = listed.getLast().place();
    }

    boolean has(String name) {
        return entries.containsKey(name);
    }

    Optional<Entry> entry(String name) {
        return Optional.ofNullable(entries.get(name));
    }

    /**
     * Whether it has this name or one later in the alphabet, the order in which ads are printed.
     */
    boolean reaches(String name) {
        return entries.ceilingKey(name) != null;
    }

    Collection<Entry> startingWith(String prefix) {
        return entries.subMap(prefix, false, prefix + '\uffff', false).values();
    }

    /** Empty if it is missing or is not text. */
    String text(String name) {
        return entry(name).map(Entry::value).orElse(null) instanceof Value.Text(String text)
                ? text
                : "";
    }

    boolean isTrue(String name) {
        return entry(name).map(entry -> entry.value().isTrue()).orElse(false);
    }

    Optional<Long> amount(String name) {
        return entry(name).map(ListedAd::amount);
    }

    private static long amount(Entry entry) {
        return number(entry.value())
                .filter(number -> number >= 0 && number <= MAX_AMOUNT)
                .orElseThrow(
                        () ->
                                entry.place()
                                        .fault(
                                                "%s must be an amount, not %s"
                                                        .formatted(
                                                                entry.name(),
                                                                Texts.quote(entry.text()))))
                .longValue();
    }

    static Optional<Double> number(Value value) {
        return switch (value) {
            case Value.Whole(long whole) -> Optional.of((double) whole);
            case Value.Real(double real) -> Optional.of(real).filter(Double::isFinite);
            default -> Optional.empty();
        };
    }

    /** The ids in a value such as "GPU-1a, GPU-2b". Mail may have wrapped one. */
    List<String> ids(String name) {
        return Arrays.stream(text(name).replaceAll("\\s", "").split(",", -1))
                .filter(id -> !id.isEmpty())
                .toList();
    }
}
