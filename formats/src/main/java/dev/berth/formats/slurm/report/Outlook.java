package dev.berth.formats.slurm.report;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.ledger.Claim;

import java.util.Optional;

/** What the scheduler expects for waiting jobs. A report asks only for what it shows. */
public interface Outlook {
    /** In minutes, as sprio adds them up. */
    long priority(Job job);

    /** Its planned start and hardware, if they have a date. */
    Optional<Claim> plan(Job job);

    /** Slurm's word, if a lease, a quota or maintenance holds it back. */
    Optional<String> reason(Job job);
}
