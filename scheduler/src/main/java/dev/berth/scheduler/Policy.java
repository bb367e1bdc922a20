package dev.berth.scheduler;

import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.policy.Account;
import dev.berth.scheduler.policy.Charge;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

import java.time.Instant;
import java.util.stream.Stream;

/**
 * The projects and qualities of service, and what each account has used. Immutable.
 *
 * @param holds the leases that have started, and the running jobs outside them
 * @param running those, summed for each account
 */
public record Policy(
        TreePMap<String, Project> projects,
        TreePMap<String, Quality> qualities,
        PMap<Account, Charge> charges,
        PMap<Holder, Hold> holds,
        PMap<Account, Running> running) {
    static final Policy NONE =
            new Policy(
                    TreePMap.empty(),
                    TreePMap.empty(),
                    HashTreePMap.empty(),
                    HashTreePMap.empty(),
                    HashTreePMap.empty());

    /** What is being charged for, in weighted CPUs. */
    public record Hold(Account account, long weight, Instant start) {}

    /**
     * Sums over an account's holds: of their weights, and of each weight times its start in
     * seconds. They give its use so far exactly.
     */
    public record Running(long weight, long weightedStarts) {
        static final Running NONE = new Running(0, 0);

        long used(Instant now) {
            return Math.max(0, weight * now.getEpochSecond() - weightedStarts);
        }
    }

    /** One that is not defined has no limits. */
    public Project project(String name) {
        return projects.getOrDefault(name, Project.open(name));
    }

    public Quality quality(String name) {
        String named = name.isEmpty() ? Quality.NORMAL : name;
        return qualities.getOrDefault(named, Quality.plain(named));
    }

    /** Where the user's jobs go when they name no project; empty if nowhere. */
    public String defaultProject(String user) {
        return Stream.concat(
                        projects.values().stream()
                                .filter(project -> project.defaultFor().contains(user)),
                        projects.values().stream()
                                .filter(project -> project.members().contains(user)))
                .map(Project::name)
                .findFirst()
                .orElse("");
    }

    Policy apply(Event.OfPolicy event) {
        return switch (event) {
            case Event.ProjectSet(Project project) ->
                    new Policy(
                            projects.plus(project.name(), project),
                            qualities,
                            charges,
                            holds,
                            running);
            case Event.ProjectRemoved(String name) ->
                    new Policy(projects.minus(name), qualities, charges, holds, running);
            case Event.QualitySet(Quality quality) ->
                    new Policy(
                            projects,
                            qualities.plus(quality.name(), quality),
                            charges,
                            holds,
                            running);
            case Event.QualityRemoved(String name) ->
                    new Policy(projects, qualities.minus(name), charges, holds, running);
            case Event.Charged(Charge charge) ->
                    new Policy(
                            projects,
                            qualities,
                            charges.plus(charge.account(), charge),
                            holds,
                            running);
        };
    }

    Policy holding(Holder holder, Hold hold) {
        return new Policy(projects, qualities, charges, holds.plus(holder, hold), sums(hold, 1));
    }

    Policy without(Holder holder) {
        Hold hold = holds.get(holder);
        return hold == null
                ? this
                : new Policy(projects, qualities, charges, holds.minus(holder), sums(hold, -1));
    }

    private PMap<Account, Running> sums(Hold hold, int sign) {
        Running before = running.getOrDefault(hold.account(), Running.NONE);
        Running after =
                new Running(
                        before.weight() + sign * hold.weight(),
                        before.weightedStarts()
                                + sign * hold.weight() * hold.start().getEpochSecond());
        return after.weight() == 0
                ? running.minus(hold.account())
                : running.plus(hold.account(), after);
    }
}
