package dev.berth.cli.job;

import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.ControllerException;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** Cancels or signals many jobs at once. */
public final class Cancellation {
    /** Calls made together share a commit. */
    private static final int AT_ONCE = 256;

    private Cancellation() {}

    /** Ends these jobs, and the whole of any array that one belongs to. */
    public static void cancelAll(ControllerClient controller, List<Job> jobs) {
        cancelAll(controller, jobs, Signals.TERMINATE);
    }

    static void cancelAll(ControllerClient controller, List<Job> jobs, int signal) {
        List<JobIds.Target> targets =
                jobs.stream()
                        .map(Job::family)
                        .distinct()
                        .map(id -> new JobIds.Target(new JobTarget.Whole(id), OptionalInt.empty()))
                        .toList();
        var _ =
                missed(
                        targets,
                        jobs,
                        target -> controller.cancel(target.jobs(), target.step(), signal));
    }

    /**
     * The jobs that have not ended under these ids, and the rest of their arrays; with no id, all.
     */
    public static List<Job> active(
            ControllerClient controller, List<JobIds.Target> targets, Set<String> users) {
        Set<Long> ids = targets.stream().map(JobIds.Target::job).collect(Collectors.toSet());
        return controller.jobs(new JobQuery(ids, users, Set.of(), Optional.empty(), false)).jobs();
    }

    /**
     * Makes the call for each target, and returns those that it did not reach. Those that only wait
     * go first, newest first, so that none starts on what the others give up.
     */
    public static List<JobIds.Target> missed(
            List<JobIds.Target> targets, List<Job> active, Predicate<JobIds.Target> call) {
        Set<Long> started = new HashSet<>();
        for (Job job : active) {
            if (job.state() != State.PENDING) {
                started.add(job.id());
                started.add(job.family());
            }
        }
        Set<JobIds.Target> missed = new HashSet<>();
        for (boolean waiting : List.of(true, false)) {
            targets.stream()
                    .distinct()
                    .filter(target -> started.contains(target.job()) != waiting)
                    .sorted(Comparator.comparingLong(JobIds.Target::job).reversed())
                    .gather(
                            Gatherers.mapConcurrent(
                                    AT_ONCE,
                                    target ->
                                            call.test(target)
                                                    ? List.<JobIds.Target>of()
                                                    : List.of(target)))
                    .forEachOrdered(missed::addAll);
        }
        return targets.stream().distinct().filter(missed::contains).toList();
    }

    /** Those of the jobs that the caller may change. */
    public static List<Job> changeable(ControllerClient controller, List<Job> jobs) {
        List<Job> own =
                jobs.stream().filter(job -> job.user().uid() == controller.user().uid()).toList();
        return own.size() < jobs.size() && controller.isAdministrator() ? jobs : own;
    }

    /** The call, made to put why it was denied into the map and go on to the other targets. */
    public static Predicate<JobIds.Target> noting(
            Map<JobIds.Target, String> denied, Predicate<JobIds.Target> call) {
        return target -> {
            try {
                return call.test(target);
            } catch (ControllerException failure) {
                if (!failure.isDenial()) {
                    throw failure;
                }
                denied.put(target, String.valueOf(failure.getMessage()));
                return true;
            }
        };
    }
}
