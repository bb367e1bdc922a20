package dev.berth.formats.answer;

import dev.berth.formats.condor.CardAds;
import dev.berth.formats.condor.CardExpression;
import dev.berth.formats.condor.CardPredicates;
import dev.berth.formats.condor.classad.Expression;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.text.Texts;
import dev.berth.placement.answer.HostGroup;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.ClusterView;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Which clauses of a conflict's {@code --require-gpus} rule cards out, and what those cards have.
 */
final class CardFilters {
    private static final int MAX_TRIED = 32;
    private static final int MAX_CLAUSES = 3;
    private static final int MAX_PROPERTIES = 3;
    private static final int MAX_VALUES = 6;

    private static final Comparator<Value> BY_SIZE =
            Comparator.<Value>comparingDouble(
                            value ->
                                    switch (value) {
                                        case Value.Whole whole -> (double) whole.value();
                                        case Value.Real real -> real.value();
                                        default -> 0;
                                    })
                    .thenComparing(Value::print);

    /** The cards that fail a clause, each standing for so many like it. */
    private record Failure(Expression clause, Map<Device, Long> cards, boolean mistyped) {}

    private final Request conflict;
    private final List<Expression> clauses = new ArrayList<>();
    private final boolean readsIdentity;
    private final Function<Device, Value> answers;
    private final Map<Object, Boolean> passes = new HashMap<>();

    CardFilters(Request conflict) {
        this.conflict = conflict;
        conflict.all(DeviceFilter.class).forEach(filter -> clauses.addAll(clauses(filter)));
        CardExpression whole = new CardExpression(Expression.allOf(clauses));
        readsIdentity = whole.readsIdentity();
        answers = whole.answers();
    }

    /** The clauses that a suggestion leaves out. */
    static String dropped(DeviceFilter all, DeviceFilter kept) {
        List<Expression> dropped = new ArrayList<>(clauses(all));
        dropped.removeAll(clauses(kept));
        return Texts.shorten(Expression.allOf(dropped).print());
    }

    boolean any() {
        return !clauses.isEmpty();
    }

    boolean pass(Device device) {
        return !any()
                || !device.isGpu()
                || passes.computeIfAbsent(likeness(device), _ -> answers.apply(device).isTrue());
    }

    /** The view may hold no host but the groups' examples, as it does when a controller sent it. */
    List<String> sentences(List<HostGroup> groups, ClusterView view) {
        if (!any()) {
            return List.of();
        }
        Map<Device, Long> cards = cards(groups, view);
        // How many hosts each of several examples stands for is not known.
        boolean counted =
                groups.stream()
                        .allMatch(
                                group ->
                                        group.examples().size() == 1
                                                || group.examples().size() == group.hosts().size());
        List<Failure> failures =
                clauses.stream()
                        .distinct()
                        .limit(MAX_TRIED)
                        .map(clause -> failure(clause, cards))
                        .filter(failure -> !failure.cards().isEmpty())
                        .sorted(Comparator.comparingLong(failure -> -count(failure.cards())))
                        .toList();
        List<String> sentences = new ArrayList<>();
        failures.stream()
                .limit(MAX_CLAUSES)
                .forEach(failure -> describe(failure, count(cards), counted, sentences));
        if (failures.size() > 1 && failures.getFirst().cards().size() < cards.size()) {
            long left = cards.keySet().stream().filter(this::pass).mapToLong(cards::get).sum();
            if (left == 0) {
                sentences.add("No GPU meets all the clauses at once.");
            } else if (counted) {
                sentences.add("That leaves " + Words.count(left, "GPU") + ".");
            }
        }
        return sentences;
    }

    private static List<Expression> clauses(DeviceFilter filter) {
        return filter.language().equals(CardPredicates.LANGUAGE)
                ? Expression.parse(filter.text()).clauses()
                : List.of();
    }

    /** There may be a hundred thousand cards, of which a few differ. */
    private Object likeness(Device card) {
        return readsIdentity ? card : List.of(card.label(), card.memoryMib(), card.attributes());
    }

    /** The cards that the job could have but for the filter. */
    private Map<Device, Long> cards(List<HostGroup> groups, ClusterView view) {
        List<Predicate<Device>> asked = new ArrayList<>();
        for (Devices devices : conflict.all(Devices.class)) {
            devices.alternatives().forEach(option -> asked.add(Supplies.matching(option)));
        }
        conflict.all(Share.class)
                .forEach(share -> asked.add(Supplies.matching(Device.GPU, share.type())));
        Predicate<Device> wanted = asked.stream().reduce(Predicate::or).orElse(_ -> true);
        Map<Object, Device> examples = new HashMap<>();
        Map<Device, Long> cards = new LinkedHashMap<>();
        for (HostGroup group : groups) {
            long alike = group.examples().size() == 1 ? group.hosts().size() : 1;
            for (String host : group.examples()) {
                for (Device card : view.host(host).host().hardware().devices()) {
                    if (card.isGpu() && wanted.test(card)) {
                        cards.merge(
                                examples.computeIfAbsent(likeness(card), _ -> card),
                                alike,
                                Long::sum);
                    }
                }
            }
        }
        return cards;
    }

    private static long count(Map<Device, Long> cards) {
        return cards.values().stream().mapToLong(Long::longValue).sum();
    }

    private static Failure failure(Expression clause, Map<Device, Long> cards) {
        Function<Device, Value> answers = new CardExpression(clause).answers();
        Map<Device, Long> failed = new LinkedHashMap<>();
        boolean mistyped = false;
        for (Map.Entry<Device, Long> card : cards.entrySet()) {
            Value answer = answers.apply(card.getKey());
            if (!answer.isTrue()) {
                failed.put(card.getKey(), card.getValue());
                mistyped |= answer instanceof Value.Error || answer instanceof Value.Text;
            }
        }
        return new Failure(clause, failed, mistyped);
    }

    private static void describe(
            Failure failure, long total, boolean counted, List<String> sentences) {
        List<String> had = new ArrayList<>();
        List<String> unknown = new ArrayList<>();
        for (String property :
                failure.clause().references().stream().limit(MAX_PROPERTIES).toList()) {
            Set<Value> values = new HashSet<>();
            long unsaid = 0;
            for (Map.Entry<Device, Long> card : failure.cards().entrySet()) {
                Value value = CardAds.of(card.getKey()).value(property);
                if (value instanceof Value.Undefined) {
                    unsaid += card.getValue();
                } else {
                    values.add(value);
                }
            }
            String name = Texts.shorten(property);
            if (!values.isEmpty()) {
                had.add(
                        name
                                + " is "
                                + list(values.stream().sorted(BY_SIZE).toList())
                                + (unsaid > 0 ? ", or unknown" : ""));
            }
            if (unsaid > 0) {
                unknown.add(
                        name
                                + " is unknown for "
                                + (unsaid == total
                                        ? "every GPU"
                                        : counted ? Words.count(unsaid, "GPU") : "some GPUs")
                                + ": the hardware's description does not give it.");
            }
        }
        String clause = Texts.shorten(failure.clause().print());
        long failed = count(failure.cards());
        String verdict =
                failed < total
                        ? clause
                                + " rules out "
                                + (counted ? failed + " of the " + total : "some")
                                + " GPUs"
                        : (unknown.isEmpty() ? "No GPU meets " : "No GPU is known to meet ")
                                + clause;
        sentences.add(
                verdict
                        + (had.isEmpty()
                                ? ""
                                : (failed < total ? ", whose " : "; their ")
                                        + String.join(", and ", had))
                        + ".");
        sentences.addAll(unknown);
        if (failure.mistyped()) {
            sentences.add(
                    "That clause gives neither true nor false; write numbers without quotes, and"
                            + " text with them.");
        }
    }

    /** A long list keeps its end, since the largest value tells what could be asked for. */
    private static String list(List<Value> sorted) {
        List<String> printed = sorted.stream().map(value -> Texts.shorten(value.print())).toList();
        boolean numbers =
                sorted.stream()
                        .allMatch(
                                value ->
                                        value instanceof Value.Whole
                                                || value instanceof Value.Real);
        return numbers && sorted.size() > MAX_VALUES
                ? "from " + printed.getFirst() + " to " + printed.getLast()
                : Words.some(printed, MAX_VALUES, "or");
    }
}
