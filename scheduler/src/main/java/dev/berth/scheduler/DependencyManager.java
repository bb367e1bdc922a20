package dev.berth.scheduler;

import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.Dependency;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.State;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Decides when a waiting job's conditions let it start. A term is dropped once it is met, and
 * marked once it cannot be.
 */
final class DependencyManager {
    private static final Indices EVERY_INDEX = Indices.range(0, Indices.MAX, 1);

    private enum Standing {
        WAITING,
        MET,
        FAILED
    }

    private DependencyManager() {}

    /** What is wrong with a job's terms, if anything. */
    static Optional<Reply> refusal(Change change, Job job) {
        Set<Long> seen = new HashSet<>();
        for (Dependency term : job.spec().conditions().dependencies().terms()) {
            if (term.kind() == Dependency.Kind.SINGLETON) {
                continue;
            }
            Optional<Job> target = known(change, term.job());
            if (target.isEmpty()) {
                return refused("there is no job " + term.job());
            }
            if (term.index().isPresent()
                    && !(isArray(target.get())
                            && target.get()
                                    .spec()
                                    .array()
                                    .orElseThrow()
                                    .indices()
                                    .contains(term.index().getAsInt()))) {
                return refused("job " + term.job() + " has no element " + term.index().getAsInt());
            }
            if (leadsTo(change.state(), term, job, seen)) {
                return refused(
                        "job " + job.id() + " would wait for itself, by way of job " + term.job());
            }
        }
        return Optional.empty();
    }

    private static Optional<Reply> refused(String why) {
        return Optional.of(new Reply.Refused(Refusal.DEPENDENCY, why));
    }

    private static boolean leadsTo(
            SchedulerState state, Dependency first, Job job, Set<Long> seen) {
        // Nothing can depend yet on a job that is only arriving.
        Deque<Dependency> open =
                new ArrayDeque<>(state.job(job.id()).isPresent() ? List.of(first) : List.of());
        while (!open.isEmpty()) {
            for (Job target : active(state, open.pop())) {
                if (target.id() == job.id()) {
                    return true;
                }
                if (seen.add(target.id())) {
                    open.addAll(target.spec().conditions().dependencies().terms());
                }
            }
        }
        return false;
    }

    /** Looks again at whatever waits on the jobs that have started or ended. */
    static void followUp(Change change) {
        for (Job cause = change.nextMoved(); cause != null; cause = change.nextMoved()) {
            Dependents dependents = change.state().dependents();
            if (dependents.isEmpty()) {
                continue;
            }
            Set<Long> concerned = new TreeSet<>();
            if (!isArray(cause)) {
                dependents.onWhole(cause.id()).forEach(concerned::add);
            }
            if (cause.part().isPresent()) {
                dependents.onElements(cause.part().get()).forEach(concerned::add);
                if (mattersToWhole(change.state().arrays().of(cause.family()), cause)) {
                    dependents.onWhole(cause.family()).forEach(concerned::add);
                }
            }
            if (cause.state().isFinal()) {
                dependents.onName(Dependents.Name.of(cause)).forEach(concerned::add);
            }
            for (long id : concerned) {
                Optional<Job> given = Optional.of(cause);
                change.state()
                        .job(id)
                        .filter(job -> job.state() == State.PENDING)
                        .ifPresent(job -> review(change, job, given));
            }
        }
    }

    private static boolean mattersToWhole(ActiveArrays.Parts parts, Job element) {
        return element.state().isFinal()
                ? parts.isEmpty() || element.state() != State.COMPLETED
                : parts.waiting().isEmpty();
    }

    /**
     * Saves a waiting job with its conditions brought up to date. Elements that no longer wait
     * alike part company.
     */
    static void review(Change change, Job job) {
        review(change, job, Optional.empty());
    }

    private static void review(Change change, Job job, Optional<Job> cause) {
        Map<Dependency, Standing> standings = new HashMap<>();
        for (Dependency term : job.spec().conditions().dependencies().terms()) {
            if (term.failed()) {
                standings.put(term, Standing.FAILED);
            } else if (term.kind() == Dependency.Kind.AFTER_CORRESPONDING
                    && job.part().isPresent()
                    && term.index().isEmpty()
                    && isArray(change, term.job())) {
                Indices own = job.part().get().indices();
                Indices ended = ended(change.state(), term.job(), own, cause);
                Indices failed = ended.isEmpty() ? ended : unsuccessful(change, term.job(), ended);
                Indices alike = failed.isEmpty() ? ended : failed;
                if (!alike.isEmpty() && alike.size() < own.size()) {
                    Job parted = change.save(change.part(job, alike));
                    Job rest = change.state().job(job.id()).orElseThrow();
                    review(change, parted, cause);
                    review(change, rest, cause);
                    return;
                }
                standings.put(
                        term,
                        ended.isEmpty()
                                ? Standing.WAITING
                                : failed.isEmpty() ? Standing.MET : Standing.FAILED);
            } else {
                standings.put(term, standing(change, job, term));
            }
        }
        Job reviewed =
                withEligibility(
                        job.with(remaining(change, job.spec().conditions(), standings)),
                        change.now());
        Conditions conditions = reviewed.spec().conditions();
        if (conditions.cancelIfNeverMet() && conditions.dependencies().canNeverBeMet()) {
            change.save(
                    reviewed.with(
                            reviewed.progress()
                                    .end(
                                            Outcome.of(
                                                    State.CANCELLED,
                                                    "its dependency can never be met"),
                                            change.now())));
        } else if (!change.state().job(job.id()).equals(Optional.of(reviewed))) {
            change.save(reviewed);
            change.unblock();
        }
    }

    static Job withEligibility(Job job, Instant now) {
        Conditions conditions = job.spec().conditions();
        boolean free =
                !conditions.held()
                        && conditions.dependencies().isEmpty()
                        && !conditions.begin().orElse(now).isAfter(now);
        return job.withEligible(free ? Optional.of(job.eligible().orElse(now)) : Optional.empty());
    }

    /** The delay of a term that is met becomes a begin time. */
    private static Conditions remaining(
            Change change, Conditions conditions, Map<Dependency, Standing> standings) {
        Dependencies before = conditions.dependencies();
        List<Dependency> left = new ArrayList<>();
        List<Instant> delays = new ArrayList<>();
        for (Dependency term : before.terms()) {
            switch (Objects.requireNonNull(standings.get(term))) {
                case WAITING -> left.add(term);
                case FAILED -> left.add(term.asFailed());
                case MET ->
                        delays.add(
                                term.delay().isPositive()
                                        ? start(change, term).plus(term.delay())
                                        : Instant.EPOCH);
            }
        }
        if (delays.isEmpty()) {
            return conditions.withDependencies(new Dependencies(left, before.anyOne()));
        }
        Instant earliest = before.anyOne() ? Collections.min(delays) : Collections.max(delays);
        return conditions
                .withDependencies(
                        before.anyOne() ? Dependencies.NONE : new Dependencies(left, false))
                .withBegin(
                        earliest.isAfter(conditions.begin().orElse(change.now()))
                                ? Optional.of(earliest)
                                : conditions.begin());
    }

    /**
     * An array's own id goes to the last element to start. An element that has ended is taken to
     * have started now.
     */
    private static Instant start(Change change, Dependency term) {
        Optional<Job> target =
                term.index().isPresent()
                        ? active(change.state(), term).stream().findFirst()
                        : known(change, term.job());
        return target.flatMap(job -> job.progress().started().or(job.progress()::ended))
                .orElse(change.now());
    }

    private static Standing standing(Change change, Job job, Dependency term) {
        List<Job> active = active(change.state(), term);
        return switch (term.kind()) {
            case AFTER_START ->
                    metUnless(active.stream().anyMatch(target -> target.state() == State.PENDING));
            case AFTER_END -> metUnless(!active.isEmpty());
            case AFTER_SUCCESS, AFTER_CORRESPONDING ->
                    endedBadly(change, term) ? Standing.FAILED : metUnless(!active.isEmpty());
            case AFTER_FAILURE ->
                    !active.isEmpty()
                            ? Standing.WAITING
                            : endedBadly(change, term) ? Standing.MET : Standing.FAILED;
            case SINGLETON ->
                    metUnless(
                            change.state().jobs().stream()
                                    .anyMatch(
                                            other ->
                                                    other.family() != job.family()
                                                            && Dependents.Name.of(other)
                                                                    .equals(Dependents.Name.of(job))
                                                            && (other.state() != State.PENDING
                                                                    || other.id() < job.id())));
        };
    }

    private static Standing metUnless(boolean waits) {
        return waits ? Standing.WAITING : Standing.MET;
    }

    private static List<Job> active(SchedulerState state, Dependency term) {
        return state.jobs(
                term.index().isPresent()
                        ? new JobTarget.Elements(term.job(), Indices.of(term.index().getAsInt()))
                        : new JobTarget.Whole(term.job()));
    }

    private static boolean endedBadly(Change change, Dependency term) {
        if (!isArray(change, term.job())) {
            return known(change, term.job())
                    .filter(job -> job.state().isFinal() && job.state() != State.COMPLETED)
                    .isPresent();
        }
        return !unsuccessful(
                        change,
                        term.job(),
                        term.index().isPresent()
                                ? Indices.of(term.index().getAsInt())
                                : EVERY_INDEX)
                .isEmpty();
    }

    /**
     * Which of these indices have ended in the array. One that it never had counts once all of it
     * has.
     */
    private static Indices ended(
            SchedulerState state, long array, Indices among, Optional<Job> cause) {
        if (state.arrays().of(array).isEmpty()) {
            return among;
        }
        if (cause.isPresent()) {
            return cause.filter(job -> job.state().isFinal() && job.family() == array)
                    .flatMap(Job::part)
                    .map(part -> among.intersection(part.indices()))
                    .orElse(Indices.NONE);
        }
        List<Job> active = state.jobs(new JobTarget.Whole(array));
        return among.intersection(active.getFirst().spec().array().orElseThrow().indices())
                .minus(indicesOf(active));
    }

    private static Indices unsuccessful(Change change, long array, Indices among) {
        return indicesOf(change.past().unsuccessful(array, among.first(), among.last()))
                .intersection(among);
    }

    private static Indices indicesOf(List<Job> records) {
        return Indices.union(
                records.stream()
                        .flatMap(job -> job.part().orElseThrow().indices().runs().stream())
                        .toList());
    }

    private static Optional<Job> known(Change change, long id) {
        return change.state().job(id).or(() -> change.past().job(id));
    }

    private static boolean isArray(Change change, long id) {
        return known(change, id).filter(DependencyManager::isArray).isPresent();
    }

    /** Whether its id stands for a whole array. */
    private static boolean isArray(Job job) {
        return job.part().isPresent() && job.family() == job.id();
    }
}
