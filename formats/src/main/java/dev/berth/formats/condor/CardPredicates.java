package dev.berth.formats.condor;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Expression;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Requirement.DeviceFilter;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads the ClassAd expressions of {@code --require-gpus} for the placer. */
public final class CardPredicates implements DevicePredicates {
    public static final String LANGUAGE = "classad";
    public static final DevicePredicates INSTANCE = new CardPredicates();

    private static final int MAX_CHARACTERS = 16_384;
    private static final int MAX_CLAUSES_DROPPED_FROM = 6;
    private static final int MAX_OFFERED = 20;

    /** What condor_gpu_discovery reports. These are never a typo, even where no card has them. */
    private static final List<String> STANDARD =
            List.of(
                    "Capability",
                    "GlobalMemoryMb",
                    "DeviceName",
                    "DeviceUuid",
                    "DevicePciBusId",
                    "Id",
                    "ECCEnabled",
                    "DriverVersion",
                    "MaxSupportedVersion",
                    "ComputeUnits",
                    "ClockMhz",
                    "CoresPerCU");

    private CardPredicates() {}

    /** The requirement for GPUs that satisfy an expression in the new syntax. */
    public static DeviceFilter filter(String expression) {
        return new DeviceFilter(Device.GPU, LANGUAGE, expression.strip());
    }

    @Override
    public Compiled compile(String language, String text) {
        return compileChecked(language, text, _ -> {});
    }

    @Override
    public Compiled compile(String language, String text, Supplier<Stream<Device>> devices) {
        return compileChecked(language, text, expression -> checkProperties(expression, devices));
    }

    private static Compiled compileChecked(
            String language, String text, Consumer<Expression> check) {
        if (!language.equals(LANGUAGE)) {
            return NONE.compile(language, text);
        }
        try {
            CardExpression test = new CardExpression(read(text));
            check.accept(test.expression());
            Function<Device, Value> answers = test.answers();
            return new Accepted(card -> answers.apply(card).isTrue(), test.readsIdentity());
        } catch (BadInputException fault) {
            return new Rejected(fault.getMessage());
        }
    }

    /** The expression without one of its clauses, and then, if it has few, without two. */
    @Override
    public List<String> looser(String language, String text) {
        List<Expression> clauses = Expression.parse(text).clauses();
        List<String> looser = new ArrayList<>();
        for (int one = Math.min(clauses.size(), MAX_OFFERED) - 1;
                one >= 0 && clauses.size() > 1;
                one--) {
            looser.add(without(clauses, one));
        }
        if (clauses.size() > 2 && clauses.size() <= MAX_CLAUSES_DROPPED_FROM) {
            for (int one = clauses.size() - 1; one > 0; one--) {
                for (int other = one - 1; other >= 0; other--) {
                    looser.add(without(clauses, one, other));
                }
            }
        }
        return looser;
    }

    private static String without(List<Expression> clauses, int... lastFirst) {
        List<Expression> rest = new ArrayList<>(clauses);
        for (int position : lastFirst) {
            rest.remove(position);
        }
        return Expression.allOf(rest).print();
    }

    private static Expression read(String text) {
        if (text.length() > MAX_CHARACTERS) {
            throw new BadInputException(
                    "the expression is too long; the limit is " + MAX_CHARACTERS + " characters");
        }
        Expression expression = Expression.parse(text);
        expression.checkCalls();
        for (String function : List.of("time", "random", "eval")) {
            if (expression.functions().contains(function)) {
                throw new BadInputException(
                        function
                                + "() cannot be used here; name the card's own properties, as in"
                                + " Capability >= 8");
            }
        }
        if (expression.references().isEmpty()
                && expression.evaluate(ClassAd.EMPTY, ClassAd.EMPTY) instanceof Value.Text) {
            throw new BadInputException(
                    "this is text and not a test; drop the quotes around it, or write DeviceName =="
                            + " \"...\"");
        }
        return expression;
    }

    private static void checkProperties(Expression expression, Supplier<Stream<Device>> cards) {
        Set<String> unknown = expression.references();
        STANDARD.forEach(unknown::remove);
        if (unknown.isEmpty()) {
            return;
        }
        Set<String> own = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        cards.get().forEach(card -> own.addAll(card.attributes().keySet()));
        STANDARD.forEach(own::remove);
        List<String> known = Stream.concat(STANDARD.stream(), own.stream()).toList();
        for (String name : unknown) {
            if (!own.contains(name)) {
                throw new BadInputException(
                        "GPUs have no property "
                                + Texts.quote(name)
                                + "; "
                                + meant(name, known)
                                        .map(meant -> "did you mean " + meant + "?")
                                        .orElse("text goes in double quotes.")
                                + " The properties are "
                                + String.join(
                                        ", ",
                                        known.stream()
                                                .limit(MAX_OFFERED)
                                                .map(Texts::shorten)
                                                .toList()));
            }
        }
    }

    /** Besides slips, there are parts such as Memory, and the flat form's CUDACapability. */
    private static Optional<String> meant(String name, List<String> known) {
        String typed =
                name.toLowerCase(Locale.ROOT)
                        .replaceFirst("^(cuda\\d*|gpus?|compute(?=_?c))_?", "");
        return Spelling.nearest(typed, known)
                .or(
                        () ->
                                known.stream()
                                        .filter(
                                                real ->
                                                        typed.length() > 2
                                                                && real.toLowerCase(Locale.ROOT)
                                                                        .contains(typed))
                                        .findFirst());
    }
}
