package dev.berth.controller.notify;

import dev.berth.formats.slurm.report.SlurmState;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.Notice;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.Slot;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a notice says to a person. All of it is safe on one line. */
final class NoticeWords {
    private NoticeWords() {}

    static String headline(Notice notice) {
        String what =
                switch (notice.kind()) {
                    case JOB_SUBMITTED -> "was submitted";
                    case JOB_HELD -> "is held";
                    case JOB_RELEASED -> "is no longer held";
                    case JOB_STARTED, LEASE_STARTED -> "has started";
                    case JOB_ENDED, LEASE_ENDED -> "has ended";
                    case JOB_REQUEUED -> "was requeued";
                    case LEASE_BOOKED -> "is booked";
                    case LEASE_ENDING -> "ends soon";
                    case LEASE_MOVED -> "has moved to other hardware";
                    case LEASE_IMPAIRED -> "has hardware that it cannot use";
                };
        return Texts.printable(
                switch (notice) {
                    case Notice.OfJob(_, Job job, _) ->
                            "job "
                                    + job.id()
                                    + " "
                                    + what
                                    + (job.state().isFinal()
                                            ? ": " + SlurmState.of(job.state())
                                            : "");
                    case Notice.OfLease(_, Lease lease, _) -> "lease " + lease.name() + " " + what;
                });
    }

    static List<String> hosts(Job job) {
        return job.placement().map(Placement::hostNames).orElse(List.of());
    }

    static List<String> hosts(Lease lease) {
        return lease.slot().map(slot -> slot.whole().hostNames()).orElse(List.of());
    }

    /** A mail's text: a line for each fact that is known. */
    static String facts(Notice notice) {
        Map<String, String> facts = new LinkedHashMap<>();
        switch (notice) {
            case Notice.OfJob(_, Job job, _) -> {
                facts.put("Job", Long.toString(job.id()));
                facts.put("Name", job.spec().name());
                facts.put("User", job.user().name());
                facts.put("Project", job.spec().label(JobSpec.Label.ACCOUNT));
                facts.put("State", SlurmState.of(job.state()).name());
                facts.put("Hosts", HostLists.compress(hosts(job)));
                facts.put("Start", time(job.progress().started()));
                facts.put("End", time(job.progress().ended()));
                facts.put("Note", job.progress().outcome().map(Outcome::note).orElse(""));
            }
            case Notice.OfLease(_, Lease lease, String detail) -> {
                facts.put("Lease", lease.name());
                facts.put("Owner", lease.owner().name());
                facts.put("Project", lease.spec().project());
                facts.put("Hosts", HostLists.compress(hosts(lease)));
                facts.put("Start", time(lease.slot().map(Slot::start)));
                facts.put("End", time(lease.slot().map(Slot::end)));
                facts.put("Note", detail);
            }
        }
        facts.values().removeIf(String::isEmpty);
        return facts.entrySet().stream()
                .map(fact -> fact.getKey() + ": " + Texts.printable(fact.getValue()) + "\n")
                .collect(Collectors.joining());
    }

    private static String time(Optional<Instant> time) {
        return time.map(known -> known.truncatedTo(ChronoUnit.SECONDS).toString()).orElse("");
    }
}
