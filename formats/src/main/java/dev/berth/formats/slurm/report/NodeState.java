package dev.berth.formats.slurm.report;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.HostView;
import dev.berth.scheduler.Absence;

import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A host's state in sinfo's words. */
public enum NodeState {
    IDLE("idle", 0),
    ALLOCATED("alloc", 1),
    MIXED("mix", 2),
    /** Out of service and empty. */
    DRAINED("drain", 3),
    /** Out of service, with jobs still on it. */
    DRAINING("drng", 4),
    /** Leases hold all that is taken there. */
    RESERVED("resv", 5),
    MAINT("maint", 6),
    /** Its agent is not heard. */
    DOWN("down*", 7);

    /** States that can be asked for, and that no host of Berth's is in. */
    private static final List<String> OTHERS =
            List.of(
                    "cloud",
                    "completing",
                    "fail",
                    "future",
                    "perfctrs",
                    "planned",
                    "power_down",
                    "powered_down",
                    "powering_down",
                    "powering_up",
                    "reboot",
                    "unknown");

    private final String code;
    private final int rank;

    NodeState(String code, int rank) {
        this.code = code;
        this.rank = rank;
    }

    public static NodeState of(HostView host) {
        boolean busy = !host.taken().isEmpty();
        if (host.outages().stream().anyMatch(Absence::isSilence)) {
            return DOWN;
        }
        if (!host.isInService()) {
            return busy ? DRAINING : DRAINED;
        }
        if (!busy) {
            return IDLE;
        }
        return host.taken().cpus().containsAll(host.capacity().cpus()) ? ALLOCATED : MIXED;
    }

    public String word() {
        return this == DOWN ? code : name().toLowerCase(Locale.ROOT);
    }

    String code() {
        return code;
    }

    int rank() {
        return rank;
    }

    /** The states that {@code --states} selects. As in Slurm, a mixed host counts as allocated. */
    public static Set<NodeState> parse(Collection<String> words) {
        Set<NodeState> states = EnumSet.noneOf(NodeState.class);
        for (String word : words) {
            String lower = word.toLowerCase(Locale.ROOT);
            states.addAll(
                    switch (lower) {
                        case "all" -> EnumSet.allOf(NodeState.class);
                        case "idle" -> EnumSet.of(IDLE, DRAINED);
                        case "alloc", "allocated" -> EnumSet.of(ALLOCATED, MIXED, DRAINING);
                        case "mix", "mixed" -> EnumSet.of(MIXED);
                        case "drain" -> EnumSet.of(DRAINED, DRAINING);
                        case "drained" -> EnumSet.of(DRAINED);
                        case "drng", "draining" -> EnumSet.of(DRAINING);
                        case "resv", "reserved" -> EnumSet.of(RESERVED);
                        case "maint" -> EnumSet.of(MAINT);
                        case "down", "no_respond" -> EnumSet.of(DOWN);
                        default -> other(lower);
                    });
        }
        return states;
    }

    private static Set<NodeState> other(String word) {
        if (OTHERS.stream().noneMatch(other -> other.startsWith(word))) {
            throw new BadInputException(
                    "Bad state string: \""
                            + Texts.shorten(word)
                            + "\"\n"
                            + "valid states:"
                            + " idle,allocated,mixed,drain,drained,draining,down,no_respond,maint,reserved,"
                            + String.join(",", OTHERS));
        }
        return Set.of();
    }
}
