package dev.berth.scheduler;

import java.util.List;

/**
 * What one input comes to. Commit the events, then do the actions and send the reply.
 *
 * @param faults defects of the search that were stepped around, for the log
 */
public record Transition(
        SchedulerState state,
        List<Event> events,
        List<Action> actions,
        List<Notice> notices,
        Reply reply,
        List<RuntimeException> faults) {
    public Transition {
        events = List.copyOf(events);
        actions = List.copyOf(actions);
        notices = List.copyOf(notices);
        faults = List.copyOf(faults);
    }
}
