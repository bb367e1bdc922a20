package dev.berth.cli.command;

import dev.berth.placement.answer.Verdict;

/** The exit statuses of Berth's own commands. */
public final class ExitStatus {
    public static final int DONE = 0;
    public static final int FAILURE = 1;
    public static final int BAD_INPUT = 2;
    public static final int LATER = 3;
    public static final int NEVER = 4;
    public static final int UNKNOWN = 5;

    private ExitStatus() {}

    public static int of(Verdict verdict) {
        return switch (verdict) {
            case NOW -> DONE;
            case LATER -> LATER;
            case NEVER -> NEVER;
            case INVALID -> BAD_INPUT;
            case UNKNOWN -> UNKNOWN;
        };
    }
}
