package dev.berth.scheduler;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.ledger.Ledger;
import dev.berth.scheduler.policy.Account;

import org.jspecify.annotations.Nullable;

import java.util.Optional;

/** The claims that jobs, steps and leases make, and what is being charged for them. Immutable. */
record Holdings(Ledger ledger, Policy policy) {
    /** {@code before} is the job's last record, if it had one. */
    Holdings with(@Nullable Job before, Job job) {
        Holder holder = new Holder.OfJob(job.id());
        if (job.state() == State.PENDING || job.state().isFinal()) {
            return new Holdings(ledger.minus(holder), policy.without(holder));
        }
        if (before != null && ledger.has(holder) && before.end().equals(job.end())) {
            return this;
        }
        Claim claim =
                new Claim(
                        holder,
                        job.placement().orElseThrow(),
                        job.progress().started().orElseThrow(),
                        job.end().map(end -> end.plus(Claim.CLEARING)),
                        Optional.of(job.spec().lease())
                                .filter(name -> !name.isEmpty())
                                .map(Holder.OfLease::new));
        return new Holdings(
                ledger.minus(holder).plus(claim),
                claim.parent().isPresent() ? policy : charging(claim, Account.of(job)));
    }

    Holdings with(Lease lease) {
        Holder holder = new Holder.OfLease(lease.name());
        Ledger others = ledger.minus(holder);
        if (lease.phase() == Lease.Phase.ENDED) {
            return new Holdings(others, policy.without(holder));
        }
        if (lease.slot().isEmpty()) {
            return new Holdings(others, policy);
        }
        Slot slot = lease.slot().get();
        Claim claim =
                new Claim(
                        holder,
                        slot.whole(),
                        slot.start(),
                        Optional.of(slot.end().plus(Claim.CLEARING)),
                        Optional.empty());
        return lease.phase() == Lease.Phase.BOOKED
                ? new Holdings(others.book(claim), policy)
                : new Holdings(
                        others.plus(claim),
                        lease.spec().maintenance() ? policy : charging(claim, Account.of(lease)));
    }

    Holdings with(Step step) {
        Holder holder = new Holder.OfStep(step.id());
        if (step.state().isFinal()) {
            return with(ledger.minus(holder));
        }
        return step.placement().isPresent() && step.spec().sharing().books() && !ledger.has(holder)
                ? with(
                        ledger.plus(
                                new Claim(
                                        holder,
                                        step.placement().get(),
                                        step.progress().started().orElseThrow(),
                                        step.deadline(),
                                        Optional.of(new Holder.OfJob(step.id().job())))))
                : this;
    }

    Holdings with(Ledger changed) {
        return new Holdings(changed, policy);
    }

    private Policy charging(Claim claim, Account account) {
        return policy.holds().containsKey(claim.holder())
                ? policy
                : policy.holding(
                        claim.holder(),
                        new Policy.Hold(
                                account,
                                FairShare.weight(ledger.view(), claim.placement()),
                                claim.start()));
    }
}
