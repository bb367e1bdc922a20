package dev.berth.formats.lease;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.Match;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Moments;
import dev.berth.formats.text.Names;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Timing;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The flags that describe a lease. Each group of flags is a part; those of the whole lease may
 * stand in any group.
 */
public final class LeaseFlags {
    public static final Flag TIME =
            Flag.valued("time", "TIME", "For how long: minutes, H:M:S, D-H, or as in 6h and 2d")
                    .withShort('t');
    public static final Flag START =
            Flag.valued(
                            "start",
                            "WHEN",
                            "From when, as in +2h, 'tomorrow 9:00' or '14:00 Europe/Zurich'")
                    .withAlias("begin");
    public static final Flag WITHIN =
            Flag.valued(
                    "within",
                    "TIME",
                    "The earliest slot that ends within this time from now, or from --start");
    public static final Flag DEVICE =
            Flag.valued(
                    "device",
                    "HOST:NAMES",
                    "These very devices, as in gpu01:gpu0,nic1; may repeat");
    public static final Flag ACCOUNT =
            Flag.valued("account", "NAME", "The project that books it").withShort('A');
    public static final Flag WAIT = Flag.plain("wait", "If there is no slot, keep a place in line");
    public static final Flag USERS = Flag.valued("users", "NAMES", "Who else may run in it");
    public static final Flag MAIL_USER =
            Flag.valued("mail-user", "ADDRESS", "Where to send word of it");
    public static final Flag MAINTENANCE =
            Flag.plain("maintenance", "Close the hosts of -w to all jobs; for administrators");

    private static final int MAX_NAME_LENGTH = 64;
    private static final int MAX_USERS = 256;
    private static final Flag HOSTS = RequestFlags.named("nodelist");
    private static final List<Flag> SINGLE = List.of(TIME, START, WITHIN, ACCOUNT, MAIL_USER);

    private LeaseFlags() {}

    /** The words between each {@code :} and the next. */
    public static List<Arguments> groups(FlagParser parser, List<String> words) {
        List<Arguments> groups = new ArrayList<>();
        int from = 0;
        for (int at = 0; at <= words.size(); at++) {
            if (at == words.size() || words.get(at).equals(":")) {
                if (at == from && !words.isEmpty()) {
                    throw new BadInputException(
                            "a ':' stands between two groups of flags, as in --gpus=1 :"
                                    + " --gres=fpga:1");
                }
                groups.add(parser.parse(words.subList(from, at)));
                from = at + 1;
            }
        }
        return groups;
    }

    /** All the groups as one, for the flags of the whole lease. */
    public static Arguments together(List<Arguments> groups) {
        for (Flag flag : SINGLE) {
            if (groups.stream().flatMap(group -> group.value(flag).stream()).distinct().count()
                    > 1) {
                throw new BadInputException(
                        flag.dashed() + " is for the whole lease; give it once");
            }
        }
        return groups.stream().reduce(Arguments.NONE, Arguments::followedBy);
    }

    /** One group's part, or a part for each host on which it names devices. */
    public static List<LeasePart> parts(Arguments group, Request request) {
        Map<String, Set<String>> named = new LinkedHashMap<>();
        for (Match match : group.matches()) {
            if (match.is(DEVICE)) {
                int colon = match.value().indexOf(':');
                if (colon < 1 || colon == match.value().length() - 1) {
                    throw match.fault("write a host and its devices, as in gpu01:gpu0,nic1");
                }
                if (!request.names(Requirement.Names.Selector.REQUIRED_HOSTS).isEmpty()) {
                    throw match.fault(
                            "this names its host already; take out -w, or put ':' between the two");
                }
                List<String> devices =
                        match.read(value -> HostLists.expand(value.substring(colon + 1)));
                for (String host :
                        match.read(value -> HostLists.expand(value.substring(0, colon)))) {
                    named.computeIfAbsent(host, _ -> new HashSet<>()).addAll(devices);
                }
            }
        }
        List<LeasePart> parts = new ArrayList<>();
        named.forEach(
                (host, devices) ->
                        parts.add(
                                new LeasePart(
                                        "", withMemory(with(request, HOSTS, host)), devices)));
        return named.isEmpty() ? List.of(LeasePart.of(withMemory(request))) : parts;
    }

    /**
     * Whoever books whole hosts means their memory too, without which no job in the lease could ask
     * for any.
     */
    static Request withMemory(Request request) {
        boolean unsaid =
                Stream.of(
                                Quantity.MEMORY_PER_HOST,
                                Quantity.MEMORY_PER_CPU,
                                Quantity.MEMORY_PER_GPU)
                        .allMatch(quantity -> request.count(quantity).isEmpty());
        return unsaid && request.has(Requirement.Option.Kind.EXCLUSIVE)
                ? with(request, RequestFlags.named("mem"), "0")
                : request;
    }

    private static Request with(Request request, Flag flag, String value) {
        return request.plus(RequestFlags.read(Arguments.of(flag, value, "")).clauses().getFirst());
    }

    /** The lease of these parts. With no name it can only be searched for. */
    public static LeaseSpec spec(
            String name, List<LeasePart> parts, Arguments flags, Instant now, ZoneId zone) {
        if (parts.size() > LeaseSpec.MAX_PARTS) {
            throw new BadInputException(
                    "a lease has up to "
                            + LeaseSpec.MAX_PARTS
                            + " parts; for many hosts alike, use --nodes");
        }
        if (flags.has(MAINTENANCE)) {
            checkMaintenance(parts, flags);
        }
        Map<JobSpec.Label, String> labels = new EnumMap<>(JobSpec.Label.class);
        flags.value(ACCOUNT).ifPresent(project -> labels.put(JobSpec.Label.ACCOUNT, project));
        flags.value(MAIL_USER).ifPresent(address -> labels.put(JobSpec.Label.MAIL_USER, address));
        Set<String> users = new HashSet<>();
        flags.matches().stream()
                .filter(match -> match.is(USERS))
                .forEach(match -> users.addAll(match.read(LeaseFlags::users)));
        return new LeaseSpec(
                name,
                parts,
                timing(flags, now, zone),
                flags.has(WAIT),
                flags.has(MAINTENANCE),
                users,
                labels);
    }

    private static void checkMaintenance(List<LeasePart> parts, Arguments flags) {
        if (Stream.of(WITHIN, WAIT, DEVICE).anyMatch(flags::has)
                || parts.stream()
                        .anyMatch(
                                part ->
                                        part.request()
                                                .names(Requirement.Names.Selector.REQUIRED_HOSTS)
                                                .isEmpty())) {
            throw new BadInputException(
                    "maintenance closes whole hosts at a set time; give -w HOSTS, --time and"
                            + " perhaps --start");
        }
    }

    private static Timing timing(Arguments flags, Instant now, ZoneId zone) {
        Duration length =
                flags.value(TIME, LeaseFlags::length)
                        .orElseThrow(
                                () -> new BadInputException("say for how long, as in --time=6h"));
        Optional<Instant> start =
                flags.value(START, text -> Moments.parseNext(text, now, zone))
                        .filter(time -> !time.equals(now));
        Optional<Duration> window = flags.value(WITHIN, LeaseFlags::length);
        if (window.isPresent() && window.get().compareTo(length) < 0) {
            throw flags.match(WITHIN)
                    .orElseThrow()
                    .fault("the slot must end within this time, so it cannot be less than --time");
        }
        return new Timing(length, start, window.map(start.orElse(now)::plus));
    }

    public static Duration length(String text) {
        return Durations.parseLimit(text)
                .filter(length -> length.compareTo(Timing.HORIZON) <= 0)
                .orElseThrow(
                        () ->
                                new BadInputException(
                                        "give a time from a second to three years, such as 6h"));
    }

    public static String name(String text) {
        if (text.length() > MAX_NAME_LENGTH) {
            throw new BadInputException("a name has up to " + MAX_NAME_LENGTH + " characters");
        }
        return Names.checked(text);
    }

    static List<String> users(String list) {
        List<String> users = Stream.of(list.split(",", -1)).map(String::strip).toList();
        if (users.size() > MAX_USERS
                || !users.stream()
                        .allMatch(
                                user -> user.matches("[^\\s\\p{Cntrl}-][^\\s\\p{Cntrl}]{0,255}"))) {
            throw new BadInputException(
                    "give up to "
                            + MAX_USERS
                            + " user names with commas between them, as in ana,ben");
        }
        return users;
    }
}
