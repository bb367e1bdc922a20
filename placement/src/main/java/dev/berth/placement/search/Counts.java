package dev.berth.placement.search;

import dev.berth.placement.answer.Invalid;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.HostCount;

import java.util.List;
import java.util.Optional;

/**
 * The numbers of hosts and tasks that a request allows, given or derived.
 *
 * @param mostHosts whether more hosts are better than fewer
 * @param tasks in all; 0 if that depends on the number of hosts
 * @param fewestTasks on one host
 * @param mostTasks on one host
 */
record Counts(
        int minHosts, int maxHosts, boolean mostHosts, int tasks, int fewestTasks, int mostTasks) {
    private static final List<Quantity> COUNTED =
            List.of(Quantity.TASKS, Quantity.TASKS_PER_HOST, Quantity.TASKS_PER_GPU);

    /** Narrowed to a partition's numbers of hosts, if any of those will do. */
    Counts within(Partition.Limits limits) {
        return meets(limits)
                ? new Counts(
                        Math.max(minHosts, limits.minHosts()),
                        Math.min(maxHosts, limits.maxHosts()),
                        mostHosts,
                        tasks,
                        fewestTasks,
                        mostTasks)
                : this;
    }

    boolean meets(Partition.Limits limits) {
        return minHosts <= limits.maxHosts() && maxHosts >= limits.minHosts();
    }

    long tasksOn(int hosts) {
        return tasks > 0 ? tasks : (long) hosts * fewestTasks;
    }

    static Counts read(Clauses clauses, List<Ask> asks, int namedHosts) {
        return new Derivation(clauses, asks).counts(namedHosts);
    }

    /** Each number starts unknown, as 0, and all that is said about it must agree. */
    private static final class Derivation {
        private final Clauses clauses;
        private final List<Ask> asks;
        private long tasks;
        private long tasksPerHost;
        private long hosts;
        private long floatingGpus;

        Derivation(Clauses clauses, List<Ask> asks) {
            this.clauses = clauses;
            this.asks = asks;
            tasks = clauses.count(Quantity.TASKS);
        }

        Counts counts(int namedHosts) {
            followDevices();
            long limit = clauses.count(Quantity.TASKS_PER_HOST);
            if (tasks == 0) {
                tasksPerHost = Math.max(1, agree(tasksPerHost, limit));
            } else if (tasksPerHost > 0) {
                hosts = agree(hosts, divide(tasks, tasksPerHost));
                require(limit == 0 || tasksPerHost <= limit);
            }
            long fewestTasks =
                    tasksPerHost > 0
                            ? tasksPerHost
                            : Math.max(1, clauses.count(Quantity.TASKS_PER_GPU));
            long mostTasks =
                    tasksPerHost > 0 ? tasksPerHost : limit > 0 ? Math.min(limit, tasks) : tasks;

            Optional<HostCount> given = clauses.on(HostCount.class, HostCount.class);
            long min = given.map(HostCount::min).orElse(1);
            long max = given.map(HostCount::max).orElse(Cluster.MAX_HOSTS);
            if (clauses.count(Quantity.TASKS) > 0) {
                min = Math.min(min, tasks);
            }
            if (hosts > 0) {
                require(min <= hosts && hosts <= max);
                min = hosts;
                max = hosts;
            } else if (given.isEmpty() && tasks == 0 && (floatingGpus == 0 || tasksPerHost == 1)) {
                max = Math.max(1, Math.max(namedHosts, countedFeatures()));
            }
            if (tasks > 0) {
                min = Math.max(min, Math.ceilDiv(tasks, mostTasks));
                max = Math.min(max, tasks / fewestTasks);
            }
            max = floatingGpus > 0 ? Math.min(max, floatingGpus) : max;
            // A job that cannot have all the hosts that it names takes the most of them that fit.
            boolean someOfTheNamed = namedHosts > max;
            min = someOfTheNamed ? min : Math.max(min, namedHosts);
            require(min <= max);
            if (Math.max(tasks, min * fewestTasks) > Limits.COUNT) {
                throw new Refusal(Invalid.Reason.TOO_LARGE, involved(), "", Limits.COUNT);
            }
            max = Math.min(max, Math.min(Cluster.MAX_HOSTS, Limits.COUNT / fewestTasks));
            return new Counts(
                    (int) min,
                    (int) max,
                    given.isPresent() || someOfTheNamed,
                    (int) tasks,
                    (int) fewestTasks,
                    (int) mostTasks);
        }

        private void followDevices() {
            long gpusPerJob = 0;
            long gpusPerHost = 0;
            for (Ask ask : asks) {
                long perHost =
                        agree(
                                ask.perHost(),
                                (long) ask.perSocket() * clauses.count(Quantity.SOCKETS_PER_HOST));
                tasks = agree(tasks, divide(ask.perJob(), ask.perTask()));
                hosts = agree(hosts, divide(ask.perJob(), perHost));
                tasksPerHost = agree(tasksPerHost, divide(perHost, ask.perTask()));
                if (ask.isGpu()) {
                    gpusPerJob += ask.perJob();
                    gpusPerHost += perHost;
                    floatingGpus += ask.floats() ? ask.perJob() : 0;
                }
            }
            long tasksPerGpu = clauses.count(Quantity.TASKS_PER_GPU);
            if (tasksPerGpu > 0) {
                tasks = agree(tasks, tasksPerGpu * gpusPerJob);
                tasksPerHost = agree(tasksPerHost, tasksPerGpu * gpusPerHost);
                if (tasks == 0 && tasksPerHost == 0) {
                    throw new Refusal(
                            Invalid.Reason.NEEDS_GPUS,
                            clauses.about(List.of(Quantity.TASKS_PER_GPU)));
                }
                require(tasks % tasksPerGpu == 0);
            }
        }

        /**
         * Counts of hosts with features add up to the number of hosts, if nothing else gives it.
         */
        private long countedFeatures() {
            long sum = 0;
            for (FeatureExpression term : HostRules.terms(clauses)) {
                sum += term.count();
            }
            return sum;
        }

        private long agree(long known, long also) {
            require(known == 0 || also == 0 || known == also);
            return Math.max(known, also);
        }

        private long divide(long whole, long each) {
            require(each == 0 || whole % each == 0);
            return each == 0 ? 0 : whole / each;
        }

        private void require(boolean condition) {
            if (!condition) {
                throw new Refusal(Invalid.Reason.COUNTS_DISAGREE, involved());
            }
        }

        private List<Clause> involved() {
            return clauses.matching(Counts::isAboutCounts);
        }
    }

    static boolean isAboutCounts(Requirement requirement) {
        return requirement instanceof HostCount
                || requirement instanceof Devices
                || (requirement instanceof Count count && COUNTED.contains(count.quantity()));
    }
}
