package dev.berth.formats.condor.classad;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** What can be told of an expression without evaluating it. */
final class Inspection {
    private Inspection() {}

    static Set<String> references(Syntax syntax) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        switch (syntax) {
            case Syntax.Reference(String name) when !Evaluation.namesAnAd(name) -> names.add(name);
            case Syntax.Selection(Syntax.Reference(String ad), String name)
                    when Evaluation.namesAnAd(ad) ->
                    names.add(name);
            case Syntax.Subscript(Syntax.Reference(String ad), Syntax.Literal(Value.Text name))
                    when Evaluation.namesAnAd(ad) ->
                    names.add(name.value());
            default -> {
                for (Syntax child : syntax.children()) {
                    names.addAll(references(child));
                }
            }
        }
        if (syntax instanceof Syntax.Nested(ClassAd ad)) {
            ad.names().forEach(names::remove);
        }
        return names;
    }

    static Set<String> functions(Syntax syntax) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        eachCall(syntax, call -> names.add(call.name()));
        return names;
    }

    static void checkCalls(Syntax syntax) {
        eachCall(syntax, Functions::check);
    }

    static List<Syntax> clauses(Syntax syntax) {
        if (syntax instanceof Syntax.Group group) {
            return clauses(group.inner());
        }
        if (syntax instanceof Syntax.Chain chain && chain.operators().getFirst() == Operator.AND) {
            List<Syntax> clauses = new ArrayList<>();
            for (Syntax operand : chain.operands()) {
                clauses.addAll(clauses(operand));
            }
            return clauses;
        }
        return List.of(syntax);
    }

    private static void eachCall(Syntax syntax, Consumer<Syntax.Call> action) {
        if (syntax instanceof Syntax.Call call) {
            action.accept(call);
        }
        for (Syntax child : syntax.children()) {
            eachCall(child, action);
        }
    }
}
