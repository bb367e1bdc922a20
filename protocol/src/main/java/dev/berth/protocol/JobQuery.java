package dev.berth.protocol;

import dev.berth.scheduler.job.Job;

import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * Which jobs to list. An empty set does not narrow the list.
 *
 * @param ids of jobs, or of whole arrays
 * @param users by name or by number
 * @param endedSince also lists jobs that ended at this time or later; empty lists no job or step
 *     that ended
 */
public record JobQuery(
        Set<Long> ids,
        Set<String> users,
        Set<String> names,
        Optional<Instant> endedSince,
        boolean withSteps) {
    /** Every job that has not ended. */
    public static final JobQuery ACTIVE =
            new JobQuery(Set.of(), Set.of(), Set.of(), Optional.empty(), false);

    public JobQuery {
        ids = Set.copyOf(ids);
        users = Set.copyOf(users);
        names = Set.copyOf(names);
    }

    /** One job or array, however long ago it ended. */
    public static JobQuery of(long id, boolean withSteps) {
        return new JobQuery(Set.of(id), Set.of(), Set.of(), Optional.of(Instant.EPOCH), withSteps);
    }

    public boolean matches(Job job) {
        return (ids.isEmpty() || ids.contains(job.id()) || ids.contains(job.family()))
                && (names.isEmpty() || names.contains(job.spec().name()))
                && (users.isEmpty()
                        || users.contains(job.user().name())
                        || users.contains(Long.toString(job.user().uid())));
    }
}
