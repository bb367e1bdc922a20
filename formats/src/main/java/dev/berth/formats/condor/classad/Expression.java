package dev.berth.formats.condor.classad;

import dev.berth.formats.BadInputException;

import org.jspecify.annotations.Nullable;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** A ClassAd expression. Immutable; two are equal if they print the same. */
public final class Expression {
    private final Syntax syntax;

    Expression(Syntax syntax) {
        this.syntax = syntax;
    }

    /** Reads the new syntax. A fault is a {@link BadInputException} with its place. */
    public static Expression parse(String text) {
        return new Expression(Parser.expression(text, false));
    }

    /**
     * Reads the syntax of submit files and {@code -long}, where a backslash escapes only a quote.
     */
    public static Expression parseOld(String text) {
        return new Expression(Parser.expression(text, true));
    }

    public static Expression of(Value value) {
        return new Expression(Syntax.of(value));
    }

    /** The value, which depends on nothing but the ads: time() and random() are errors. */
    public Value evaluate(ClassAd my, ClassAd target) {
        return evaluateWithin(Budget.MAX_STEPS, my, target);
    }

    /** For what is evaluated very often: an error if it takes more than so many steps. */
    public Value evaluateWithin(int steps, ClassAd my, ClassAd target) {
        return new Evaluation(my, target, null, steps).run(syntax);
    }

    /** The value at a moment, which time() and CurrentTime give and which seeds random(). */
    public Value evaluate(ClassAd my, ClassAd target, Instant now) {
        return new Evaluation(my, target, now, Budget.MAX_STEPS).run(syntax);
    }

    /** The attributes that it names, without MY. or TARGET. The set is blind to case. */
    public Set<String> references() {
        return Inspection.references(syntax);
    }

    /** The functions that it calls. The set is blind to case. */
    public Set<String> functions() {
        return Inspection.functions(syntax);
    }

    /** Refuses the calls that give an error whatever the ads hold, such as a misspelt function. */
    public void checkCalls() {
        Inspection.checkCalls(syntax);
    }

    /** The parts that {@code &&} joins, all of which must hold; or else just this. */
    public List<Expression> clauses() {
        return Inspection.clauses(syntax).stream().map(Expression::new).toList();
    }

    /** The expression that holds when all of these do. */
    public static Expression allOf(List<Expression> clauses) {
        if (clauses.size() < 2) {
            return clauses.isEmpty() ? of(new Value.Bool(true)) : clauses.getFirst();
        }
        List<Syntax> operands = new ArrayList<>();
        for (Expression clause : clauses) {
            boolean loose =
                    clause.syntax instanceof Syntax.Choice
                            || (clause.syntax instanceof Syntax.Chain chain
                                    && chain.operators().getFirst() == Operator.OR);
            operands.add(loose ? new Syntax.Group(clause.syntax) : clause.syntax);
        }
        return new Expression(
                new Syntax.Chain(operands, Collections.nCopies(operands.size() - 1, Operator.AND)));
    }

    /** Text that {@link #parse} reads back. */
    public String print() {
        return Printer.print(syntax, Printer.Style.PLAIN);
    }

    Syntax syntax() {
        return syntax;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Expression that && print().equals(that.print());
    }

    @Override
    public int hashCode() {
        return print().hashCode();
    }

    @Override
    public String toString() {
        return print();
    }
}
