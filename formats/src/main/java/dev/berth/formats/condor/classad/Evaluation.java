package dev.berth.formats.condor.classad;

import org.jspecify.annotations.Nullable;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;

/** One evaluation of an expression against two ads. */
final class Evaluation {
    static final int MAX_DEPTH = 200;

    /** An ad, the ads around it, and whether the outermost is MY or TARGET. */
    record Scope(ClassAd ad, @Nullable Scope outer, boolean mine) {}

    private record Found(ClassAd.Entry entry, Scope scope) {}

    private static final Set<String> OWN = Set.of("my", "toplevel", "root");
    private static final Set<String> OTHER = Set.of("target", "other");

    final Budget budget;

    private final Scope my;
    private final Scope target;
    private final @Nullable Instant now;
    private final List<Found> inProgress = new ArrayList<>();
    private @Nullable SplittableRandom random;
    private int depth;

    Evaluation(ClassAd my, ClassAd target, @Nullable Instant now, int steps) {
        budget = new Budget(steps);
        this.my = new Scope(my, null, true);
        this.target = new Scope(target, null, false);
        this.now = now;
    }

    static boolean namesAnAd(String name) {
        String word = name.toLowerCase(Locale.ROOT);
        return OWN.contains(word)
                || OTHER.contains(word)
                || word.equals("self")
                || word.equals("parent");
    }

    Value run(Syntax syntax) {
        try {
            return evaluate(syntax, my);
        } catch (Budget.SpentException _) {
            return new Value.Error();
        }
    }

    Value time() {
        return now == null ? new Value.Error() : new Value.Whole(now.getEpochSecond());
    }

    Optional<SplittableRandom> random() {
        if (random == null && now != null) {
            random = new SplittableRandom(now.getEpochSecond() ^ ((long) now.getNano() << 32));
        }
        return Optional.ofNullable(random);
    }

    Value evaluate(Syntax syntax, Scope scope) {
        descend();
        Value value =
                switch (syntax) {
                    case Syntax.Literal literal -> literal.value();
                    case Syntax.Reference reference -> reference(reference.name(), scope);
                    case Syntax.Selection selection ->
                            select(evaluate(selection.base(), scope), selection.name());
                    case Syntax.Subscript subscript ->
                            subscript(
                                    evaluate(subscript.base(), scope),
                                    evaluate(subscript.index(), scope));
                    case Syntax.Unary unary ->
                            Arithmetic.unary(unary.sign(), evaluate(unary.operand(), scope));
                    case Syntax.Chain chain -> chain(chain, scope);
                    case Syntax.Choice choice -> choose(choice.children(), scope);
                    case Syntax.Call call -> Functions.call(call, this, scope);
                    case Syntax.Sequence sequence -> list(evaluateAll(sequence.items(), scope));
                    case Syntax.Nested nested -> adOf(new Scope(nested.ad(), scope, scope.mine()));
                    case Syntax.Group group -> evaluate(group.inner(), scope);
                };
        // Whatever takes a value does work in proportion to it, and that is paid for here.
        if (value instanceof Value.Text text) {
            budget.spendOnText(text.value().length());
        } else if (value instanceof Value.Items items) {
            budget.spend(items.values().size());
        }
        depth--;
        return value;
    }

    List<Value> evaluateAll(List<Syntax> expressions, Scope scope) {
        List<Value> values = new ArrayList<>();
        for (Syntax expression : expressions) {
            values.add(evaluate(expression, scope));
        }
        return values;
    }

    /** Takes a condition and its two branches. */
    Value choose(List<Syntax> parts, Scope scope) {
        Value condition = Arithmetic.truth(evaluate(parts.getFirst(), scope));
        return condition instanceof Value.Bool(boolean holds)
                ? evaluate(parts.get(holds ? 1 : 2), scope)
                : condition;
    }

    /** A list that pays for the ads in it, since a short list can name a large ad many times. */
    Value list(List<Value> values) {
        for (Value value : values) {
            if (value instanceof Value.Ad) {
                print(Syntax.of(value));
            }
        }
        return new Value.Items(values);
    }

    String print(Syntax syntax) {
        String text = Printer.print(syntax, Printer.Style.SCIENTIFIC);
        budget.spendOnText(text.length());
        return text;
    }

    /** The expression that an attribute's name stands for, if this is one and it is defined. */
    Optional<Syntax> definition(Syntax syntax, Scope scope) {
        Found found = null;
        if (syntax instanceof Syntax.Reference reference) {
            found = findOnEitherSide(reference.name(), scope);
        } else if (syntax instanceof Syntax.Selection selection
                && evaluate(selection.base(), scope) instanceof Value.Ad(ClassAd ad)) {
            found = find(selection.name(), scopeOf(ad));
        }
        return Optional.ofNullable(found).map(there -> there.entry().syntax());
    }

    Scope scopeOf(ClassAd ad) {
        return Objects.requireNonNull(ad.home());
    }

    /** The parser recurses too, on the same stack. */
    void requireRoomToParse() {
        if (depth > MAX_DEPTH / 4) {
            throw new Budget.SpentException();
        }
    }

    private void descend() {
        budget.spend(1);
        if (++depth > MAX_DEPTH) {
            throw new Budget.SpentException();
        }
    }

    private static Value adOf(Scope scope) {
        return new Value.Ad(scope.ad().within(scope));
    }

    private Value reference(String name, Scope scope) {
        Found found = findOnEitherSide(name, scope);
        if (found != null) {
            return attribute(found);
        }
        String word = name.toLowerCase(Locale.ROOT);
        if (OWN.contains(word) || OTHER.contains(word)) {
            return adOf(OWN.contains(word) == scope.mine() ? my : target);
        }
        Scope outer = scope.outer();
        return switch (word) {
            case "self" -> adOf(scope);
            case "parent" -> outer == null ? new Value.Undefined() : adOf(outer);
            case "currenttime" -> now == null ? new Value.Undefined() : time();
            default -> new Value.Undefined();
        };
    }

    private @Nullable Found findOnEitherSide(String name, Scope scope) {
        Found found = find(name, scope);
        return found != null ? found : find(name, scope.mine() ? target : my);
    }

    private @Nullable Found find(String name, Scope innermost) {
        for (Scope scope = innermost; scope != null; scope = scope.outer()) {
            budget.spend(1);
            budget.spendOnText(name.length());
            ClassAd.Entry entry = scope.ad().entry(name);
            if (entry != null) {
                return new Found(entry, scope);
            }
        }
        return null;
    }

    @SuppressWarnings("ReferenceEquality") // Two attributes that read alike are not a cycle.
    private Value attribute(Found found) {
        for (Found open : inProgress) {
            if (open.entry() == found.entry() && open.scope().mine() == found.scope().mine()) {
                return new Value.Undefined();
            }
        }
        inProgress.add(found);
        Value value = evaluate(found.entry().syntax(), found.scope());
        inProgress.removeLast();
        return value;
    }

    private Value select(Value base, String name) {
        if (base instanceof Value.Ad(ClassAd ad)) {
            Found found = find(name, scopeOf(ad));
            return found == null ? new Value.Undefined() : attribute(found);
        }
        if (base instanceof Value.Items items) {
            descend();
            List<Value> selected = new ArrayList<>();
            for (Value item : items.values()) {
                selected.add(select(item, name));
            }
            depth--;
            return list(selected);
        }
        return base instanceof Value.Undefined ? base : new Value.Error();
    }

    private Value subscript(Value base, Value index) {
        if (base instanceof Value.Ad && index instanceof Value.Text name) {
            return select(base, name.value());
        }
        if (base instanceof Value.Items(List<Value> values)
                && index instanceof Value.Whole(long at)) {
            return at >= 0 && at < values.size() ? values.get((int) at) : new Value.Error();
        }
        return Arithmetic.mismatch(List.of(base, index));
    }

    private Value chain(Syntax.Chain chain, Scope scope) {
        Value left = evaluate(chain.operands().getFirst(), scope);
        for (int i = 0; i < chain.operators().size(); i++) {
            Operator operator = chain.operators().get(i);
            Value settled = Arithmetic.settledBy(operator, left);
            if (settled != null) {
                return settled;
            }
            left = Arithmetic.apply(operator, left, evaluate(chain.operands().get(i + 1), scope));
        }
        return left;
    }
}
