package dev.berth.formats;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.HostGroup;
import dev.berth.placement.answer.Invalid;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An answer in the words of the named cases. placement/cases.txt lists them. */
final class PlacementFacts {
    private PlacementFacts() {}

    static String describe(String fact, ClusterView view, Answer answer) {
        String words =
                switch (answer.verdict()) {
                    case NOW ->
                            fact.equals("notes")
                                    ? join(
                                            " / ",
                                            answer.notes().stream()
                                                    .map(
                                                            note ->
                                                                    word(note.kind())
                                                                            + " "
                                                                            + String.join(
                                                                                    ",",
                                                                                    note.hosts())))
                                    : describe(fact, view, answer.placement().orElseThrow());
                    case INVALID -> describe(fact, answer.invalid().orElseThrow());
                    case LATER, NEVER, UNKNOWN ->
                            describe(fact, answer.explanation().orElseThrow());
                };
        return words.isBlank() ? "none" : words.strip().replaceAll(" +", " ");
    }

    private static String describe(String fact, Invalid invalid) {
        return switch (fact) {
            case "reason" -> word(invalid.reason()) + " " + invalid.detail();
            case "blames" -> RequestFlags.print(invalid.clauses());
            default -> throw new IllegalArgumentException(fact + " is not a fact of a fault");
        };
    }

    private static String describe(String fact, Explanation explanation) {
        return switch (fact) {
            case "conflict" -> RequestFlags.print(explanation.conflict());
            case "site" ->
                    RequestFlags.print(explanation.siteClauses())
                            + (explanation.keptForIdleGpus() ? " kept" : "");
            case "suggests", "offers" ->
                    join(
                            " / ",
                            explanation.suggestions().stream()
                                    .map(
                                            each ->
                                                    word(each.verdict())
                                                            + " "
                                                            + RequestFlags.print(each)));
            case "changes" ->
                    join(
                            " / ",
                            explanation.suggestions().getFirst().changes().stream()
                                    .map(
                                            change ->
                                                    word(change.kind())
                                                            + " "
                                                            + change.from()
                                                                    .map(RequestFlags::print)
                                                                    .orElse("")));
            case "groups" ->
                    join(
                            " / ",
                            explanation.groups().stream()
                                    .map(
                                            group ->
                                                    String.join(",", group.hosts())
                                                            + " "
                                                            + word(group.obstacle())
                                                            + " "
                                                            + RequestFlags.print(group.unmet())));
            case "meets" -> RequestFlags.print(explanation.groups().getFirst().met());
            case "stock" -> words(explanation.groups().getFirst().stock());
            case "wanted" ->
                    join(
                            " / ",
                            explanation.wanted().entrySet().stream()
                                    .map(entry -> entry.getKey() + " " + words(entry.getValue())));
            case "unknown" ->
                    join(
                            " / ",
                            explanation.unknownNames().stream()
                                    .map(
                                            name ->
                                                    word(name.sort())
                                                            + " "
                                                            + name.name()
                                                            + " "
                                                            + String.join(",", name.known())));
            case "down" ->
                    join(
                            ",",
                            explanation.outOfService().stream()
                                    .map(each -> each.outage().reason()));
            default -> throw new IllegalArgumentException(fact + " is not a fact of a refusal");
        };
    }

    private static String describe(String fact, ClusterView view, Placement placement) {
        Resources first = placement.hosts().getFirst().resources();
        Hardware hardware = view.host(placement.hostNames().getFirst()).host().hardware();
        return switch (fact) {
            case "hosts" -> String.join(",", placement.hostNames());
            case "devices" -> String.join(",", first.deviceNames());
            case "link" -> hardware.worstLink(first.deviceNames()).orElseThrow().name();
            case "tasks" -> join(",", placement.hosts().stream().map(part -> part.tasks().size()));
            case "cpus" ->
                    join(
                            "+",
                            sockets(hardware).values().stream()
                                    .map(cpus -> cpus.intersection(first.cpus()).size()));
            case "memory" ->
                    join(
                            "+",
                            hardware.numaNodes().stream()
                                    .map(
                                            node ->
                                                    first.memoryByNode().getOrDefault(node.id(), 0L)
                                                            >> 10));
            case "gpus" ->
                    join(
                            ",",
                            placement.hosts().stream()
                                    .map(
                                            part ->
                                                    part.resources().devices().stream()
                                                            .filter(name -> name.startsWith("gpu"))
                                                            .count()));
            case "partition" -> placement.partition();
            case "own" -> byRank(placement, (_, task) -> words(task.cpus()));
            case "sizes" -> byRank(placement, (_, task) -> String.valueOf(task.cpus().size()));
            case "pinned" -> byRank(placement, (_, task) -> words(task.affinity()));
            case "nodes" -> byRank(placement, (_, task) -> words(task.memoryNodes()));
            case "steered" -> byRank(placement, (_, task) -> String.join("+", task.devices()));
            case "ranks" ->
                    byRank(
                            placement,
                            (host, task) ->
                                    host
                                            + "/"
                                            + socketsOf(task, view.host(host).host().hardware()));
            default -> throw new IllegalArgumentException(fact + " is not a fact of a placement");
        };
    }

    private static String byRank(Placement placement, BiFunction<String, Task, String> word) {
        Map<Integer, String> words = new TreeMap<>();
        for (HostPlacement part : placement.hosts()) {
            part.tasks().forEach(task -> words.put(task.rank(), word.apply(part.host(), task)));
        }
        return String.join(",", words.values());
    }

    private static String socketsOf(Task task, Hardware hardware) {
        Map<Integer, IdSet> sockets = sockets(hardware);
        return join(
                "+",
                sockets.keySet().stream()
                        .filter(socket -> sockets.get(socket).intersects(task.cpus())));
    }

    private static Map<Integer, IdSet> sockets(Hardware hardware) {
        Map<Integer, IdSet> sockets = new TreeMap<>();
        hardware.cores().forEach(core -> sockets.merge(core.socket(), core.cpus(), IdSet::union));
        return sockets;
    }

    private static String join(String separator, Stream<?> items) {
        return items.map(String::valueOf).collect(Collectors.joining(separator));
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static String words(IdSet ids) {
        return ids.toString().replace(',', '+');
    }

    private static String words(HostGroup.Stock stock) {
        return "%d %dG %dG %s"
                .formatted(
                        stock.cpus(),
                        stock.memoryMib() >> 10,
                        stock.diskMib() >> 10,
                        join(
                                ",",
                                stock.devices().stream()
                                        .map(each -> each.model() + ":" + each.count())));
    }

    private static String words(Resources resources) {
        return String.join(",", resources.deviceNames())
                + (resources.cpus().isEmpty() ? "" : " cpus")
                + (resources.memoryMib() == 0 ? "" : " memory")
                + (resources.diskMib() == 0 ? "" : " disk");
    }
}
