package dev.berth.cli.simulation;

import dev.berth.placement.view.Resources;
import dev.berth.scheduler.job.StepId;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** What the simulated processes wrote of themselves. It owes nothing to the controller's view. */
public final class Runs {
    private record Place(StepId step, String host) {}

    private final World world;
    private final Set<Place> started = new HashSet<>();
    private final Set<Place> finished = new HashSet<>();
    private final Map<Place, Resources> live = new LinkedHashMap<>();

    Runs(World world) {
        this.world = world;
    }

    /** {@code held} is all that the step's job has on the host. */
    public void start(StepId step, String host, Resources held) {
        Place place = new Place(step, host);
        world.count("processes");
        world.note(() -> "started " + place + " on " + held.deviceNames());
        if (!started.add(place)) {
            throw new AssertionError(place + " ran twice");
        }
        live.forEach(
                (other, theirs) -> {
                    boolean sameRun =
                            other.step().job() == step.job()
                                    && other.step().attempt() == step.attempt();
                    if (other.host().equals(host)
                            && !sameRun
                            && (!Collections.disjoint(theirs.deviceNames(), held.deviceNames())
                                    || theirs.cpus().stream().anyMatch(held.cpus()::contains))) {
                        throw new AssertionError(place + " was given hardware of " + other);
                    }
                });
        live.put(place, held);
    }

    public void end(StepId step, String host, boolean didItsWork) {
        Place place = new Place(step, host);
        world.note(() -> (didItsWork ? "finished " : "killed ") + place);
        live.remove(place);
        if (didItsWork) {
            finished.add(place);
        }
    }

    boolean hasFinished(StepId step, String host) {
        return finished.contains(new Place(step, host));
    }

    boolean isAnyLive() {
        return !live.isEmpty();
    }
}
