package dev.berth.scheduler.lease;

import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Exact hardware for a stretch of time: a placement for each part of a lease. */
public record Slot(Instant start, Instant end, List<Placement> parts) {
    public Slot {
        parts = List.copyOf(parts);
    }

    public Duration length() {
        return Duration.between(start, end);
    }

    public Slot until(Instant end) {
        return new Slot(start, end, parts);
    }

    /** All the parts as one, with an entry for each host and the tasks numbered through. */
    public Placement whole() {
        if (parts.size() == 1) {
            return parts.getFirst();
        }
        Map<String, Resources> resources = new LinkedHashMap<>();
        Map<String, List<Task>> tasks = new HashMap<>();
        int before = 0;
        for (Placement part : parts) {
            for (HostPlacement host : part.hosts()) {
                resources.merge(host.host(), host.resources(), Resources::plus);
                for (Task task : host.tasks()) {
                    tasks.computeIfAbsent(host.host(), _ -> new ArrayList<>())
                            .add(
                                    new Task(
                                            before + task.rank(),
                                            task.cpus(),
                                            task.affinity(),
                                            task.devices(),
                                            task.memoryNodes()));
                }
            }
            before += part.taskCount();
        }
        List<HostPlacement> hosts = new ArrayList<>();
        resources.forEach(
                (host, held) ->
                        hosts.add(
                                new HostPlacement(
                                        host, held, tasks.getOrDefault(host, List.of()))));
        return new Placement(hosts, parts.isEmpty() ? "" : parts.getFirst().partition());
    }
}
