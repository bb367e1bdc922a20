package dev.berth.cli.simulate;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.formats.answer.Words;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/** Plays every script on every variant, on all the cores, and tells the caller how far it is. */
final class Runs {
    private static final int TICK_MILLIS = 500;

    /** Where lines cannot be written over, they come less often. */
    private static final int TICKS_PER_LINE = 10;

    private final Caller caller;
    private final AtomicLong done = new AtomicLong();
    private final boolean overwrites;
    private volatile boolean stopped;
    private long total;
    private int ticks;

    Runs(Caller caller) {
        this.caller = caller;
        overwrites = caller.terminalColumns().isPresent();
    }

    /** For each variant, a result for each script. The very first may keep its placements. */
    List<List<Result>> play(List<Variant> variants, List<Script> scripts, boolean keepsPlacements) {
        total = variants.size() * scripts.stream().mapToLong(script -> script.jobs().size()).sum();
        caller.printError(
                "berth: simulating "
                        + Words.count(total, "job")
                        + " in "
                        + Words.count((long) variants.size() * scripts.size(), "run")
                        + "\n");
        ExecutorService pool = Executors.newWorkStealingPool();
        try {
            List<Future<Result>> started = new ArrayList<>();
            for (Variant variant : variants) {
                for (Script script : scripts) {
                    boolean keeps = keepsPlacements && started.isEmpty();
                    started.add(
                            pool.submit(
                                    () ->
                                            new Replay(variant, script, keeps, this::countJob)
                                                    .run()));
                }
            }
            return Lists.partition(started.stream().map(this::await).toList(), scripts.size());
        } finally {
            stopped = true;
            pool.shutdownNow();
            if (overwrites && ticks > 0) {
                caller.printError("\r\u001b[K");
            }
        }
    }

    private void countJob() {
        if (stopped) {
            throw new CancellationException();
        }
        done.incrementAndGet();
    }

    private Result await(Future<Result> run) {
        while (true) {
            try {
                return run.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException _) {
                showProgress();
            } catch (InterruptedException _) {
                // The caller has gone, as after Ctrl-C.
                Thread.currentThread().interrupt();
                throw new CommandFailure("interrupted");
            } catch (ExecutionException failure) {
                if (Throwables.getRootCause(failure) instanceof OutOfMemoryError) {
                    throw new CommandFailure(
                            "out of memory; replay fewer jobs with --first, or set"
                                    + " BERTH_JAVA_OPTIONS=-Xmx16g");
                }
                throw new IllegalStateException(failure.getCause());
            }
        }
    }

    private void showProgress() {
        String line =
                "berth: "
                        + 100 * done.get() / Math.max(1, total)
                        + "%, "
                        + done.get()
                        + " of "
                        + total
                        + " jobs";
        ticks++;
        if (overwrites || ticks % TICKS_PER_LINE == 0) {
            caller.printError(overwrites ? "\r" + line : line + "\n");
        }
    }
}
