package dev.berth.scheduler;

import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Floor;
import dev.berth.scheduler.ledger.Holder;

import org.jspecify.annotations.Nullable;

import java.util.Optional;

/**
 * Whether a job that started now would delay any plan. A plan names exact cores, but others may
 * serve it as well; so the plans are made again around the newcomer. For one thread.
 */
final class Replanning {
    private final JobFitter fitter;
    private final Plans before;
    private final Claim newcomer;
    private @Nullable Plans after;
    private boolean same = true;
    private boolean delays;

    Replanning(JobFitter fitter, Plans before, Job job, Placement placement) {
        this.fitter = fitter;
        this.before = before;
        newcomer =
                new Claim(
                        new Holder.OfJob(job.id()),
                        placement,
                        fitter.now(),
                        Plans.end(job, fitter.now()).or(() -> Optional.of(JobFitter.FOR_EVER)),
                        Optional.empty());
    }

    /** Of the plans made so far. It may be asked again once there are more. */
    boolean delaysNobody() {
        if (after == null) {
            if (before.turns().stream().allMatch(this::isUntouched)) {
                return true;
            }
            // Booked rather than held, so that what is known of the held claims still serves.
            after = new Plans(fitter, fitter.ledger().book(newcomer));
        }
        while (!delays && after.turns().size() < before.turns().size()) {
            Plans.Turn turn = before.turns().get(after.turns().size());
            // While the plans before it are unchanged, one can be no sooner.
            Optional<Claim> again =
                    (same && isUntouched(turn)
                                    ? after.adopt(turn.job(), turn.opening())
                                    : after.plan(
                                            turn.job(),
                                            turn.opening()
                                                    .filter(_ -> same)
                                                    .map(JobFitter.Opening::start)
                                                    .orElse(fitter.now())))
                            .claim();
            delays =
                    turn.claim().isPresent()
                            && again.filter(
                                            claim ->
                                                    !claim.start()
                                                            .isAfter(turn.claim().get().start()))
                                    .isEmpty();
            same &= turn.claim().equals(again);
        }
        return !delays;
    }

    /**
     * Whether by that opening the newcomer will have gone, or is on hosts that were no use anyway.
     */
    private boolean isUntouched(Plans.Turn turn) {
        JobFitter.Opening opening = turn.opening().orElse(null);
        if (opening == null || !opening.start().isBefore(newcomer.end().orElseThrow())) {
            return true;
        }
        Floor floor = fitter.floor(turn.job());
        for (HostPlacement part : newcomer.placement().hosts()) {
            if (floor.hasGpus(opening.view(), opening.view().position(part.host()))) {
                return false;
            }
        }
        return true;
    }
}
