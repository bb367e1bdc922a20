package dev.berth.cli.slurm;

import dev.berth.formats.answer.WaitingReasons;
import dev.berth.formats.slurm.report.Outlook;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Priorities;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.policy.Project;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Asks the controller for each kind of fact once, and only if a report needs it. For one thread.
 */
final class QueueOutlook implements Outlook {
    private static final int MAX_ASSESSED = 20;

    /** Jobs of one payer have the same head start, so one of them speaks for all. */
    private record Payer(String user, String project, String quality) {
        static Payer of(Job job) {
            return new Payer(
                    job.user().name(),
                    job.spec().label(JobSpec.Label.ACCOUNT),
                    job.spec().label(JobSpec.Label.QOS));
        }

        boolean pays(Job job) {
            return user.equals(job.user().name())
                    && project.equals(job.spec().label(JobSpec.Label.ACCOUNT))
                    && quality.equals(job.spec().label(JobSpec.Label.QOS));
        }
    }

    private final ControllerClient controller;
    private final JobListing listing;
    private final Map<List<Object>, Optional<String>> reasons = new HashMap<>();
    private @Nullable Map<Payer, Long> headStarts;
    private @Nullable Map<Long, Claim> plans;
    private @Nullable Map<String, Lease> leases;
    private @Nullable Set<String> limitedProjects;
    private boolean hasMaintenance;

    // Neighbours in a queue mostly share a payer, and a sort asks about each job many times.
    private @Nullable Payer lastPayer;
    private long lastHeadStart;

    QueueOutlook(ControllerClient controller, JobListing listing) {
        this.controller = controller;
        this.listing = listing;
    }

    @Override
    public long priority(Job job) {
        if (headStarts == null) {
            Map<Payer, Long> samples = new HashMap<>();
            Payer payer = null;
            for (Job each : listing.jobs()) {
                if (!each.state().isFinal() && (payer == null || !payer.pays(each))) {
                    payer = Payer.of(each);
                    samples.put(payer, each.id());
                }
            }
            Map<Long, Priorities.Priority> known =
                    samples.isEmpty()
                            ? Map.of()
                            : controller.policy().priorities(Set.copyOf(samples.values()));
            samples.replaceAll(
                    (_, id) ->
                            Optional.ofNullable(known.get(id))
                                    .map(parts -> parts.fairShare() + parts.quality())
                                    .orElse(0L));
            headStarts = samples;
        }
        if (lastPayer == null || !lastPayer.pays(job)) {
            lastPayer = Payer.of(job);
            lastHeadStart = headStarts.getOrDefault(lastPayer, 0L);
        }
        return Priorities.age(job, listing.now()) + lastHeadStart - job.spec().conditions().nice();
    }

    @Override
    public Optional<Claim> plan(Job job) {
        if (plans == null) {
            plans = WaitingReasons.datedPlans(controller.policy().plans());
        }
        return Optional.ofNullable(plans.get(job.id()));
    }

    @Override
    public Optional<String> reason(Job job) {
        Map<String, Lease> known = leases();
        if (!job.spec().lease().isEmpty()) {
            Lease lease = known.get(job.spec().lease());
            return Optional.of(
                    lease != null && lease.phase() == Lease.Phase.ACTIVE
                            ? "Resources"
                            : "Reservation");
        }
        String project = job.spec().label(JobSpec.Label.ACCOUNT);
        if (!hasMaintenance && (project.isEmpty() || !limitedProjects().contains(project))) {
            return Optional.empty();
        }
        List<Object> kind = List.of(project, job.spec().request().shape(), job.spec().timeLimit());
        if (!reasons.containsKey(kind) && reasons.size() < MAX_ASSESSED) {
            reasons.put(kind, controller.questions().assessBriefly(job.id()).flatMap(this::word));
        }
        return reasons.getOrDefault(kind, Optional.empty());
    }

    private Optional<String> word(Allocator.Assessment assessment) {
        if (assessment.barrier().isPresent()) {
            Reply.Refused barrier = assessment.barrier().get();
            return Optional.of(barrier.detail())
                    .filter(_ -> barrier.reason() == Refusal.QUOTA)
                    .map(
                            detail ->
                                    detail.matches(".* GPUs?")
                                            ? "AssocGrpGRES"
                                            : detail.matches(".* CPUs?")
                                                    ? "AssocGrpCpuLimit"
                                                    : "AssocGrpJobsLimit");
        }
        boolean closed =
                assessment.holders().stream()
                        .anyMatch(
                                claim ->
                                        claim.holder() instanceof Holder.OfLease(String name)
                                                && Optional.ofNullable(leases().get(name))
                                                        .filter(lease -> lease.spec().maintenance())
                                                        .isPresent());
        return closed ? Optional.of("ReqNodeNotAvail, Reserved for maintenance") : Optional.empty();
    }

    private Map<String, Lease> leases() {
        if (leases == null) {
            leases = new HashMap<>();
            for (Lease lease : controller.leases().current()) {
                leases.put(lease.name(), lease);
                hasMaintenance |= lease.spec().maintenance();
            }
        }
        return leases;
    }

    private Set<String> limitedProjects() {
        if (limitedProjects == null) {
            limitedProjects =
                    controller.policy().show().projects().stream()
                            .filter(project -> !project.quota().equals(Project.Quota.NONE))
                            .map(Project::name)
                            .collect(Collectors.toSet());
        }
        return limitedProjects;
    }
}
