package dev.berth.formats.condor.classad;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** The table of functions, and those that work on expressions rather than values. */
final class Functions {
    static final int MANY = Integer.MAX_VALUE;

    private record Definition(int least, int most, Function<Invocation, Value> body) {
        boolean takes(Syntax.Call call) {
            return call.arguments().size() >= least && call.arguments().size() <= most;
        }
    }

    private static final Functions ALL = new Functions();

    private final Map<String, Definition> definitions =
            new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private Functions() {
        Map.of(
                        "isUndefined", Value.Undefined.class,
                        "isError", Value.Error.class,
                        "isBoolean", Value.Bool.class,
                        "isInteger", Value.Whole.class,
                        "isReal", Value.Real.class,
                        "isString", Value.Text.class,
                        "isList", Value.Items.class,
                        "isClassAd", Value.Ad.class)
                .forEach(
                        (name, type) ->
                                add(
                                        name,
                                        1,
                                        1,
                                        call -> new Value.Bool(type.isInstance(call.value(0)))));
        add("ifThenElse", 3, 3, call -> call.evaluation.choose(call.arguments, call.scope));
        add("eval", 1, 1, call -> call.onPrinted(texts -> eval(texts.getFirst(), call)));
        add("unparse", 1, 1, Functions::unparse);
        add("debug", 1, 1, call -> call.value(0));
        add("time", 0, 0, call -> call.evaluation.time());
        add("countMatches", 2, 2, Functions::countMatches);
        add("evalInEachContext", 2, 2, Functions::inEachContext);
        NumberFunctions.addTo(this);
        ListFunctions.addTo(this);
        TextFunctions.addTo(this);
        PatternFunctions.addTo(this);
    }

    void add(String name, int least, int most, Function<Invocation, Value> body) {
        definitions.put(name, new Definition(least, most, body));
    }

    static Value call(Syntax.Call call, Evaluation evaluation, Evaluation.Scope scope) {
        Definition definition = ALL.definitions.get(call.name());
        return definition == null || !definition.takes(call)
                ? new Value.Error()
                : definition.body().apply(new Invocation(call.arguments(), evaluation, scope));
    }

    static Set<String> names() {
        return Collections.unmodifiableSet(ALL.definitions.keySet());
    }

    static void check(Syntax.Call call) {
        Definition definition = ALL.definitions.get(call.name());
        if (definition == null) {
            throw new BadInputException(
                    "there is no function "
                            + Texts.quote(call.name())
                            + Spelling.nearest(call.name(), names())
                                    .map(meant -> "; did you mean " + meant + "?")
                                    .orElse("; docs/classads.md lists them"));
        }
        if (!definition.takes(call)) {
            String range =
                    definition.most() == MANY
                            ? " or more"
                            : definition.most() > definition.least()
                                    ? " to " + definition.most()
                                    : "";
            throw new BadInputException(
                    call.name()
                            + "() takes "
                            + definition.least()
                            + range
                            + (definition.most() == 1 ? " argument" : " arguments")
                            + ", not "
                            + call.arguments().size());
        }
        PatternFunctions.check(call);
    }

    private static Value eval(String text, Invocation call) {
        call.evaluation.budget.spend(text.length());
        call.evaluation.requireRoomToParse();
        try {
            return call.evaluation.evaluate(Parser.expression(text, false), call.scope);
        } catch (BadInputException _) {
            return new Value.Error();
        }
    }

    private static Value unparse(Invocation call) {
        Syntax name = call.arguments.getFirst();
        if (!(name instanceof Syntax.Reference || name instanceof Syntax.Selection)) {
            return new Value.Error();
        }
        return new Value.Text(
                call.evaluation
                        .definition(name, call.scope)
                        .map(call.evaluation::print)
                        .orElse(""));
    }

    private static Value countMatches(Invocation call) {
        return switch (inEachContext(call)) {
            case Value.Items results ->
                    new Value.Whole(results.values().stream().filter(Value::isTrue).count());
            case Value.Undefined _ -> new Value.Whole(0);
            default -> new Value.Error();
        };
    }

    private static Value inEachContext(Invocation call) {
        Evaluation evaluation = call.evaluation;
        Value contexts = evaluation.evaluate(call.arguments.get(1), call.scope);
        if (!(contexts instanceof Value.Items ads)) {
            return Arithmetic.mismatch(List.of(contexts));
        }
        Syntax written = call.arguments.getFirst();
        Syntax expression = evaluation.definition(written, call.scope).orElse(written);
        List<Value> results = new ArrayList<>();
        for (Value context : ads.values()) {
            results.add(
                    context instanceof Value.Ad(ClassAd ad)
                            ? evaluation.evaluate(expression, evaluation.scopeOf(ad))
                            : Arithmetic.mismatch(List.of(context)));
        }
        return evaluation.list(results);
    }
}
