package dev.berth.portal.api;

import dev.berth.placement.answer.Verdict;
import dev.berth.portal.web.Problem;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;

import io.javalin.http.HttpStatus;

/** The statuses of what the scheduler declines. */
final class Refusals {
    private Refusals() {}

    static Problem of(Reply.Refused refusal) {
        return new Problem(status(refusal.reason()), refusal.detail());
    }

    /** For want of hardware. {@code answer} is a JSON object. */
    static Problem of(Verdict verdict, String detail, String answer) {
        HttpStatus status =
                switch (verdict) {
                    case INVALID -> HttpStatus.BAD_REQUEST;
                    case NEVER -> HttpStatus.UNPROCESSABLE_CONTENT;
                    case NOW, LATER, UNKNOWN -> HttpStatus.CONFLICT;
                };
        return new Problem(status, detail.strip(), answer.strip());
    }

    private static HttpStatus status(Refusal reason) {
        return switch (reason) {
            case ACCESS, NOT_LEASE_USER, PERMISSION -> HttpStatus.FORBIDDEN;
            case DEPENDENCY, DEADLINE, PROJECT, QUALITY, UNKNOWN_JOB, UNKNOWN_LEASE ->
                    HttpStatus.BAD_REQUEST;
            case TIME_LIMIT, HOST_COUNT, MEMORY_LIMIT, UNPLACEABLE ->
                    HttpStatus.UNPROCESSABLE_CONTENT;
            case PARTITION_CLOSED,
                    NOT_FOR_KUBERNETES,
                    ALREADY_ENDED,
                    NOT_WAITING,
                    STILL_WAITING,
                    NOT_BATCH,
                    NOT_REQUEUEABLE,
                    QUOTA,
                    NAME_IN_USE,
                    NO_SLOT ->
                    HttpStatus.CONFLICT;
        };
    }
}
