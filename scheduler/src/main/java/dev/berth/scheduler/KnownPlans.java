package dev.berth.scheduler;

import dev.berth.placement.Placer;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.job.Job;

import org.jspecify.annotations.Nullable;

import java.time.Instant;
import java.util.List;

/**
 * The plans last made around one set of claims on one set of hosts, so that the questions put to a
 * snapshot need not each make them again. It never changes an answer. Thread-safe.
 */
final class KnownPlans {
    private record Made(Placer placer, Instant time, List<Plans.Turn> turns) {}

    private volatile @Nullable Made last;

    /** One planner's use of them. For one thread. */
    final class Reader {
        private final Placer placer;
        private final JobFitter fitter;
        private @Nullable Made known = last;

        Reader(Placer placer, JobFitter fitter) {
            this.placer = placer;
            this.fitter = fitter;
        }

        /** Adds the job's plan, as {@link Plans#plan} would. */
        void plan(Plans plans, Job job) {
            Made made = known;
            int at = plans.turns().size();
            Plans.Turn earlier =
                    made != null && at < made.turns().size() ? made.turns().get(at) : null;
            Plans.Turn turn =
                    made != null && earlier != null && stands(made, earlier, job)
                            ? plans.adopt(
                                    job,
                                    earlier.opening().map(opening -> asNowPacked(opening, job)))
                            : plans.plan(job, fitter.now());
            if (earlier == null
                    || !turn.job().equals(earlier.job())
                    || !turn.project().equals(earlier.project())
                    || !turn.claim().equals(earlier.claim())) {
                // The later ones were made around this one.
                known = null;
                last = new Made(placer, fitter.now(), List.copyOf(plans.turns()));
            }
        }

        /** Time changes a plan only by reaching its start, or by making a claim overdue. */
        @SuppressWarnings("ReferenceEquality") // Another placer may know other predicates.
        private boolean stands(Made made, Plans.Turn earlier, Job job) {
            Instant now = fitter.now();
            return made.placer() == placer
                    && earlier.job().equals(job)
                    && earlier.project().equals(fitter.entitlement(job).project())
                    && (now.equals(made.time())
                            || (now.isAfter(made.time())
                                    && !fitter.ledger().hasEndBy(now)
                                    && earlier.opening()
                                            .filter(opening -> !opening.start().isAfter(now))
                                            .isEmpty()));
        }

        /** What the packing policy has learnt since can change where a job goes, but not when. */
        private JobFitter.Opening asNowPacked(JobFitter.Opening opening, Job job) {
            ClusterView view = opening.view().asLearntBy(fitter.ledger().view());
            return view.equals(opening.view())
                    ? opening
                    : new JobFitter.Opening(
                            opening.start(), view, fitter.fit(view, job).orElseThrow());
        }
    }
}
