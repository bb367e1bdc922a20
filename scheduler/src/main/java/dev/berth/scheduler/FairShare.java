package dev.berth.scheduler;

import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.policy.Account;
import dev.berth.scheduler.policy.Amount;
import dev.berth.scheduler.policy.Charge;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How much of their share the accounts have used, at one moment. Projects share by their weights,
 * and a project's users equally.
 */
public final class FairShare {
    /**
     * One account's place.
     *
     * @param used weighted CPU-seconds, decayed
     * @param factor 1 for no use, a half for exactly its share, and toward 0 beyond
     */
    public record Standing(Account account, double used, double factor) {}

    private final Policy policy;
    private final Map<Account, Double> used = new HashMap<>();
    private final Map<String, Double> byProject = new TreeMap<>();
    private final Map<String, Integer> users = new HashMap<>();
    private final double total;
    private final long shares;

    public FairShare(SchedulerState state, Instant now) {
        policy = state.policy();
        Duration halfLife = Setting.FAIR_SHARE_HALF_LIFE.in(state.cluster());
        policy.charges()
                .forEach((account, charge) -> used.put(account, charge.decayedTo(now, halfLife)));
        policy.running()
                .forEach(
                        (account, running) ->
                                used.merge(account, (double) running.used(now), Double::sum));
        state.waitingAccounts().forEach(account -> used.putIfAbsent(account, 0.0));
        used.forEach(
                (account, amount) -> {
                    byProject.merge(account.project(), amount, Double::sum);
                    users.merge(account.project(), 1, Integer::sum);
                });
        total = byProject.values().stream().mapToDouble(Double::doubleValue).sum();
        shares = byProject.keySet().stream().mapToLong(name -> policy.project(name).shares()).sum();
    }

    /** A GPU counts as many CPUs. */
    static long weight(ClusterView view, Placement placement) {
        Amount amount = Amount.of(view, placement);
        return Math.max(
                1,
                amount.cpus() + Math.round(amount.gpus() * Setting.GPU_WEIGHT.in(view.cluster())));
    }

    /** The hold's account, with the hold added now that it has ended. */
    static Charge charge(SchedulerState state, Policy.Hold hold, Instant end, Instant now) {
        Charge before = state.policy().charges().get(hold.account());
        double earlier =
                before == null
                        ? 0
                        : before.decayedTo(now, Setting.FAIR_SHARE_HALF_LIFE.in(state.cluster()));
        return new Charge(
                hold.account(),
                earlier
                        + hold.weight()
                                * Math.max(0, Duration.between(hold.start(), end).toMillis())
                                / 1000.0,
                now);
    }

    /** Every account that has used anything or has a job waiting. */
    public List<Standing> standings() {
        return used.keySet().stream()
                .sorted(Comparator.comparing(Account::project).thenComparing(Account::user))
                .map(
                        account ->
                                new Standing(
                                        account, used.getOrDefault(account, 0.0), factor(account)))
                .toList();
    }

    /** The project's use of its share and the user's use of theirs count alike. */
    double factor(Account account) {
        double ofProject = byProject.getOrDefault(account.project(), 0.0);
        if (ofProject <= 0) {
            return 1;
        }
        double project = ofProject / total * shares / policy.project(account.project()).shares();
        double user =
                used.getOrDefault(account, 0.0)
                        / ofProject
                        * users.getOrDefault(account.project(), 1);
        return StrictMath.pow(0.5, project * (1 + user) / 2);
    }
}
