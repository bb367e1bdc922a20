package dev.berth.formats.answer;

import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;

/** A refusal with what to do next. */
public final class RefusalText {
    private RefusalText() {}

    public static String of(Reply.Refused refused) {
        String detail = refused.detail();
        String remedy = remedy(refused.reason());
        // Those with a second clause bring a remedy of their own.
        return remedy.isEmpty() || detail.contains("; ") ? detail : detail + "; " + remedy;
    }

    private static String remedy(Refusal reason) {
        return switch (reason) {
            case TIME_LIMIT -> "ask for less with --time";
            case HOST_COUNT, MEMORY_LIMIT -> "ask for that, or choose another with --partition";
            case PARTITION_CLOSED -> "choose another with --partition";
            case DEPENDENCY, UNKNOWN_JOB -> "`berth jobs --all` lists the jobs";
            case UNPLACEABLE -> "`berth inventory` shows what there is";
            case ALREADY_ENDED -> "`berth jobs --all` shows how";
            case NOT_WAITING -> "`berth requeue` makes it wait again, and `berth cancel` ends it";
            case STILL_WAITING -> "`berth why` says what it waits for";
            case NOT_BATCH -> "cancel it and run its command again";
            case NOT_REQUEUEABLE -> "submit it again";
            case PROJECT -> "`berth project list` shows the projects and their members";
            case QUALITY -> "`berth qos list` shows them, and `berth project show` a project's";
            case PERMISSION -> "an administrator can grant that with `berth project set`";
            case QUOTA -> "ask for less, or ask an administrator for more";
            case UNKNOWN_LEASE, NO_SLOT -> "`berth lease list` shows the leases";
            case NOT_LEASE_USER -> "`berth lease show` names those who may use it";
            case NAME_IN_USE -> "choose another name";
            case ACCESS -> "ask its owner or an administrator";
            case DEADLINE, NOT_FOR_KUBERNETES -> "";
        };
    }
}
