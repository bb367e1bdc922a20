package dev.berth.formats.condor.classad;

import dev.berth.formats.condor.classad.RegexParser.Piece;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;

/**
 * A backtracking matcher that pays for every step and keeps its choices on the heap. The JDK's
 * cannot be bounded by steps and recurses on the text, and RE2 has no look-around.
 */
final class Regex {
    /** What is still to be matched, as a list that choices share. */
    private sealed interface Goal {}

    private record Done() implements Goal {}

    private record Match(Piece piece, Goal then) implements Goal {}

    /** The pieces of a run from one on. */
    private record Rest(List<Piece> pieces, int from, Goal then) implements Goal {}

    private record Again(RegexParser.Repeat repeat, int count, int lastStart, Goal then)
            implements Goal {}

    private record Close(int group, int start, Goal then) implements Goal {}

    private record EndAt(int place) implements Goal {}

    /** The groups captured so far, the latest first. */
    private record Captured(int group, int start, int end, @Nullable Captured earlier) {}

    private record State(Goal goal, int at, @Nullable Captured captured) {}

    private final Piece pattern;
    private final Budget budget;
    private String text = "";
    private Captured found = new Captured(0, 0, 0, null);

    Regex(Piece pattern, Budget budget) {
        this.pattern = pattern;
        this.budget = budget;
    }

    boolean find(String subject, int from) {
        text = subject;
        for (int start = from; start <= text.length(); start++) {
            State end = solve(new State(new Match(pattern, new Done()), start, null));
            if (end != null) {
                found = Objects.requireNonNull(end.captured());
                return true;
            }
        }
        return false;
    }

    int start() {
        return found.start();
    }

    int end() {
        return found.end();
    }

    /** Empty if the group took no part in the last match. */
    String group(int number) {
        Captured group = latest(number, found);
        return group == null ? "" : text.substring(group.start(), group.end());
    }

    private @Nullable Captured latest(int number, @Nullable Captured all) {
        Captured group = all;
        while (group != null && group.group() != number) {
            budget.spend(1);
            group = group.earlier();
        }
        return group;
    }

    private @Nullable State solve(State first) {
        Deque<State> choices = new ArrayDeque<>();
        State state = first;
        while (state != null && !(state.goal() instanceof Done)) {
            budget.spend(1);
            State next = step(state, choices);
            state = next == null ? choices.poll() : next;
        }
        return state;
    }

    private @Nullable State step(State state, Deque<State> choices) {
        int at = state.at();
        Captured captured = state.captured();
        return switch (state.goal()) {
            case Done _ -> state;
            case EndAt end -> end.place() == at ? new State(new Done(), at, captured) : null;
            case Close close ->
                    new State(
                            close.then(),
                            at,
                            new Captured(close.group(), close.start(), at, captured));
            case Rest(List<Piece> pieces, int from, Goal then) ->
                    from == pieces.size()
                            ? new State(then, at, captured)
                            : match(
                                    pieces.get(from),
                                    new State(new Rest(pieces, from + 1, then), at, captured),
                                    choices);
            case Match match ->
                    match(match.piece(), new State(match.then(), at, captured), choices);
            case Again(RegexParser.Repeat repeat, int count, int lastStart, Goal then) -> {
                State more =
                        new State(
                                new Match(repeat.body(), new Again(repeat, count + 1, at, then)),
                                at,
                                captured);
                State enough = new State(then, at, captured);
                if (count < repeat.least()) {
                    yield more;
                }
                if (count == repeat.most() || at == lastStart) {
                    yield enough;
                }
                choices.push(repeat.greedy() ? enough : more);
                yield repeat.greedy() ? more : enough;
            }
        };
    }

    /** Starts on a piece; {@code after} holds what follows it and where the piece begins. */
    private @Nullable State match(Piece piece, State after, Deque<State> choices) {
        Goal then = after.goal();
        int at = after.at();
        Captured captured = after.captured();
        return switch (piece) {
            case RegexParser.Letter letter -> {
                budget.spendOnText(letter.cost());
                yield at < text.length() && letter.test().test(text.charAt(at))
                        ? new State(then, at + 1, captured)
                        : null;
            }
            case RegexParser.Anchor anchor -> anchor.test().test(text, at) ? after : null;
            case RegexParser.Run run -> new State(new Rest(run.pieces(), 0, then), at, captured);
            case RegexParser.Either either -> {
                budget.spend(either.options().size());
                for (Piece option : either.options().reversed()) {
                    choices.push(new State(new Match(option, then), at, captured));
                }
                yield null;
            }
            case RegexParser.Repeat repeat ->
                    new State(new Again(repeat, 0, -1, then), at, captured);
            case RegexParser.Capture capture ->
                    new State(
                            new Match(capture.body(), new Close(capture.group(), at, then)),
                            at,
                            captured);
            case RegexParser.Echo echo -> {
                Captured group = latest(echo.group(), captured);
                if (group == null) {
                    yield null;
                }
                int length = group.end() - group.start();
                budget.spendOnText(length);
                yield text.regionMatches(echo.caseBlind(), at, text, group.start(), length)
                        ? new State(then, at + length, captured)
                        : null;
            }
            case RegexParser.Look look -> look(look, after);
        };
    }

    private @Nullable State look(RegexParser.Look look, State after) {
        int at = after.at();
        boolean behind = look.kind().startsWith("<");
        Goal goal = new Match(look.body(), behind ? new EndAt(at) : new Done());
        State end = null;
        for (int start = at; end == null && start >= (behind ? 0 : at); start--) {
            end = solve(new State(goal, start, after.captured()));
        }
        if (look.kind().endsWith("!")) {
            return end == null ? after : null;
        }
        return end == null
                ? null
                : new State(after.goal(), look.kind().equals(">") ? end.at() : at, end.captured());
    }
}
