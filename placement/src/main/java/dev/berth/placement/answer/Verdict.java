package dev.berth.placement.answer;

/** Whether a request can be met. */
public enum Verdict {
    NOW,
    /** It fits once other work ends, or once something returns to service. */
    LATER,
    /** Not even on the empty cluster. */
    NEVER,
    /** The request contradicts itself or passes a limit. */
    INVALID,
    /** The search ran out of steps. */
    UNKNOWN
}
