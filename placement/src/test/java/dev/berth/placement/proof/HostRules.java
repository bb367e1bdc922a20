package dev.berth.placement.proof;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.NetworkSwitch;
import dev.berth.placement.proof.Terms.Load;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.FeatureExpression.Operator;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement.Devices.Scope;
import dev.berth.placement.request.Requirement.Features;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names.Selector;
import dev.berth.placement.request.Requirement.Option;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How many hosts a job may have, which ones, and what each may carry. */
final class HostRules {

    private static final int MOST_GPUS = 17;

    final Terms terms;

    /** Every load that the flags allow one host. */
    final List<Load> loads = new ArrayList<>();

    /** The allowed numbers of hosts, the best first. Empty if the counts disagree. */
    final List<Integer> sizes;

    /** The hosts that must be used. */
    final List<String> required;

    HostRules(Terms terms) {
        this.terms = terms;
        int tasks = terms.totalTasks();
        int gpus = terms.gpus(Scope.JOB);
        int mostGpus = gpus > 0 ? gpus : terms.wantsGpus() ? MOST_GPUS : 0;
        int mostTasks =
                tasks > 0
                        ? tasks
                        : Math.max(
                                1,
                                Math.max(
                                        terms.count(Quantity.TASKS_PER_HOST),
                                        terms.gpus(Scope.HOST)
                                                * Math.max(
                                                        1, terms.count(Quantity.TASKS_PER_GPU))));
        for (int t = 1; t <= mostTasks; t++) {
            for (int g = 0; g <= Math.max(mostGpus, t * terms.gpus(Scope.TASK)); g++) {
                if (terms.allows(new Load(t, g))) {
                    loads.add(new Load(t, g));
                }
            }
        }
        List<Integer> possible = possibleSizes();
        List<String> named = terms.names(Selector.REQUIRED_HOSTS);
        required = possible.stream().anyMatch(size -> size >= named.size()) ? named : List.of();
        boolean most = !terms.all(HostCount.class).isEmpty() || !named.equals(required);
        sizes =
                (most ? possible.reversed() : possible)
                        .stream()
                                .filter(size -> size >= required.size() && dividesIfEven(size))
                                .toList();
    }

    private List<Integer> possibleSizes() {
        int tasks = terms.totalTasks();
        boolean gpusDecide =
                terms.gpus(Scope.JOB) > 0
                        && (terms.gpus(Scope.HOST) > 0 || terms.count(Quantity.TASKS_PER_HOST) > 1);
        List<HostCount> given = terms.all(HostCount.class);
        int counted =
                conditions(Operator.AT_LEAST).stream().mapToInt(FeatureExpression::count).sum();
        int least = 1;
        int most = Math.max(1, Math.max(terms.names(Selector.REQUIRED_HOSTS).size(), counted));
        if (!given.isEmpty()) {
            least =
                    Math.min(
                            given.getFirst().min(),
                            terms.has(Quantity.TASKS) ? tasks : Integer.MAX_VALUE);
            most = given.getFirst().max();
        } else if (tasks > 0 || gpusDecide) {
            most = Math.max(tasks, terms.gpus(Scope.JOB));
        }
        return IntStream.rangeClosed(least, most).filter(this::addsUp).boxed().toList();
    }

    private boolean dividesIfEven(int size) {
        return loads.stream().anyMatch(load -> suits(load, size, false));
    }

    private boolean addsUp(int size) {

        int perTask = terms.gpus(Scope.TASK);
        int perGpu = terms.count(Quantity.TASKS_PER_GPU);
        int tasks = terms.totalTasks();
        int gpus = terms.gpus(Scope.JOB);
        return !loads.isEmpty()
                && reaches(tasks, size, loads.getFirst().tasks(), loads.getLast().tasks())
                && reaches(gpus, size, loads.getFirst().gpus(), loads.getLast().gpus())
                && (gpus == 0 || perTask == 0 || gpus == tasks * perTask)
                && (perGpu == 0 || (gpus == 0 ? tasks % perGpu == 0 : tasks == gpus * perGpu));
    }

    private static boolean reaches(int total, int size, int least, int most) {
        return total == 0 || (size * least <= total && total <= size * most);
    }

    /** Whether the load may be one of so many. A level split is as even as whole numbers allow. */
    boolean suits(Load load, int size, boolean level) {
        int tasks = terms.totalTasks();
        int gpus = terms.gpus(Scope.JOB);
        int taskError = tasks == 0 ? 0 : Math.abs(load.tasks() * size - tasks);
        int gpuError = gpus == 0 ? 0 : Math.abs(load.gpus() * size - gpus);
        if (terms.has(Option.Kind.EVEN) || size == 1) {
            return taskError == 0 && gpuError == 0;
        }
        return !level
                || (taskError < size * Math.max(1, terms.count(Quantity.TASKS_PER_GPU))
                        && gpuError < size * Math.max(1, terms.gpus(Scope.TASK)));
    }

    boolean admits(Host host) {
        List<String> named = terms.names(Selector.REQUIRED_HOSTS);
        List<String> allowed = terms.names(Selector.ALLOWED_HOSTS);
        List<String> sites = terms.names(Selector.SITES);
        return (named.equals(required) || named.contains(host.name()))
                && (allowed.isEmpty() || allowed.contains(host.name()))
                && (sites.isEmpty() || sites.contains(host.site()))
                && !terms.names(Selector.EXCLUDED_HOSTS).contains(host.name())
                && terms.cluster
                        .partition(terms.partition)
                        .map(each -> each.contains(host.name()))
                        .orElse(true)
                && terms.all(Features.class).stream()
                        .allMatch(each -> each.expression().admits(host.features()));
    }

    /** The constraint's terms of a kind that speaks of the hosts together. */
    List<FeatureExpression> conditions(Operator operator) {
        return terms.all(Features.class).stream()
                .map(Features::expression)
                .flatMap(
                        top ->
                                top.operator() == Operator.ALL
                                        ? top.operands().stream()
                                        : Stream.of(top))
                .filter(each -> each.operator() == operator)
                .toList();
    }

    String leaf(Host host) {
        return terms.cluster.switches().stream()
                .filter(each -> each.hosts().contains(host.name()))
                .map(NetworkSwitch::name)
                .findFirst()
                .orElse("");
    }

    /** Whether these hosts, each of them admitted, may serve together. */
    boolean goTogether(List<Host> hosts) {
        return hosts.stream().map(Host::name).toList().containsAll(required)
                && (!terms.has(Quantity.SWITCHES)
                        || hosts.stream().map(this::leaf).distinct().count()
                                <= terms.count(Quantity.SWITCHES))
                && conditions(Operator.SAME).stream()
                        .allMatch(
                                same ->
                                        same.operands().stream()
                                                .anyMatch(
                                                        one -> having(hosts, one) == hosts.size()))
                && conditions(Operator.AT_LEAST).stream()
                        .allMatch(
                                some -> having(hosts, some.operands().getFirst()) >= some.count());
    }

    private static long having(List<Host> hosts, FeatureExpression feature) {
        return hosts.stream().filter(host -> feature.admits(host.features())).count();
    }

    boolean isWhole(int tasks, int gpus) {
        return (terms.totalTasks() == 0 || tasks == terms.totalTasks())
                && (terms.gpus(Scope.JOB) == 0 || gpus == terms.gpus(Scope.JOB));
    }
}
