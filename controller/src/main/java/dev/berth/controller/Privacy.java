package dev.berth.controller;

import com.google.common.collect.Maps;

import dev.berth.protocol.JobListing;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Takes out of others' jobs and leases what is their owners' business alone. */
final class Privacy {
    /** A hash would let anyone confirm a guess at a script; this only says that there is one. */
    private static final String HIDDEN_SCRIPT = "hidden";

    private final User reader;
    private final boolean seesAll;

    private Privacy(User reader, boolean seesAll) {
        this.reader = reader;
        this.seesAll = seesAll;
    }

    /** It may be used on any thread afterwards. */
    static Privacy ofCaller() {
        return new Privacy(Identity.caller(), Identity.isAdministrator());
    }

    JobListing shown(JobListing listing) {
        if (seesAll) {
            return listing;
        }
        List<Job> jobs = new ArrayList<>(listing.jobs().size());
        Set<Long> own = new HashSet<>();
        for (Job job : listing.jobs()) {
            if (job.user().uid() == reader.uid()) {
                own.add(job.id());
            }
            jobs.add(shown(job));
        }
        List<Step> steps = new ArrayList<>(listing.steps().size());
        for (Step step : listing.steps()) {
            steps.add(
                    own.contains(step.id().job())
                            ? step
                            : new Step(
                                    step.id(),
                                    step.spec().withProgram(shown(step.spec().program())),
                                    step.progress(),
                                    step.placement(),
                                    step.activeHosts(),
                                    step.report()));
        }
        return new JobListing(
                jobs,
                steps,
                listing.now(),
                listing.cutShort(),
                listing.firstWaiting(),
                listing.defaultPartition(),
                listing.throttled());
    }

    Job shown(Job job) {
        return seesAll || job.user().uid() == reader.uid() ? job : job.with(shown(job.spec()));
    }

    Lease shown(Lease lease) {
        LeaseSpec spec = lease.spec();
        return seesAll || lease.owner().uid() == reader.uid()
                ? lease
                : lease.with(
                        new LeaseSpec(
                                spec.name(),
                                spec.parts(),
                                spec.timing(),
                                spec.waits(),
                                spec.maintenance(),
                                spec.users(),
                                shown(spec.labels())));
    }

    private static JobSpec shown(JobSpec spec) {
        return new JobSpec(
                spec.name(),
                spec.request(),
                spec.timeLimit(),
                shown(spec.program()),
                shown(spec.labels()),
                spec.conditions(),
                spec.array(),
                spec.preferredHosts());
    }

    private static Map<JobSpec.Label, String> shown(Map<JobSpec.Label, String> labels) {
        return labels.isEmpty() ? labels : Maps.filterKeys(labels, Privacy::isPublic);
    }

    private static boolean isPublic(JobSpec.Label label) {
        return switch (label) {
            case ACCOUNT, COMMENT, QOS, LEASE, POD -> true;
            case MAIL_TYPE, MAIL_USER, DESCRIPTION, EVENT_LOG -> false;
        };
    }

    private static Program shown(Program program) {
        return new Program(
                program.isHolding() ? List.of() : List.of(program.arguments().getFirst()),
                program.isBatch() ? HIDDEN_SCRIPT : "",
                "",
                program.directory(),
                program.umask(),
                program.streams(),
                program.stopOnFailure());
    }
}
