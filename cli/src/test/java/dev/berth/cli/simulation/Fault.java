package dev.berth.cli.simulation;

/** What can go wrong. Each seed allows some of these, so that rare ones are not always masked. */
public enum Fault {
    REPEATED_MESSAGE(true),
    CONTROLLER_CRASH(true),
    CRASH_BEFORE_COMMIT(true),
    CRASH_AFTER_COMMIT(true),
    FAILED_COMMIT(true),
    /** Made, but reported as failed. */
    UNCONFIRMED_COMMIT(true),
    CONTROLLER_PAUSE(true),
    /** The leader is paused, a standby takes over, and the old one wakes. */
    TAKEOVER(true),
    LATE_MESSAGE(false),
    LOST_MESSAGE(false),
    BROKEN_STREAM(false),
    /** An agent reaches a controller that no longer leads. */
    STALE_LEADER(false),
    AGENT_CRASH(false),
    AGENT_PAUSE(false),
    REBOOT(false),
    LOST_SPOOL(false),
    FULL_DISK(false),
    PARTITION(false);

    /** Whether every job must get through it unharmed. */
    final boolean isHarmless;

    Fault(boolean isHarmless) {
        this.isHarmless = isHarmless;
    }
}
