package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.ControllerException;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.StepId;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** Turns the signals that a foreground command gets into what they mean for its step. */
final class Interruptions {
    private static final int QUIT = 3;
    private static final int WINDOW_CHANGE = 28;
    private static final Duration DOUBLE_PRESS = Duration.ofSeconds(1);

    private final Caller caller;
    private final ControllerClient controller;
    private final Dialect dialect;
    private final boolean guarded;
    private final List<Integer> early = new ArrayList<>();
    private @Nullable StepId step;
    private boolean running;
    private Runnable resize = () -> {};
    private int cancelledWith;
    private Instant lastPress = Instant.EPOCH;

    /**
     * Made before the step is submitted, so that no signal can leave it behind.
     *
     * @param guarded whether it takes two Ctrl-C at a terminal to end a running step
     */
    Interruptions(Caller caller, ControllerClient controller, Dialect dialect, boolean guarded) {
        this.guarded = guarded;
        this.caller = caller;
        this.controller = controller;
        this.dialect = dialect;
        caller.foreground().catchSignals(this::handle);
    }

    synchronized void aimAt(StepId submitted) {
        step = submitted;
        early.forEach(this::handle);
    }

    synchronized void started() {
        running = true;
    }

    /** Has the terminal's size passed on, now and whenever it changes. */
    synchronized void followWindow(Runnable resize) {
        this.resize = resize;
        handle(WINDOW_CHANGE);
    }

    /** Whether the signal asks a command to end. */
    static boolean isStop(int signal) {
        return signal == Signals.INTERRUPT
                || signal == Signals.TERMINATE
                || signal == Signals.HANG_UP
                || signal == QUIT;
    }

    /** The signal for which the step was cancelled; 0 if it was not. */
    synchronized int cancelledWith() {
        return cancelledWith;
    }

    private synchronized void handle(int signal) {
        if (step == null) {
            early.add(signal);
            return;
        }
        OptionalInt number = OptionalInt.of(step.number());
        try {
            if (signal == Signals.INTERRUPT && needsSecondPress()) {
                dialect.say(caller, "interrupt (one more within 1 sec to abort)");
            } else if (signal == Signals.INTERRUPT) {
                controller.cancel(
                        step.job(), number, cancelledWith == 0 ? Signals.INTERRUPT : Signals.KILL);
                cancelledWith = signal;
            } else if (isStop(signal)) {
                controller.cancel(step.job(), number, Signals.TERMINATE);
                cancelledWith = signal;
            } else if (signal == WINDOW_CHANGE) {
                resize.run();
            } else {
                controller.signal(step.job(), number, signal, Input.Reach.STEPS);
            }
        } catch (ControllerException failure) {
            dialect.say(caller, "error: " + failure.getMessage());
        }
    }

    private boolean needsSecondPress() {
        Instant before = lastPress;
        lastPress = Instant.now();
        return guarded
                && running
                && cancelledWith == 0
                && caller.foreground().isInteractive()
                && before.plus(DOUBLE_PRESS).isBefore(lastPress);
    }
}
