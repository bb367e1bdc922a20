package dev.berth.scheduler;

import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Marks;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.policy.Quality;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes room for a blocked job by evicting preemptible ones of a lower quality of service. Nothing
 * is evicted unless the job is then sure to start. It goes to the front of the queue, so what is
 * freed is kept for it.
 */
final class Preemption {
    /** Up to so many victims on a host, every set of them is tried, smallest first. */
    private static final int EXACT_VICTIMS = 10;

    private static final int MAX_HOSTS = 64;

    private final Allocator allocator;

    Preemption(Allocator allocator) {
        this.allocator = allocator;
    }

    /** The job that this one is to give way to, if that still waits for the hardware. */
    static Optional<Job> winner(SchedulerState state, Job victim) {
        return victim.marks()
                .eviction()
                .flatMap(eviction -> state.job(eviction.by()))
                .filter(job -> job.state() == State.PENDING && job.obstacle().isEmpty());
    }

    /** Returns whether it has begun to evict. */
    boolean makeRoom(Change change, Job blocked) {
        SchedulerState state = change.state();
        if (!Setting.PREEMPTION.in(state.cluster()) || !blocked.spec().lease().isEmpty()) {
            return false;
        }
        int priority = state.policy().quality(blocked.spec().label(JobSpec.Label.QOS)).priority();
        Job first = blocked.withMarks(blocked.marks().asPreempting());
        Priorities priorities = new Priorities(state, change.now());
        List<Job> leaving = new ArrayList<>();
        List<Job> candidates = new ArrayList<>();
        for (Claim claim : state.ledger().claimsByEnd()) {
            Job job =
                    claim.holder() instanceof Holder.OfJob(long id)
                            ? state.job(id).orElseThrow()
                            : null;
            if (job == null) {
                continue;
            }
            if (job.marks()
                    .eviction()
                    .filter(eviction -> eviction.by() == blocked.id())
                    .isPresent()) {
                return false;
            }
            // Otherwise the jobs ahead would seem to need this one's victims as well as their own.
            if (winner(state, job)
                    .filter(winner -> priorities.isAhead(winner, first))
                    .isPresent()) {
                leaving.add(job);
            }
            Quality quality = state.policy().quality(job.spec().label(JobSpec.Label.QOS));
            if (job.state() == State.RUNNING
                    && job.marks().eviction().isEmpty()
                    && quality.preemptible()
                    && quality.priority() < priority) {
                candidates.add(job);
            }
        }
        // The youngest have the least work to lose.
        candidates.sort(
                Comparator.comparing((Job job) -> job.progress().started().orElseThrow())
                        .thenComparingLong(Job::id)
                        .reversed());
        Function<List<Job>, Optional<Placement>> without =
                victims ->
                        fitWithout(
                                change,
                                first,
                                Stream.concat(leaving.stream(), victims.stream()).toList());
        Optional<Placement> atMost =
                candidates.isEmpty() ? Optional.empty() : without.apply(candidates);
        if (atMost.isEmpty() || without.apply(List.of()).isPresent()) {
            return false;
        }
        List<Job> victims =
                fewest(candidates, atMost.get(), without.andThen(Optional::isPresent)::apply);
        Job winner = change.save(change.firstOf(blocked).withMarks(first.marks()));
        Duration grace = Setting.PREEMPTION_GRACE.in(state.cluster());
        for (Job victim : victims) {
            Job marked =
                    change.save(
                            victim.withMarks(
                                    victim.marks()
                                            .evicted(
                                                    Optional.of(
                                                            new Marks.Eviction(
                                                                    winner.id(),
                                                                    change.now().plus(grace))))));
            change.say(
                    marked,
                    "job "
                            + marked.id()
                            + " gives way to job "
                            + winner.id()
                            + " in "
                            + grace.toSeconds()
                            + " seconds");
        }
        return true;
    }

    /**
     * As the job would be placed once they have gone: after the grace period, and around any that
     * were there first.
     */
    private Optional<Placement> fitWithout(Change change, Job job, List<Job> victims) {
        SchedulerState state = change.state();
        for (Job victim : victims) {
            state = state.without(new Holder.OfJob(victim.id()));
        }
        Duration grace = Setting.PREEMPTION_GRACE.in(state.cluster()).plus(Claim.CLEARING);
        return new Planner(
                        allocator.placer(),
                        state,
                        new Priorities(state, change.now()),
                        "",
                        change.now())
                .attempt(
                        job.with(job.spec().withTimeLimit(job.spec().timeLimit().map(grace::plus))))
                .placement();
    }

    private static List<Job> fewest(
            List<Job> candidates, Placement atMost, Predicate<List<Job>> isEnough) {
        List<Job> there =
                candidates.stream()
                        .filter(job -> !Collections.disjoint(hosts(job), atMost.hostNames()))
                        .toList();
        List<Job> best = pruned(isEnough.test(there) ? there : candidates, isEnough);
        Map<String, List<Job>> byHost = new LinkedHashMap<>();
        candidates.forEach(
                job ->
                        hosts(job)
                                .forEach(
                                        host ->
                                                byHost.computeIfAbsent(host, _ -> new ArrayList<>())
                                                        .add(job)));
        for (List<Job> onHost :
                byHost.values().stream().limit(MAX_HOSTS).filter(isEnough).toList()) {
            List<Job> least =
                    onHost.size() <= EXACT_VICTIMS
                            ? smallest(onHost, isEnough)
                            : pruned(onHost, isEnough);
            best =
                    least.size() < best.size()
                                    || (least.size() == best.size()
                                            && candidates.indexOf(least.getLast())
                                                    < candidates.indexOf(best.getLast()))
                            ? least
                            : best;
        }
        return best;
    }

    private static List<String> hosts(Job job) {
        return job.placement().orElseThrow().hostNames();
    }

    /** Spares the oldest first, and each that is not needed. */
    private static List<Job> pruned(List<Job> enough, Predicate<List<Job>> isEnough) {
        List<Job> victims = enough;
        for (Job job : enough.reversed()) {
            List<Job> rest = victims.stream().filter(other -> other.id() != job.id()).toList();
            victims = isEnough.test(rest) ? rest : victims;
        }
        return victims;
    }

    private static List<Job> smallest(List<Job> jobs, Predicate<List<Job>> isEnough) {
        return IntStream.range(1, 1 << jobs.size())
                .boxed()
                .sorted(Comparator.comparingInt(Integer::bitCount))
                .map(
                        chosen ->
                                IntStream.range(0, jobs.size())
                                        .filter(at -> (chosen >> at & 1) != 0)
                                        .mapToObj(jobs::get)
                                        .toList())
                .filter(isEnough)
                .findFirst()
                .orElse(jobs);
    }
}
