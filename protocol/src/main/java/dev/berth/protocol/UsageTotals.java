package dev.berth.protocol;

import com.google.common.collect.Comparators;

import dev.berth.scheduler.policy.Account;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;

/** GPU-hours in a period, added up by some of user, project and model. */
public final class UsageTotals {
    /** What rows are told apart by. */
    public enum Key {
        USER,
        PROJECT,
        MODEL;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One row's hours.
     *
     * @param measured the part of the allocated hours whose use is known
     */
    public record Hours(double allocated, double measured, double used, double leased) {
        static final Hours NONE = new Hours(0, 0, 0, 0);

        public Hours plus(Hours other) {
            return new Hours(
                    allocated + other.allocated,
                    measured + other.measured,
                    used + other.used,
                    leased + other.leased);
        }

        public boolean isUseKnown() {
            return measured > 0 || allocated == 0;
        }
    }

    private final Period period;
    private final List<Key> keys;
    private final Map<List<String>, Hours> rows =
            new TreeMap<>(Comparators.lexicographical(Comparator.<String>naturalOrder()));

    public UsageTotals(Period period, List<Key> keys) {
        this.period = period;
        this.keys = List.copyOf(keys);
    }

    /** Adds up all that the controller knows of the period. */
    public static UsageTotals read(ControllerClient controller, Period period, List<Key> keys) {
        UsageTotals totals = new UsageTotals(period, keys);
        Instant since = period.since();
        Map<Long, Double> used = controller.policy().usedGpuSeconds(since);
        controller
                .usage()
                .forEachJob(
                        since,
                        runs -> {
                            Double seconds = used.get(runs.getFirst().id());
                            totals.addJob(
                                    runs,
                                    seconds == null
                                            ? OptionalDouble.empty()
                                            : OptionalDouble.of(seconds));
                        });
        controller.usage().forEachLease(since, totals::addLease);
        return totals;
    }

    /** All the runs of one job. Use is known only of the latest, in sum, and is spread over it. */
    public void addJob(List<GpuRun> runs, OptionalDouble usedSeconds) {
        for (int at = 0; at < runs.size(); at++) {
            GpuRun run = runs.get(at);
            boolean measured = at == runs.size() - 1 && usedSeconds.isPresent();
            double whole =
                    run.gpus().values().stream().mapToDouble(Double::doubleValue).sum()
                            * Period.ALWAYS.hoursOf(run.start(), run.end());
            double busy =
                    measured && whole > 0 ? Math.min(1, usedSeconds.orElse(0) / 3600 / whole) : 0;
            run.gpus()
                    .forEach(
                            (model, cards) -> {
                                double hours = cards * period.hoursOf(run.start(), run.end());
                                add(
                                        run.account(),
                                        model,
                                        new Hours(hours, measured ? hours : 0, hours * busy, 0));
                            });
        }
    }

    public void addLease(GpuRun lease) {
        lease.gpus()
                .forEach(
                        (model, cards) ->
                                add(
                                        lease.account(),
                                        model,
                                        new Hours(
                                                0,
                                                0,
                                                0,
                                                cards
                                                        * period.hoursOf(
                                                                lease.start(), lease.end()))));
    }

    private void add(Account account, String model, Hours hours) {
        if (!hours.equals(Hours.NONE)) {
            List<String> names = new ArrayList<>();
            for (Key key : keys) {
                names.add(
                        switch (key) {
                            case USER -> account.user();
                            case PROJECT -> account.project();
                            case MODEL -> model;
                        });
            }
            rows.merge(names, hours, Hours::plus);
        }
    }

    public List<Key> keys() {
        return keys;
    }

    public Map<List<String>, Hours> rows() {
        return Collections.unmodifiableMap(rows);
    }

    public Hours total() {
        return rows.values().stream().reduce(Hours.NONE, Hours::plus);
    }
}
