package dev.berth.placement.answer;

import dev.berth.placement.view.Placement;

/** The scheduler's answer: can the request start on this view? */
public sealed interface Decision
        permits Decision.Placed, Decision.DoesNotFit, Decision.Unknown, Invalid {
    record Placed(Placement placement) implements Decision {}

    /** Not now. Whether it ever could was not looked into. */
    record DoesNotFit() implements Decision {}

    /** The search ran out of steps. */
    record Unknown() implements Decision {}
}
