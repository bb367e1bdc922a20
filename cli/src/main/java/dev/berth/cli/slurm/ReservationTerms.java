package dev.berth.cli.slurm;

import dev.berth.cli.command.CommandFailure;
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
import dev.berth.scheduler.lease.Timing;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What the {@code Key=value} words of a reservation ask for. */
final class ReservationTerms {
    /** What Slurm makes of a duration without a limit. */
    private static final Duration UNLIMITED = Duration.ofDays(365);

    enum Key {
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

    private final Map<Key, String> given;

    private ReservationTerms(Map<Key, String> given) {
        this.given = given;
    }

    static ReservationTerms toCreate(List<String> words) {
        Map<Key, String> given = new EnumMap<>(Key.class);
        for (Assignment assignment : Assignment.parse(words)) {
            Key key =
                    key(assignment)
                            .orElseThrow(
                                    () ->
                                            notCreated(
                                                    "Unknown parameter "
                                                            + Texts.shorten(assignment.text())));
            given.put(key == Key.HOST_COUNT_IN_FULL ? Key.HOST_COUNT : key, assignment.value());
        }
        return new ReservationTerms(given);
    }

    static ReservationTerms toUpdate(List<Assignment> assignments) {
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
        return new ReservationTerms(given);
    }

    Optional<String> value(Key key) {
        return Optional.ofNullable(given.get(key));
    }

    Request request(ControllerClient controller) {
        boolean maintenance = isMaintenance();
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
        for (String entry : names(Key.TRES)) {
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
    boolean isMaintenance() {
        String list = given.getOrDefault(Key.FLAGS, "");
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

    List<String> names(Key key) {
        List<String> names = List.copyOf(ReportCommand.items(Optional.ofNullable(given.get(key))));
        if (names.stream().anyMatch(name -> name.startsWith("-"))) {
            throw notCreated(key.word + " lists who may use it; Berth cannot list who may not");
        }
        return names;
    }

    /** {@code before} is the length that it has, or zero. */
    Optional<Duration> length(Instant start, Duration before, Instant now, ZoneId zone) {
        Optional<Duration> length =
                value(Key.END)
                        .map(end -> Duration.between(start, Moments.parseNext(end, now, zone)))
                        .or(() -> value(Key.DURATION).map(text -> duration(text, before)));
        if (length.isPresent()
                && (!length.get().isPositive() || length.get().compareTo(Timing.HORIZON) > 0)) {
            throw new CommandFailure(
                    "Invalid time specified\n"
                            + "A reservation ends after its start, and within three years of it.");
        }
        return length;
    }

    private static Duration duration(String text, Duration before) {
        if (text.startsWith("+")) {
            return before.plus(Durations.parse(text.substring(1)));
        } else if (text.startsWith("-") && before.isPositive()) {
            return before.minus(Durations.parse(text.substring(1)));
        }
        return text.matches("(?i)unlimited|infinite|-1") ? UNLIMITED : Durations.parse(text);
    }

    private static Optional<Key> key(Assignment assignment) {
        return Keyword.among(
                Key.values(), each -> new Keyword(each.word, each.least), assignment.key());
    }

    static CommandFailure notCreated(String reason) {
        return new CommandFailure(reason + ".  No reservation created.");
    }
}
