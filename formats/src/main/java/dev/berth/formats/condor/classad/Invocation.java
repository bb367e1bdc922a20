package dev.berth.formats.condor.classad;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** One call of a function. Its arguments are evaluated when they are first asked for. */
final class Invocation {
    final List<Syntax> arguments;
    final Evaluation evaluation;
    final Evaluation.Scope scope;

    private @Nullable List<Value> values;

    Invocation(List<Syntax> arguments, Evaluation evaluation, Evaluation.Scope scope) {
        this.arguments = arguments;
        this.evaluation = evaluation;
        this.scope = scope;
    }

    List<Value> values() {
        if (values == null) {
            values = evaluation.evaluateAll(arguments, scope);
        }
        return values;
    }

    Value value(int index) {
        return values().get(index);
    }

    int count() {
        return arguments.size();
    }

    /** The result when an argument has the wrong type. */
    Value mismatch() {
        return Arithmetic.mismatch(values());
    }

    /** Applies a function whose arguments must all be text. */
    Value onTexts(Function<List<String>, Value> function) {
        List<String> texts = new ArrayList<>();
        for (Value value : values()) {
            if (!(value instanceof Value.Text text)) {
                return mismatch();
            }
            texts.add(text.value());
        }
        return function.apply(texts);
    }

    /** Applies a function that takes any defined values as the text that string() makes of them. */
    Value onPrinted(Function<List<String>, Value> function) {
        if (values().contains(new Value.Error()) || values().contains(new Value.Undefined())) {
            return mismatch();
        }
        return function.apply(values().stream().map(this::printed).toList());
    }

    String printed(Value value) {
        return value instanceof Value.Text text ? text.value() : evaluation.print(Syntax.of(value));
    }
}
