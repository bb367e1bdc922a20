package dev.berth.formats;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.PlacementChecker;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs placement/cases.txt, which explains its own form. */
class PlacementCasesTest {
    @TestFactory
    Stream<DynamicTest> cases() throws IOException {
        String table = new String(resource("cases.txt"), UTF_8).replaceAll("(?m)^#.*\n", "");
        return Arrays.stream(table.strip().split("\n\n+"))
                .map(text -> text.lines().toList())
                .map(lines -> DynamicTest.dynamicTest(lines.getFirst(), () -> run(lines)));
    }

    private static void run(List<String> lines) throws IOException {
        String file = lines.getFirst().replaceFirst(".*: ", "") + ".yaml";
        ClusterView view = ClusterSources.read(List.of(Source.of(file, resource(file))));
        Placer placer = new Placer();
        for (String line : lines.subList(1, lines.size())) {
            List<String> parts = List.of(line.strip().split(" -> |; ", -1));
            Request request = RequestFlags.parse(parts.getFirst());
            view = view.learn(request);
            Answer answer = placer.explain(view, request);
            String where = lines.getFirst() + "\n" + line + "\n";
            assertThat(answer.verdict().name()).as(where).isEqualToIgnoringCase(parts.get(1));
            for (String fact : parts.subList(2, parts.size())) {
                String[] words = fact.split(" ", 2);
                String actual =
                        answer.placement().isPresent()
                                ? describe(words[0], view, answer.placement().get())
                                : describe(words[0], answer.explanation().orElseThrow());
                if (words[0].equals("suggests")) {
                    assertThat(actual).as(where).containsIgnoringCase(words[1]);
                } else {
                    assertThat(actual).as(where).isIn(List.of(words[1].split(" or ", -1)));
                }
            }
            if (answer.placement().isPresent()) {
                Placement placement = answer.placement().get();
                assertThat(new PlacementChecker().violations(view, request, placement))
                        .as(where)
                        .isEmpty();
                view = view.take(placement);
            }
        }
    }

    private static String describe(String fact, Explanation explanation) {
        return switch (fact) {
            case "conflict" -> RequestFlags.print(explanation.conflict());
            case "suggests" ->
                    join(",", explanation.suggestions().stream().map(RequestFlags::print));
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

    private static byte[] resource(String name) throws IOException {
        try (InputStream stream =
                PlacementCasesTest.class.getResourceAsStream("/placement/" + name)) {
            return stream.readAllBytes();
        }
    }
}
