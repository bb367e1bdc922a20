package dev.berth.placement.search;

import dev.berth.placement.answer.Invalid;
import dev.berth.placement.request.Clause;

import java.util.List;

/** Carries an {@link Invalid} out of the code that reads a request. */
final class Refusal extends RuntimeException {
    private final transient Invalid invalid;

    Refusal(Invalid.Reason reason, List<Clause> clauses) {
        this(reason, clauses, "", 0);
    }

    Refusal(Invalid.Reason reason, List<Clause> clauses, String detail, long limit) {
        super(null, null, false, false);
        invalid = new Invalid(reason, clauses, detail, limit);
    }

    Invalid invalid() {
        return invalid;
    }
}
