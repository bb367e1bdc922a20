package dev.berth.placement.view;

import java.util.List;

/** A job's part on one host. Its tasks are in order of rank. */
public record HostPlacement(String host, Resources resources, List<Task> tasks) {
    public HostPlacement {
        tasks = List.copyOf(tasks);
    }
}
