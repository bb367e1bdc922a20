package dev.berth.placement.proof;

import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** Small wrong changes to a placement, for the checker to catch. */
final class Damage {
    private Damage() {}

    static Placement to(Placement placement, ClusterView view, Dice dice) {
        List<HostPlacement> parts = new ArrayList<>(placement.hosts());
        int at = dice.between(0, parts.size() - 1);
        HostPlacement part = parts.get(at);
        Hardware hardware = view.host(part.host()).host().hardware();
        Resources held = part.resources();
        List<Task> tasks = new ArrayList<>(part.tasks());
        Task last = tasks.getLast();
        switch (dice.between(0, 7)) {
            case 0 -> tasks.removeLast();
            case 1 -> tasks.set(tasks.size() - 1, with(last, last.rank() + 1, last.cpus()));
            case 2 ->
                    tasks.set(
                            tasks.size() - 1,
                            with(
                                    last,
                                    last.rank(),
                                    last.cpus().minus(IdSet.of(last.cpus().first()))));
            case 3 ->
                    held =
                            held.minus(
                                    new Resources(
                                            IdSet.EMPTY,
                                            held.memoryByNode(),
                                            held.diskMib(),
                                            Set.of(),
                                            held.shares()));
            case 4, 5 -> {
                IdSet moved =
                        last.cpus()
                                .minus(IdSet.of(last.cpus().first()))
                                .union(IdSet.of(dice.of(hardware.cpus().toArray())));
                tasks.set(tasks.size() - 1, with(last, last.rank(), moved));
                IdSet used = tasks.stream().map(Task::cpus).reduce(IdSet.EMPTY, IdSet::union);
                held =
                        new Resources(
                                hardware.wholeCores(used),
                                Map.of(),
                                held.diskMib(),
                                held.devices(),
                                held.shares());
                held =
                        held.plus(
                                new Resources(
                                        IdSet.EMPTY,
                                        part.resources().memoryByNode(),
                                        0,
                                        Set.of(),
                                        Map.of()));
                // Memory that the move leaves far away is a worse placement, not an unsound one.
                if (held.memoryMib() > 0) {
                    return placement;
                }
            }
            default -> {
                if (!held.devices().isEmpty()) {
                    String old = dice.of(List.copyOf(held.devices()));
                    String other = dice.of(hardware.devices()).name();
                    UnaryOperator<List<String>> swap =
                            names ->
                                    names.stream()
                                            .map(name -> name.equals(old) ? other : name)
                                            .distinct()
                                            .toList();
                    tasks.replaceAll(
                            task ->
                                    new Task(
                                            task.rank(),
                                            task.cpus(),
                                            task.affinity(),
                                            swap.apply(task.devices()),
                                            task.memoryNodes()));
                    held =
                            new Resources(
                                    held.cpus(),
                                    held.memoryByNode(),
                                    held.diskMib(),
                                    new TreeSet<>(swap.apply(List.copyOf(held.devices()))),
                                    held.shares());
                }
            }
        }
        parts.set(at, new HostPlacement(part.host(), held, tasks));
        return new Placement(parts, placement.partition());
    }

    private static Task with(Task task, int rank, IdSet cpus) {
        return new Task(rank, cpus, cpus, task.devices(), task.memoryNodes());
    }
}
