package dev.berth.cli.slurm;

import static dev.berth.cli.slurm.ReservationTerms.notCreated;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.lease.LeaseFlags;
import dev.berth.formats.text.Moments;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * scontrol's {@code create}, {@code update} and {@code delete} of a reservation, which is a lease.
 */
final class Reservations {
    static final Keyword SUBJECT = new Keyword("ReservationName", 3);

    private final Caller caller;
    private final ControllerClient controller;
    private final Instant now;

    Reservations(Caller caller, ControllerClient controller, Instant now) {
        this.caller = caller;
        this.controller = controller;
        this.now = now;
    }

    /** The leases that have hardware. One that waits for a slot is no reservation yet. */
    static List<Lease> booked(ControllerClient controller) {
        return controller.leases().current().stream()
                .filter(lease -> lease.slot().isPresent())
                .toList();
    }

    void create(List<String> words) {
        if (words.stream().noneMatch(word -> SUBJECT.matches(word.split("=", 2)[0]))) {
            throw new CommandFailure(
                    "Invalid creation entity: "
                            + Texts.shorten(words.getFirst())
                            + "\n"
                            + "Berth creates reservations; partitions and nodes are in the cluster"
                            + " file.");
        }
        ReservationTerms terms =
                ReservationTerms.toCreate(
                        words.stream().filter(word -> !SUBJECT.matches(word)).toList());
        boolean maintenance = terms.isMaintenance();
        Instant start =
                Moments.parseNext(
                        terms.value(ReservationTerms.Key.START)
                                .orElseThrow(() -> notCreated("A start time must be given")),
                        now,
                        caller.timeZone());
        Duration length =
                terms.length(start, Duration.ZERO, now, caller.timeZone())
                        .orElseThrow(() -> notCreated("An end time or duration must be given"));
        if (terms.value(ReservationTerms.Key.USERS).isEmpty()
                && terms.value(ReservationTerms.Key.ACCOUNTS).isEmpty()) {
            throw notCreated("Either Users/Groups and/or Accounts must be specified");
        }
        Set<String> users = new LinkedHashSet<>(terms.names(ReservationTerms.Key.USERS));
        List<String> accounts = terms.names(ReservationTerms.Key.ACCOUNTS);
        if (users.isEmpty()) {
            users.addAll(members(accounts));
        }
        String name =
                terms.value(ReservationTerms.Key.NAME)
                        .map(LeaseFlags::name)
                        .orElseGet(() -> freeName(accounts.isEmpty() ? users : accounts));
        LeaseSpec spec =
                new LeaseSpec(
                        name,
                        LeaseFlags.parts(Arguments.NONE, terms.request(controller)),
                        new Timing(
                                length,
                                Optional.of(start).filter(time -> !time.equals(now)),
                                Optional.empty()),
                        false,
                        maintenance,
                        users,
                        accounts.size() == 1
                                ? Map.of(JobSpec.Label.ACCOUNT, accounts.getFirst())
                                : Map.of());
        if (controller.leases().create(spec) instanceof Reply.Refused refusal) {
            String detail =
                    maintenance || refusal.reason() == Refusal.NAME_IN_USE
                            ? Texts.printable(refusal.detail())
                            : controller
                                    .leases()
                                    .slots(spec, 1)
                                    .obstacle()
                                    .map(obstacle -> new AnswerText(obstacle).why())
                                    .orElse(Texts.printable(refusal.detail()));
            throw new Complaint(
                    "Error creating the reservation: " + slurmWords(refusal) + "\n" + detail);
        }
        caller.print("Reservation created: " + name + "\n");
    }

    private List<String> members(List<String> accounts) {
        return controller.policy().show().projects().stream()
                .filter(project -> accounts.contains(project.name()))
                .flatMap(project -> project.members().stream())
                .toList();
    }

    /** Slurm names it after its first account or user. */
    private String freeName(Collection<String> holders) {
        String stem =
                holders.stream()
                                .filter(holder -> holder.matches("\\w[\\w.-]{0,39}"))
                                .findFirst()
                                .orElse("resv")
                        + "_";
        List<Lease> leases = controller.leases().list(Optional.of(Instant.EPOCH)).leases();
        Set<String> taken = leases.stream().map(Lease::name).collect(Collectors.toSet());
        long number = leases.isEmpty() ? 1 : leases.getLast().id() + 1;
        while (taken.contains(stem + number)) {
            number++;
        }
        return stem + number;
    }

    void update(List<Assignment> assignments) {
        ReservationTerms terms = ReservationTerms.toUpdate(assignments);
        Lease lease =
                booked(controller).stream()
                        .filter(
                                each ->
                                        terms.value(ReservationTerms.Key.NAME)
                                                .equals(Optional.of(each.name())))
                        .findFirst()
                        .orElseThrow(() -> notUpdated("Requested reservation is invalid", ""));
        Slot slot = lease.slot().orElseThrow();
        Optional<Duration> length =
                terms.length(slot.start(), slot.length(), now, caller.timeZone());
        if (length.isPresent()
                && controller.leases().renew(lease.name(), length.get())
                        instanceof Reply.Refused refusal) {
            throw notUpdated(slurmWords(refusal), "\n" + Texts.printable(refusal.detail()));
        }
        caller.print("Reservation updated.\n");
    }

    void delete(List<String> words) {
        Assignment which =
                words.size() == 1 && !words.getFirst().contains("=")
                        ? new Assignment("", "")
                        : Assignment.parse(words).getFirst();
        if (!SUBJECT.matches(which.key())
                || words.size() > (words.getFirst().contains("=") ? 1 : 2)) {
            throw new Complaint(
                    "Invalid deletion entity: "
                            + Texts.shorten(String.join(" ", words))
                            + "\nWrite scontrol delete ReservationName=NAME.");
        }
        String start = "delete_reservation " + Texts.shorten(words.getFirst()) + ": ";
        if (controller.jobs(JobQuery.ACTIVE).jobs().stream()
                .anyMatch(
                        job ->
                                !which.value().isEmpty()
                                        && job.spec().lease().equals(which.value()))) {
            throw new Complaint(
                    start
                            + "Requested reservation is in use\n"
                            + "`berth lease release` cancels its jobs too.");
        }
        if (controller.leases().release(which.value(), false) instanceof Reply.Refused refusal) {
            throw new Complaint(start + slurmWords(refusal));
        }
    }

    private static String slurmWords(Reply.Refused refusal) {
        return Map.of(
                        Refusal.NAME_IN_USE, "Duplicate reservation name",
                        Refusal.NO_SLOT, "Requested nodes are busy",
                        Refusal.UNPLACEABLE, "Requested node configuration is not available",
                        Refusal.UNKNOWN_LEASE, "Requested reservation is invalid",
                        Refusal.TIME_LIMIT, "Invalid time specified",
                        Refusal.PROJECT,
                                "Invalid account or account/partition combination specified")
                .getOrDefault(refusal.reason(), "Access/permission denied");
    }

    private static Complaint notUpdated(String reason, String detail) {
        return new Complaint(
                "Error updating the reservation: "
                        + reason
                        + "\nslurm_update error: "
                        + reason
                        + detail);
    }
}
