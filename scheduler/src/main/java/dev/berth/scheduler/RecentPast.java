package dev.berth.scheduler;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A past, as it is after some events that it has not heard of. For one thread. */
public final class RecentPast implements Past {
    public static final Past NONE =
            new Past() {
                @Override
                public Optional<Job> job(long id) {
                    return Optional.empty();
                }

                @Override
                public List<Job> unsuccessful(long array, int first, int last) {
                    return List.of();
                }

                @Override
                public List<Job> repeatable(long family, Instant since) {
                    return List.of();
                }
            };

    private final Past earlier;
    private final Map<Long, Job> changed = new LinkedHashMap<>();

    public RecentPast(Past earlier) {
        this.earlier = earlier;
    }

    public void hear(Event event) {
        if (event instanceof Event.JobChanged(Job job)) {
            changed.put(job.id(), job);
        }
    }

    @Override
    public Optional<Job> job(long id) {
        Job job = changed.get(id);
        return job == null
                ? earlier.job(id)
                : Optional.of(job).filter(found -> found.state().isFinal());
    }

    @Override
    public List<Job> unsuccessful(long array, int first, int last) {
        return merged(
                earlier.unsuccessful(array, first, last),
                job -> job.family() == array && job.state() != State.COMPLETED);
    }

    @Override
    public List<Job> repeatable(long family, Instant since) {
        return merged(
                earlier.repeatable(family, since),
                job ->
                        job.family() == family
                                && !job.progress().ended().orElseThrow().isBefore(since));
    }

    private List<Job> merged(List<Job> known, Predicate<Job> wanted) {
        return Stream.concat(
                        known.stream().filter(job -> !changed.containsKey(job.id())),
                        changed.values().stream()
                                .filter(job -> job.state().isFinal())
                                .filter(wanted))
                .toList();
    }
}
