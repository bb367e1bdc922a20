package dev.berth.scheduler;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.ledger.Ledger;
import dev.berth.scheduler.policy.Project;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plans in the queue's order, each made around those before it. For one thread. */
final class Plans {
    /**
     * One job's turn.
     *
     * @param claim empty if there is no opening, or if its quota holds it back: it then keeps no
     *     hardware from others
     */
    record Turn(
            Job job, Project project, Optional<JobFitter.Opening> opening, Optional<Claim> claim) {}

    private final JobFitter fitter;
    private final List<Turn> turns = new ArrayList<>();
    private final Map<List<Object>, Optional<Instant>> lastOfGroup = new HashMap<>();
    private Ledger ledger;

    /** {@code ledger} is the fitter's, with any more bookings. */
    Plans(JobFitter fitter, Ledger ledger) {
        this.fitter = fitter;
        this.ledger = ledger;
    }

    /** With the plans made so far booked on it. */
    Ledger ledger() {
        return ledger;
    }

    List<Turn> turns() {
        return turns;
    }

    /** Plans the next job, which is known not to fit before {@code first}. */
    Turn plan(Job job, Instant first) {
        // A job cannot start before one just like it.
        return adopt(
                job,
                lastOfGroup
                        .getOrDefault(group(job), Optional.of(first))
                        .flatMap(
                                alike ->
                                        fitter.earliest(
                                                ledger,
                                                job,
                                                alike.isAfter(first) ? alike : first)));
    }

    /** Takes an opening that is known to be the next job's earliest. */
    Turn adopt(Job job, Optional<JobFitter.Opening> opening) {
        Optional<Claim> claim = claim(job, opening);
        lastOfGroup.put(group(job), claim.map(Claim::start));
        ledger = claim.map(ledger::book).orElse(ledger);
        turns.add(new Turn(job, fitter.entitlement(job).project(), opening, claim));
        return turns.getLast();
    }

    /** The plan that the job would get next. */
    Optional<Claim> forecast(Job job) {
        return claim(job, fitter.earliest(ledger, job, fitter.now()));
    }

    private Optional<Claim> claim(Job job, Optional<JobFitter.Opening> opening) {
        return opening.filter(
                        found -> fitter.barrier(job, found.placement(), found.start()).isEmpty())
                .map(
                        found ->
                                new Claim(
                                        new Holder.OfPlan(job.id()),
                                        found.placement(),
                                        found.start(),
                                        end(job, found.start()),
                                        Optional.empty()));
    }

    static Optional<Instant> end(Job job, Instant start) {
        return job.spec().timeLimit().map(limit -> start.plus(limit).plus(Claim.CLEARING));
    }

    private static List<Object> group(Job job) {
        return List.of(WaitingJobs.Payer.of(job), WaitingJobs.Likeness.of(job));
    }
}
