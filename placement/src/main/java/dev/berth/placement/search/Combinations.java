package dev.berth.placement.search;

import dev.berth.placement.answer.Invalid;
import dev.berth.placement.request.Clause;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Every way to pick one item from each list. */
final class Combinations {
    private Combinations() {}

    /** In order, with the last list varying fastest. Past the limit, the clauses are refused. */
    static <T> List<List<T>> of(List<List<T>> options, int limit, Supplier<List<Clause>> blamed) {
        List<List<T>> combinations = List.of(List.of());
        for (List<T> items : options) {
            if ((long) combinations.size() * items.size() > limit) {
                throw new Refusal(Invalid.Reason.TOO_COMPLEX, blamed.get(), "", limit);
            }
            List<List<T>> longer = new ArrayList<>();
            for (List<T> start : combinations) {
                for (T item : items) {
                    List<T> combination = new ArrayList<>(start);
                    combination.add(item);
                    longer.add(combination);
                }
            }
            combinations = longer;
        }
        return combinations;
    }
}
