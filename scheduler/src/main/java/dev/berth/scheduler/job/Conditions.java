package dev.berth.scheduler.job;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * When a job may start, and how it is treated near its end.
 *
 * @param begin it does not start before this
 * @param deadline it is given up once it could no longer end by this
 * @param cancelIfNeverMet whether it is cancelled, rather than left waiting, when its dependencies
 *     fail
 * @param nice the higher, the later it starts
 * @param requeueable whether it may be run again from the start; only a batch job ever is
 * @param heldByAdministrator whether its owner may not release it
 */
public record Conditions(
        boolean held,
        Optional<Instant> begin,
        Optional<Instant> deadline,
        Dependencies dependencies,
        boolean cancelIfNeverMet,
        int nice,
        Optional<Warning> warning,
        boolean requeueable,
        boolean heldByAdministrator) {
    public static final Conditions NONE =
            new Conditions(
                    false,
                    Optional.empty(),
                    Optional.empty(),
                    Dependencies.NONE,
                    false,
                    0,
                    Optional.empty(),
                    true);

    /**
     * A signal that is sent once, so long before the time limit: to the batch script alone, or else
     * to the steps.
     */
    public record Warning(int signal, Duration ahead, boolean toScript) {
        public Warning {
            if (signal < 1 || signal > Signals.MAX || ahead.isNegative()) {
                throw new IllegalArgumentException(
                        "a warning needs a signal and a time before the limit");
            }
        }
    }

    public Conditions {
        heldByAdministrator &= held;
    }

    public Conditions(
            boolean held,
            Optional<Instant> begin,
            Optional<Instant> deadline,
            Dependencies dependencies,
            boolean cancelIfNeverMet,
            int nice,
            Optional<Warning> warning,
            boolean requeueable) {
        this(
                held,
                begin,
                deadline,
                dependencies,
                cancelIfNeverMet,
                nice,
                warning,
                requeueable,
                false);
    }

    public Conditions withHeld(boolean held) {
        return new Conditions(
                held,
                begin,
                deadline,
                dependencies,
                cancelIfNeverMet,
                nice,
                warning,
                requeueable,
                heldByAdministrator);
    }

    public Conditions withHeldByAdministrator(boolean heldByAdministrator) {
        return new Conditions(
                held,
                begin,
                deadline,
                dependencies,
                cancelIfNeverMet,
                nice,
                warning,
                requeueable,
                heldByAdministrator);
    }

    public Conditions withBegin(Optional<Instant> begin) {
        return new Conditions(
                held,
                begin,
                deadline,
                dependencies,
                cancelIfNeverMet,
                nice,
                warning,
                requeueable,
                heldByAdministrator);
    }

    public Conditions withDependencies(Dependencies dependencies) {
        return new Conditions(
                held,
                begin,
                deadline,
                dependencies,
                cancelIfNeverMet,
                nice,
                warning,
                requeueable,
                heldByAdministrator);
    }
}
