package dev.berth.cli.project;

import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.Period;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.policy.Account;
import dev.berth.scheduler.policy.Amount;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a project has now, as its quota counts it.
 *
 * @param jobs running outside leases
 * @param bookedGpuHours still to come in its leases
 */
record Holdings(Amount held, int jobs, double bookedGpuHours) {
    static final Holdings NONE = new Holdings(Amount.NONE, 0, 0);

    /** By project. A job in a lease is part of what the lease holds. */
    static Map<String, Holdings> of(
            ClusterView view, List<Job> jobs, List<Lease> leases, Instant now) {
        Map<String, Holdings> all = new HashMap<>();
        for (Job job : jobs) {
            if (job.placement().isPresent() && job.spec().lease().isEmpty()) {
                all.merge(
                        Account.of(job).project(),
                        new Holdings(Amount.of(view, job.placement().get()), 1, 0),
                        Holdings::plus);
            }
        }
        for (Lease lease : leases) {
            if (lease.slot().isPresent() && !lease.spec().maintenance()) {
                Slot slot = lease.slot().get();
                Amount amount = Amount.of(view, slot.whole());
                all.merge(
                        lease.spec().project(),
                        new Holdings(
                                lease.phase() == Lease.Phase.BOOKED ? Amount.NONE : amount,
                                0,
                                amount.gpus()
                                        * new Period(now, Instant.MAX)
                                                .hoursOf(slot.start(), slot.end())),
                        Holdings::plus);
            }
        }
        return all;
    }

    private Holdings plus(Holdings other) {
        return new Holdings(
                held.plus(other.held, 1), jobs + other.jobs, bookedGpuHours + other.bookedGpuHours);
    }
}
