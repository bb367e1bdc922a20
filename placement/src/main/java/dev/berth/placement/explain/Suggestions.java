package dev.berth.placement.explain;

import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Request;
import dev.berth.placement.search.Engine;
import dev.berth.placement.search.Waiver;
import dev.berth.placement.view.ClusterView;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;

/** Finds the nearest requests that do better, and puts each through the search. */
final class Suggestions {
    private static final int MOST = 3;

    /** How many conflicts one suggestion may mend. */
    private static final int MOST_CHANGES = 4;

    /**
     * How far to look past a number that makes the request invalid, as one that does not divide.
     */
    private static final int INVALID_RUN = 16;

    private final Engine engine;
    private final ClusterView view;
    private final Verdict original;
    private final Conflicts conflicts;
    private final Vocabulary vocabulary;

    Suggestions(
            Engine engine,
            ClusterView view,
            Verdict original,
            Conflicts conflicts,
            Vocabulary vocabulary) {
        this.engine = engine;
        this.view = view;
        this.original = original;
        this.conflicts = conflicts;
        this.vocabulary = vocabulary;
    }

    List<Suggestion> find(Request request, List<Clause> cause, List<Clause> siteClauses) {
        List<Suggestion> found = new ArrayList<>();
        Set<Clause> mended = new HashSet<>();
        for (Edits.Series series :
                new Edits(view, vocabulary, engine.predicates(), request, cause, siteClauses)
                        .nearestFirst()) {
            Suggestion.Change sample = series.change().apply(0);
            // To drop what could merely be changed is no further help.
            boolean redundant =
                    sample.kind() == Suggestion.Change.Kind.DROPPED
                            && sample.from().filter(mended::contains).isPresent();
            if (found.size() < MOST && !redundant) {
                firstThatFits(series, request.clauses())
                        .flatMap(
                                change ->
                                        confirm(apply(change, request.clauses()), List.of(change)))
                        .ifPresent(
                                suggestion -> {
                                    found.add(suggestion);
                                    sample.from().ifPresent(mended::add);
                                });
            }
        }
        if (found.isEmpty()) {
            mendInTurn(request, cause, siteClauses).ifPresent(found::add);
        }
        found.sort(Comparator.comparing(Suggestion::verdict));
        return found;
    }

    /** For a request with several conflicts: mends one, finds the next, and so on. */
    private Optional<Suggestion> mendInTurn(
            Request request, List<Clause> firstCause, List<Clause> siteClauses) {
        List<Clause> clauses = request.clauses();
        List<Suggestion.Change> changes = new ArrayList<>();
        while (changes.size() < MOST_CHANGES && !conflicts.fit(clauses)) {
            List<Clause> cause = changes.isEmpty() ? firstCause : conflicts.cause(clauses);
            List<Clause> current = clauses;
            Optional<Suggestion.Change> change =
                    new Edits(
                                    view,
                                    vocabulary,
                                    engine.predicates(),
                                    new Request(clauses),
                                    cause,
                                    siteClauses)
                            .nearestFirst().stream()
                                    .flatMap(series -> firstThatFits(series, cause).stream())
                                    .filter(next -> isValid(apply(next, current)))
                                    .findFirst();
            if (change.isEmpty()) {
                return Optional.empty();
            }
            clauses = apply(change.get(), clauses);
            record(change.get(), changes);
        }
        return confirm(clauses, changes);
    }

    /** A second change to a clause takes the place of the first. */
    private static void record(Suggestion.Change change, List<Suggestion.Change> changes) {
        changes.add(change);
        for (Suggestion.Change earlier : changes) {
            if (change.from().isPresent()
                    && earlier.to().equals(change.from())
                    && earlier.from().isPresent()) {
                changes.set(
                        changes.size() - 1,
                        new Suggestion.Change(change.kind(), earlier.from(), change.to()));
                return;
            }
        }
    }

    private Optional<Suggestion> confirm(List<Clause> clauses, List<Suggestion.Change> changes) {
        Request request = new Request(clauses);
        Verdict verdict = engine.verdict(view, request, Waiver.NONE);
        boolean better =
                verdict == Verdict.NOW || (verdict == Verdict.LATER && original == Verdict.NEVER);
        // Only the last change to each clause is worth telling.
        Map<Object, Suggestion.Change> last = new LinkedHashMap<>();
        changes.forEach(
                change ->
                        last.put(change.from().isPresent() ? change.from() : change.to(), change));
        // A request for nothing but devices is not helped by a job without any.
        boolean pointless =
                clauses.isEmpty()
                        && changes.stream()
                                .flatMap(change -> change.from().stream())
                                .anyMatch(Conflicts::asksForDevices);
        return better && !pointless
                ? Optional.of(new Suggestion(request, List.copyOf(last.values()), verdict))
                : Optional.empty();
    }

    private boolean isValid(List<Clause> clauses) {
        return conflicts.verdictOf(clauses) != Verdict.INVALID;
    }

    private Optional<Suggestion.Change> firstThatFits(Edits.Series series, List<Clause> clauses) {
        LongFunction<List<Clause>> changed = i -> apply(series.change().apply(i), clauses);
        long best = -1;
        if (series.rising()) {
            long low = 0;
            long high = series.length() - 1;
            while (low <= high) {
                long middle = (low + high) / 2;
                long valid = middle;
                while (valid < Math.min(high, middle + INVALID_RUN)
                        && !isValid(changed.apply(valid))) {
                    valid++;
                }
                if (conflicts.fit(changed.apply(valid))) {
                    best = valid;
                    high = middle - 1;
                } else if (isValid(changed.apply(valid))) {
                    low = valid + 1;
                } else {
                    // Counts become invalid by being too small for the other clauses.
                    high = middle - 1;
                }
            }
        } else {
            for (long i = 0; i < series.length() && best < 0; i++) {
                best = conflicts.fit(changed.apply(i)) ? i : -1;
            }
        }
        return best < 0 ? Optional.empty() : Optional.of(series.change().apply(best));
    }

    private static List<Clause> apply(Suggestion.Change change, List<Clause> clauses) {
        List<Clause> changed = new ArrayList<>(clauses);
        int at = change.from().map(changed::indexOf).orElse(changed.size());
        change.from().ifPresent(_ -> changed.remove(at));
        change.to().ifPresent(clause -> changed.add(at, clause));
        return changed;
    }
}
