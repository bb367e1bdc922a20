package dev.berth.scheduler.policy;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.lease.Lease;

/** Whom use is charged to: a user within a project, whose name may be empty. */
public record Account(String project, String user) {
    public static Account of(Job job) {
        return new Account(job.spec().label(JobSpec.Label.ACCOUNT), job.user().name());
    }

    public static Account of(Lease lease) {
        return new Account(lease.spec().project(), lease.owner().name());
    }
}
