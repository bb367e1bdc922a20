package dev.berth.placement;

import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks what must hold of any placement, whatever was asked. */
final class FormCheck {
    private final List<String> violations = new ArrayList<>();

    private FormCheck() {}

    static List<String> violations(ClusterView view, Request request, Placement placement) {
        FormCheck check = new FormCheck();
        Set<String> hosts = new HashSet<>();
        BitSet ranks = new BitSet();
        int tasks = placement.taskCount();
        for (HostPlacement part : placement.hosts()) {
            if (check.require(
                    view.contains(part.host()) && hosts.add(part.host()),
                    part,
                    "is unknown or listed twice")) {
                check.part(
                        view.host(part.host()),
                        part,
                        request.has(Option.Kind.EXCLUSIVE) || mayBeExclusive(view, placement));
            }
            check.require(
                    placement.partition().isEmpty()
                            || view.cluster()
                                    .partition(placement.partition())
                                    .filter(partition -> partition.contains(part.host()))
                                    .isPresent(),
                    part,
                    "is outside the partition");
            for (Task task : part.tasks()) {
                if (task.rank() >= 0 && task.rank() < tasks) {
                    ranks.set(task.rank());
                }
            }
        }
        if (tasks == 0 || ranks.cardinality() != tasks) {
            check.violations.add("the ranks do not run from 0 without gaps");
        }
        return check.violations;
    }

    /** Whether the site gives whole hosts by default. */
    static boolean mayBeExclusive(ClusterView view, Placement placement) {
        return view.cluster().settings().defaults().added().has(Option.Kind.EXCLUSIVE)
                || view.cluster()
                        .partition(placement.partition())
                        .filter(
                                partition ->
                                        partition.defaults().added().has(Option.Kind.EXCLUSIVE))
                        .isPresent();
    }

    private void part(HostView host, HostPlacement part, boolean exclusive) {
        Hardware hardware = host.host().hardware();
        Resources resources = part.resources();
        require(host.canTake(resources), part, "does not have all of it free");
        require(!part.tasks().isEmpty(), part, "has no task");
        require(resources.shares().size() <= 1, part, "gives shares of several cards");
        List<String> devices = resources.deviceNames();
        IdSet used = IdSet.EMPTY;
        for (Task task : part.tasks()) {
            require(
                    !task.cpus().isEmpty() || hardware.cores().isEmpty(),
                    part,
                    "has a task without a CPU");
            require(!task.cpus().intersects(used), part, "gives a CPU to two tasks");
            require(
                    resources.cpus().containsAll(task.cpus())
                            && resources.cpus().containsAll(task.affinity())
                            && devices.containsAll(task.devices()),
                    part,
                    "gives a task what the job does not hold");
            used = used.union(task.cpus());
        }
        require(
                hardware.wholeCores(exclusive ? resources.cpus() : used).equals(resources.cpus()),
                part,
                "gives part of a core, or a core that no task uses");
    }

    private boolean require(boolean condition, HostPlacement part, String otherwise) {
        if (!condition) {
            violations.add(part.host() + " " + otherwise);
        }
        return condition;
    }
}
