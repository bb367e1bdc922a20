package dev.berth.formats.slurm;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Distribution;
import dev.berth.placement.request.Requirement.Distribution.Order;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.request.Requirement.Pinning.Mode;
import dev.berth.placement.request.Requirement.Pinning.Target;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The values of --distribution, --cpu-bind, --gpu-bind and --mem-bind, in both directions. */
final class TaskLayouts {
    private static final int MAX_SETS = 8192;
    private static final String PLANE = "plane=";
    private static final Pattern MASK = Pattern.compile("(?:0x)?([0-9a-f]{1,2048})");
    private static final Set<String> REMARKS =
            Set.of("q", "quiet", "v", "verbose", "sort", "nosort");
    private static final Map<String, String> SHORT_FORMS =
            Map.of(
                    "no",
                    "none",
                    "thread",
                    "threads",
                    "rank",
                    "threads",
                    "core",
                    "cores",
                    "socket",
                    "sockets",
                    "ldom",
                    "ldoms",
                    "rank_ldom",
                    "ldoms");

    private TaskLayouts() {}

    static Distribution distribution(String value) {
        String[] levels =
                value.toLowerCase(Locale.ROOT).replaceFirst(",(no)?pack$", "").split(":", 3);
        Order sockets = Distribution.DEFAULT.sockets();
        // The order over a socket's cores is checked, and then has no effect.
        for (int level = levels.length - 1; level > 0; level--) {
            sockets =
                    order(levels[level], List.of("block", "cyclic", "fcyclic", "*"), Order.CYCLIC);
        }
        if (levels[0].startsWith(PLANE)) {
            int size = Numbers.parse(levels[0].substring(PLANE.length()), 1, Integer.MAX_VALUE);
            return new Distribution(Order.CYCLIC, size, sockets);
        }
        return new Distribution(
                order(levels[0], List.of("block", "cyclic", PLANE + "N", "*"), Order.BLOCK),
                1,
                sockets);
    }

    static String print(Distribution distribution) {
        String hosts = distribution.hosts() == Order.BLOCK ? "block" : "cyclic";
        return (distribution.hostBlock() > 1 ? PLANE + distribution.hostBlock() : hosts)
                + switch (distribution.sockets()) {
                    case BLOCK -> ":block";
                    case CYCLIC -> ":cyclic";
                    case INTERLEAVED -> ":fcyclic";
                };
    }

    /** No requirement when the value only says how talkative to be, or merely prefers. */
    static List<Requirement> pinning(Target target, String value) {
        List<String> parts =
                new ArrayList<>(RequirementReader.entries(value.toLowerCase(Locale.ROOT)));
        parts.removeAll(REMARKS);
        boolean preferred = target == Target.MEMORY && parts.removeAll(List.of("p", "prefer"));
        if (parts.isEmpty()) {
            return List.of();
        }
        String[] nameAndRest = String.join(",", parts).split("[:=]", 2);
        String rest = nameAndRest.length > 1 ? nameAndRest[1] : "";
        List<String> known = new ArrayList<>();
        modes(target).forEach(mode -> known.add(name(target, mode)));
        // Each kind of mask has a map, which gives one id where the mask gives a set.
        List.copyOf(known).stream()
                .filter(name -> name.startsWith("mask_"))
                .forEach(mask -> known.add(mask.replace("mask_", "map_")));
        String name =
                Spelling.oneOf(
                        SHORT_FORMS.getOrDefault(nameAndRest[0], nameAndRest[0]), known, "mode");
        boolean map = name.startsWith("map_");
        Mode mode = modes(target).get(known.indexOf(name.replace("map_", "mask_")));
        boolean listed = mode == Mode.LISTED || mode == Mode.LISTED_NUMA_NODES;
        boolean counted = mode == Mode.PER_TASK || mode == Mode.SINGLE;
        if (rest.isEmpty() == (counted || listed)) {
            throw new BadInputException(
                    rest.isEmpty()
                            ? name + " needs a value, as in " + name + ":1"
                            : name + " takes no value");
        }
        int count = counted ? Numbers.parse(rest, 1, Integer.MAX_VALUE) : 0;
        List<IdSet> sets = listed ? sets(rest, map) : List.of();
        return preferred ? List.of() : List.of(new Pinning(target, mode, count, sets));
    }

    static String print(Pinning pinning) {
        String name = name(pinning.target(), pinning.mode());
        if (!pinning.sets().isEmpty()) {
            return pinning.sets().stream()
                    .map(TaskLayouts::mask)
                    .collect(Collectors.joining(",", name + ":", ""));
        }
        return pinning.count() > 0 ? name + ":" + pinning.count() : name;
    }

    private static Order order(String word, List<String> known, Order otherwise) {
        return switch (Spelling.oneOf(word, known, "order")) {
            case "block" -> Order.BLOCK;
            case "cyclic" -> Order.CYCLIC;
            case "fcyclic" -> Order.INTERLEAVED;
            default -> otherwise;
        };
    }

    private static List<Mode> modes(Target target) {
        return switch (target) {
            case CPUS ->
                    List.of(
                            Mode.NONE,
                            Mode.THREADS,
                            Mode.CORES,
                            Mode.NUMA_NODES,
                            Mode.SOCKETS,
                            Mode.LISTED,
                            Mode.LISTED_NUMA_NODES);
            case GPUS -> List.of(Mode.NONE, Mode.CLOSEST, Mode.PER_TASK, Mode.SINGLE, Mode.LISTED);
            case MEMORY -> List.of(Mode.NONE, Mode.CLOSEST, Mode.LISTED);
        };
    }

    private static String name(Target target, Mode mode) {
        return switch (mode) {
            case NONE, THREADS, CORES, SOCKETS, PER_TASK, SINGLE ->
                    mode.name().toLowerCase(Locale.ROOT);
            case NUMA_NODES -> "ldoms";
            case CLOSEST -> target == Target.MEMORY ? "local" : "closest";
            case LISTED -> "mask_" + noun(target);
            case LISTED_NUMA_NODES -> "mask_ldom";
        };
    }

    private static String noun(Target target) {
        return switch (target) {
            case CPUS -> "cpu";
            case GPUS -> "gpu";
            case MEMORY -> "mem";
        };
    }

    /** Ids or masks with commas between, each with an optional {@code *COUNT}. */
    private static List<IdSet> sets(String list, boolean ids) {
        List<IdSet> sets = new ArrayList<>();
        for (String entry : list.split(",", -1)) {
            String[] parts = entry.split("\\*", 2);
            int repeats = parts.length > 1 ? Numbers.parse(parts[1], 1, MAX_SETS) : 1;
            sets.addAll(Collections.nCopies(repeats, ids ? id(parts[0]) : bits(parts[0])));
            if (sets.size() > MAX_SETS) {
                throw new BadInputException("the list is too long; the limit is " + MAX_SETS);
            }
        }
        return sets;
    }

    private static IdSet id(String text) {
        String decimal = text.startsWith("0x") ? hexadecimal(text).toString() : text;
        return IdSet.of(Numbers.parse(decimal, 0, IdSet.MAX_ID));
    }

    private static IdSet bits(String text) {
        BigInteger mask = hexadecimal(text);
        if (mask.signum() == 0) {
            throw new BadInputException("a mask of 0 leaves a task nothing; set at least one bit");
        }
        return IdSet.of(IntStream.range(0, mask.bitLength()).filter(mask::testBit).toArray());
    }

    private static BigInteger hexadecimal(String text) {
        Matcher matcher = MASK.matcher(text);
        if (!matcher.matches()) {
            throw new BadInputException(
                    Texts.quote(text) + " is not hexadecimal; write one like 0xf0");
        }
        return new BigInteger(matcher.group(1), 16);
    }

    private static String mask(IdSet set) {
        BigInteger mask = BigInteger.ZERO;
        for (int id : set.toArray()) {
            mask = mask.setBit(id);
        }
        return "0x" + mask.toString(16);
    }
}
