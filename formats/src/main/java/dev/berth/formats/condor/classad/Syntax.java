package dev.berth.formats.condor.classad;

import java.util.List;

/** An expression as a tree. */
sealed interface Syntax {
    /** Anything but a list or an ad. */
    record Literal(Value value) implements Syntax {}

    record Reference(String name) implements Syntax {}

    record Selection(Syntax base, String name) implements Syntax {}

    record Subscript(Syntax base, Syntax index) implements Syntax {}

    record Unary(char sign, Syntax operand) implements Syntax {}

    /** Operators of one precedence, left to right. Flat, so that a long run is not a deep tree. */
    record Chain(List<Syntax> operands, List<Operator> operators) implements Syntax {}

    record Choice(Syntax condition, Syntax then, Syntax otherwise) implements Syntax {}

    record Call(String name, List<Syntax> arguments) implements Syntax {}

    record Sequence(List<Syntax> items) implements Syntax {}

    record Nested(ClassAd ad) implements Syntax {}

    /** Parentheses are kept, so that an expression prints as it was written. */
    record Group(Syntax inner) implements Syntax {}

    static Syntax of(Value value) {
        return switch (value) {
            case Value.Items items ->
                    new Sequence(items.values().stream().map(Syntax::of).toList());
            case Value.Ad ad -> new Nested(ad.value());
            default -> new Literal(value);
        };
    }

    default List<Syntax> children() {
        return switch (this) {
            case Literal _, Reference _ -> List.of();
            case Selection selection -> List.of(selection.base());
            case Subscript subscript -> List.of(subscript.base(), subscript.index());
            case Unary unary -> List.of(unary.operand());
            case Chain chain -> chain.operands();
            case Choice choice -> List.of(choice.condition(), choice.then(), choice.otherwise());
            case Call call -> call.arguments();
            case Sequence sequence -> sequence.items();
            case Nested nested ->
                    nested.ad().entries().stream().map(ClassAd.Entry::syntax).toList();
            case Group group -> List.of(group.inner());
        };
    }
}
