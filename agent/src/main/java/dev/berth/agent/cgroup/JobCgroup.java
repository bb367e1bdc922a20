package dev.berth.agent.cgroup;

import dev.berth.scheduler.job.StepId;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One job's cgroups on this host, and the steps that are in them. */
final class JobCgroup {
    private final Map<Hierarchy, Cgroup> cgroups = new EnumMap<>(Hierarchy.class);
    private final Set<Integer> steps = new HashSet<>();

    Cgroup add(Hierarchy hierarchy, Cgroup cgroup) {
        cgroups.put(hierarchy, cgroup);
        return cgroup;
    }

    void keep(StepId step) {
        steps.add(step.number());
    }

    boolean has(StepId step) {
        return steps.contains(step.number());
    }

    boolean isIdle() {
        return steps.isEmpty();
    }

    /** Where the step's processes are. */
    Map<Hierarchy, Cgroup> of(StepId step) {
        Map<Hierarchy, Cgroup> own = new EnumMap<>(Hierarchy.class);
        cgroups.forEach(
                (hierarchy, job) ->
                        own.put(
                                hierarchy,
                                hierarchy.partsSteps() ? job.child("step-" + step.label()) : job));
        return own;
    }

    Enclosure enter(StepId step, Set<String> hiddenDevices) throws IOException {
        List<Path> memberFiles = new ArrayList<>();
        Optional<Path> memoryEvents = Optional.empty();
        Map<Hierarchy, Cgroup> own = of(step);
        for (Map.Entry<Hierarchy, Cgroup> entry : own.entrySet()) {
            Hierarchy hierarchy = entry.getKey();
            Cgroup cgroup = hierarchy.partsSteps() ? entry.getValue().create() : entry.getValue();
            memberFiles.add(cgroup.folder().resolve(hierarchy.memberFile()));
            String events = hierarchy == Hierarchy.UNIFIED ? "memory.events" : "memory.oom_control";
            if (cgroup.has(events)) {
                memoryEvents = Optional.of(cgroup.folder().resolve(events));
            }
        }
        return new Enclosure(
                memberFiles,
                Optional.ofNullable(own.get(Hierarchy.UNIFIED)).map(Cgroup::folder),
                memoryEvents,
                hiddenDevices);
    }

    /** The last step takes the job's cgroups with it. Returns false while a process is left. */
    boolean leave(StepId step) {
        boolean gone =
                of(step).entrySet().stream()
                                .filter(own -> own.getKey().partsSteps())
                                .allMatch(own -> own.getValue().remove())
                        && (steps.size() > 1 || remove());
        if (gone) {
            steps.remove(step.number());
        }
        return gone;
    }

    boolean remove() {
        return cgroups.values().stream().allMatch(Cgroup::remove);
    }
}
