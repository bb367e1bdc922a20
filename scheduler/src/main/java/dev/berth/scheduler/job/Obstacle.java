package dev.berth.scheduler.job;

/** What keeps a waiting job out of the competition for hardware. */
public enum Obstacle {
    HELD,
    DEPENDENCY_NEVER_MET,
    DEPENDENCY,
    BEGIN_TIME,
    /** As many of its array's elements run as may. */
    THROTTLE
}
