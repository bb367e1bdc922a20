package dev.berth.placement.answer;

import dev.berth.placement.request.Clause;

import java.util.List;

/**
 * Why a request means nothing.
 *
 * @param clauses the clauses at fault
 * @param detail see each reason; otherwise empty
 * @param limit see each reason; otherwise 0
 */
public record Invalid(Reason reason, List<Clause> clauses, String detail, long limit)
        implements Decision {
    /** The kinds of fault. */
    public enum Reason {
        /** A number is below {@code limit}. */
        TOO_SMALL,
        /** A number, or one that follows from the clauses, is above {@code limit}. */
        TOO_LARGE,
        /** More than {@code limit} clauses, alternatives or combinations of them. */
        TOO_COMPLEX,
        /** A range's end is below its start. */
        BACKWARD_RANGE,
        /** The clauses cannot be used together. */
        MUTUALLY_EXCLUSIVE,
        /** No numbers of hosts, tasks and GPUs satisfy all the clauses. */
        COUNTS_DISAGREE,
        /** The clause is about GPUs, and the request asks for none. */
        NEEDS_GPUS,
        /** GPUs per socket need a number of sockets per host. */
        NEEDS_SOCKET_COUNT,
        /** The clause has a form that means nothing here, which {@code detail} describes. */
        UNSUPPORTED,
        /** No host is named {@code detail}. */
        UNKNOWN_HOST,
        /** No partition is named {@code detail}. */
        UNKNOWN_PARTITION,
        /** A device predicate cannot be read; {@code detail} is its reader's message. */
        BAD_PREDICATE
    }

    public Invalid {
        clauses = List.copyOf(clauses);
    }
}
