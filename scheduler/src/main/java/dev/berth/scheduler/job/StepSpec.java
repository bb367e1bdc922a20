package dev.berth.scheduler.job;

import dev.berth.placement.request.Request;

import java.time.Duration;
import java.util.Optional;

/**
 * A step as it was asked for.
 *
 * @param request what it needs of the job's hardware; what it leaves unsaid comes from the job
 */
public record StepSpec(
        String name,
        Request request,
        Optional<Duration> timeLimit,
        Program program,
        Sharing sharing) {
    /** How a step shares the job's hardware with the other steps. */
    public enum Sharing {
        /**
         * It books what it needs, and may run on all of the job's CPUs unless it counted its own.
         */
        LOOSE,
        /** It books what it needs, and is held to that. */
        EXACT,
        /** It books nothing and waits for nothing. */
        OVERLAP,
        /**
         * As {@link #OVERLAP}, for a launcher that starts processes of its own. It has any number
         * of tasks, and each has all that the job has on its host.
         */
        EXTERNAL;

        public boolean books() {
            return this == LOOSE || this == EXACT;
        }
    }

    public StepSpec withProgram(Program program) {
        return new StepSpec(name, request, timeLimit, program, sharing);
    }
}
