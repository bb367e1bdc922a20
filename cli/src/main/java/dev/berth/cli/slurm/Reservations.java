package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.lease.LeaseFlags;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Moments;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Texts;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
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
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * scontrol's {@code create}, {@code update} and {@code delete} of a reservation, which is a lease.
 */
final class Reservations {
    static final Keyword SUBJECT = new Keyword("ReservationName", 3);

    /** What Slurm makes of a duration without a limit. */
    private static final Duration UNLIMITED = Duration.ofDays(365);

    private enum Key {
        NAME("ReservationName", 3),
        START("StartTime", 2),
        END("EndTime", 1),
        DURATION("Duration", 1),
        HOST_COUNT("NodeCnt", 5),
        HOST_COUNT_IN_FULL("NodeCount", 6),
        HOSTS("Nodes", 1),
        CORES("CoreCnt", 1),
        USERS("Users", 1),
        ACCOUNTS("Accounts", 1),
        FLAGS("Flags", 2),
        FEATURES("Features", 2),
        PARTITION("PartitionName", 1),
        TRES("TRES", 1);

        private final String word;
        private final int least;

        Key(String word, int least) {
            this.word = word;
            this.least = least;
        }
    }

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
        return controller.leases().list(Optional.empty()).leases().stream()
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
        Map<Key, String> given = new EnumMap<>(Key.class);
        for (Assignment assignment :
                Assignment.parse(words.stream().filter(word -> !SUBJECT.matches(word)).toList())) {
            Key key =
                    key(assignment)
                            .orElseThrow(
                                    () ->
                                            notCreated(
                                                    "Unknown parameter "
                                                            + Texts.shorten(assignment.text())));
            given.put(key == Key.HOST_COUNT_IN_FULL ? Key.HOST_COUNT : key, assignment.value());
        }
        boolean maintenance = isMaintenance(given.getOrDefault(Key.FLAGS, ""));
        Instant start =
                Moments.parseNext(
                        Optional.ofNullable(given.get(Key.START))
                                .orElseThrow(() -> notCreated("A start time must be given")),
                        now,
                        caller.timeZone());
        Duration length =
                length(given, start, Duration.ZERO)
                        .orElseThrow(() -> notCreated("An end time or duration must be given"));
        if (!given.containsKey(Key.USERS) && !given.containsKey(Key.ACCOUNTS)) {
            throw notCreated("Either Users/Groups and/or Accounts must be specified");
        }
        Set<String> users = new LinkedHashSet<>(names(given, Key.USERS));
        List<String> accounts = names(given, Key.ACCOUNTS);
        if (users.isEmpty()) {
            users.addAll(members(accounts));
        }
        String name =
                given.containsKey(Key.NAME)
                        ? LeaseFlags.name(given.get(Key.NAME))
                        : freeName(accounts.isEmpty() ? users : accounts);
        LeaseSpec spec =
                new LeaseSpec(
                        name,
                        LeaseFlags.parts(Arguments.NONE, request(given, maintenance)),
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

    private Request request(Map<Key, String> given, boolean maintenance) {
        List<String> flags = new ArrayList<>();
        boolean whole = !given.containsKey(Key.CORES);
        if (given.containsKey(Key.HOSTS)) {
            ClusterView view = controller.cluster();
            List<String> hosts =
                    given.get(Key.HOSTS).equalsIgnoreCase("ALL")
                            ? view.hosts().stream().map(HostView::name).toList()
                            : HostLists.expand(given.get(Key.HOSTS));
            if (hosts.isEmpty() || !hosts.stream().allMatch(view::contains)) {
                throw new Complaint("Error creating the reservation: Invalid node name specified");
            }
            flags.add("--nodelist=" + HostLists.compress(hosts));
        }
        Optional.ofNullable(given.get(Key.HOST_COUNT))
                .ifPresent(count -> flags.add("--nodes=" + count));
        Optional.ofNullable(given.get(Key.CORES))
                .ifPresent(
                        count -> flags.addAll(List.of("--ntasks=" + count, "--ntasks-per-core=1")));
        for (String entry : names(given, Key.TRES)) {
            Matcher tres =
                    Pattern.compile("(?i)(cpu|node|gres/gpu(:[^=]+)?)=(\\d+)").matcher(entry);
            if (!tres.matches()) {
                throw notCreated(
                        "TRES "
                                + Texts.shorten(entry)
                                + " is not one of cpu=N, node=N and gres/gpu[:TYPE]=N");
            }
            String kind = tres.group(1).toLowerCase(Locale.ROOT);
            whole &= kind.equals("node");
            flags.add(
                    (kind.equals("node")
                                    ? "--nodes="
                                    : kind.equals("cpu")
                                            ? "--ntasks="
                                            : "--gpus="
                                                    + (tres.group(2) == null
                                                            ? ""
                                                            : tres.group(2).substring(1) + ":"))
                            + tres.group(3));
        }
        if (flags.isEmpty()) {
            throw notCreated("CoreCnt, Nodes, NodeCnt or TRES must be specified");
        }
        if (maintenance && (!whole || !given.containsKey(Key.HOSTS))) {
            throw notCreated("Flags=MAINT closes whole nodes; name them with Nodes");
        }
        Optional.ofNullable(given.get(Key.FEATURES))
                .ifPresent(features -> flags.add("--constraint=" + features));
        Optional.ofNullable(given.get(Key.PARTITION))
                .ifPresent(partition -> flags.add("--partition=" + partition));
        if (whole) {
            flags.add("--exclusive");
        }
        return RequestFlags.parse(
                flags.stream().map(ShellWords::quote).collect(Collectors.joining(" ")));
    }

    /** Maintenance pays no heed to running jobs in any case, so IGNORE_JOBS may go with it. */
    private static boolean isMaintenance(String list) {
        Set<String> flags = ReportCommand.items(Optional.of(list.toUpperCase(Locale.ROOT)));
        boolean maintenance = flags.removeIf(new Keyword("MAINTENANCE", 1)::matches);
        flags.removeIf(
                flag -> flag.equals("SPEC_NODES") || (maintenance && flag.equals("IGNORE_JOBS")));
        if (!flags.isEmpty()) {
            throw new CommandFailure(
                    notCreated("Error parsing flags " + Texts.shorten(list)).getMessage()
                            + "\nBerth has MAINT, alone or with IGNORE_JOBS.");
        }
        return maintenance;
    }

    private static List<String> names(Map<Key, String> given, Key key) {
        List<String> names = List.copyOf(ReportCommand.items(Optional.ofNullable(given.get(key))));
        if (names.stream().anyMatch(name -> name.startsWith("-"))) {
            throw notCreated(key.word + " lists who may use it; Berth cannot list who may not");
        }
        return names;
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

    /**
     * {@code Duration} may be {@code +TIME} or {@code -TIME}, which change the length that it has.
     */
    private Optional<Duration> length(Map<Key, String> given, Instant start, Duration before) {
        Optional<Duration> length =
                Optional.ofNullable(given.get(Key.END))
                        .map(
                                end ->
                                        Duration.between(
                                                start,
                                                Moments.parseNext(end, now, caller.timeZone())))
                        .or(
                                () ->
                                        Optional.ofNullable(given.get(Key.DURATION))
                                                .map(
                                                        text ->
                                                                text.startsWith("+")
                                                                        ? before.plus(
                                                                                Durations.parse(
                                                                                        text
                                                                                                .substring(
                                                                                                        1)))
                                                                        : text.startsWith("-")
                                                                                        && before
                                                                                                .isPositive()
                                                                                ? before.minus(
                                                                                        Durations
                                                                                                .parse(
                                                                                                        text
                                                                                                                .substring(
                                                                                                                        1)))
                                                                                : text.matches(
                                                                                                "(?i)unlimited|infinite|-1")
                                                                                        ? UNLIMITED
                                                                                        : Durations
                                                                                                .parse(
                                                                                                        text)));
        if (length.isPresent()
                && (!length.get().isPositive() || length.get().compareTo(Timing.HORIZON) > 0)) {
            throw new CommandFailure(
                    "Invalid time specified\n"
                            + "A reservation ends after its start, and within three years of it.");
        }
        return length;
    }

    void update(List<Assignment> assignments) {
        Map<Key, String> given = new EnumMap<>(Key.class);
        for (Assignment typed : assignments) {
            Assignment assignment =
                    typed.key().matches("(?i)d\\w*[+-]")
                            ? new Assignment(
                                    typed.key().substring(0, typed.key().length() - 1),
                                    typed.key().substring(typed.key().length() - 1) + typed.value())
                            : typed;
            given.put(
                    key(assignment)
                            .filter(EnumSet.of(Key.NAME, Key.DURATION, Key.END)::contains)
                            .orElseThrow(
                                    () ->
                                            Complaint.unsupported(
                                                    typed.text(),
                                                    "a reservation's Duration or EndTime; for the"
                                                        + " rest, delete it and create another")),
                    assignment.value());
        }
        Lease lease =
                booked(controller).stream()
                        .filter(each -> each.name().equals(given.get(Key.NAME)))
                        .findFirst()
                        .orElseThrow(() -> notUpdated("Requested reservation is invalid", ""));
        Slot slot = lease.slot().orElseThrow();
        Optional<Duration> length = length(given, slot.start(), slot.length());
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

    private static Optional<Key> key(Assignment assignment) {
        return Keyword.among(
                Key.values(), each -> new Keyword(each.word, each.least), assignment.key());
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

    private static CommandFailure notCreated(String reason) {
        return new CommandFailure(reason + ".  No reservation created.");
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
