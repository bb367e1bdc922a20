package dev.berth.controller;

import dev.berth.placement.request.DevicePredicates;
import dev.berth.scheduler.Event;

/**
 * Another system that runs jobs, on the hosts that it reports as nodes. One serves one controller.
 * Its {@link #perform} is given the actions for those hosts.
 */
public interface Platform extends Launcher, AutoCloseable {
    /** Those predicates, and the platform's own language. */
    DevicePredicates predicates(DevicePredicates others);

    /** Returns once its nodes are hosts, or after a while if they cannot be learnt yet. */
    void start(Desk desk);

    /** Called on the scheduler's thread, so it must not wait. It may come before {@link #start}. */
    void committed(Event event);

    /** What runs is left running, for the next controller. */
    @Override
    void close();
}
