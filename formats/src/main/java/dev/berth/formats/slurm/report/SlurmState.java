package dev.berth.formats.slurm.report;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.job.State;

import java.util.Collection;
import java.util.EnumSet;
import java.util.Set;
import java.util.StringJoiner;

/** Slurm's job states. Clients filter by those that Berth's jobs never have, too. */
public enum SlurmState {
    PENDING("PD"),
    RUNNING("R"),
    SUSPENDED("S"),
    COMPLETED("CD"),
    CANCELLED("CA"),
    FAILED("F"),
    TIMEOUT("TO"),
    NODE_FAIL("NF"),
    PREEMPTED("PR"),
    BOOT_FAIL("BF"),
    DEADLINE("DL"),
    OUT_OF_MEMORY("OOM"),
    COMPLETING("CG"),
    CONFIGURING("CF"),
    RESIZING("RS"),
    RESV_DEL_HOLD("RD"),
    REQUEUED("RQ"),
    REQUEUE_FED("RF"),
    REQUEUE_HOLD("RH"),
    REVOKED("RV"),
    SIGNALING("SI"),
    SPECIAL_EXIT("SE"),
    STAGE_OUT("SO"),
    STOPPED("ST");

    private final String code;

    SlurmState(String code) {
        this.code = code;
    }

    public String code() {
        return code;
    }

    public static SlurmState of(State state) {
        return switch (state) {
            case PENDING -> PENDING;
            case RUNNING -> RUNNING;
            case COMPLETING -> COMPLETING;
            case COMPLETED -> COMPLETED;
            case FAILED -> FAILED;
            case CANCELLED -> CANCELLED;
            case TIMEOUT -> TIMEOUT;
            case HOST_FAILED -> NODE_FAIL;
            case DEADLINE -> DEADLINE;
            case REQUEUED -> CANCELLED;
            case OUT_OF_MEMORY -> OUT_OF_MEMORY;
            case PREEMPTED -> PREEMPTED;
        };
    }

    /** The states that these names and codes stand for, in any case. {@code all} is every one. */
    public static Set<SlurmState> parse(Collection<String> words) {
        Set<SlurmState> states = EnumSet.noneOf(SlurmState.class);
        for (String word : words) {
            if (word.equalsIgnoreCase("all")) {
                return EnumSet.allOf(SlurmState.class);
            }
            states.add(parse(word));
        }
        return states;
    }

    private static SlurmState parse(String word) {
        StringJoiner names = new StringJoiner(",");
        for (SlurmState state : values()) {
            if (state.name().equalsIgnoreCase(word) || state.code.equalsIgnoreCase(word)) {
                return state;
            }
            names.add(state.name());
        }
        throw new BadInputException(
                "Invalid job state specified: "
                        + Texts.shorten(word)
                        + "\nValid job states include: "
                        + names);
    }
}
