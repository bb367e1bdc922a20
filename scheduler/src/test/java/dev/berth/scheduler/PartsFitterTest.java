package dev.berth.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.lease.LeasePart;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

class PartsFitterTest {
    private static final List<String> HOSTS = List.of("a", "b", "c", "d");

    private static boolean canEachHaveOne(List<List<String>> choices, List<String> taken) {
        return taken.size() == choices.size()
                || choices.get(taken.size()).stream()
                        .filter(host -> !taken.contains(host))
                        .anyMatch(
                                host ->
                                        canEachHaveOne(
                                                choices,
                                                Stream.concat(taken.stream(), Stream.of(host))
                                                        .toList()));
    }

    @Test
    void partsThatCompeteForHostsFitWheneverEachCanHaveOne() {
        ClusterView view =
                ClusterView.empty(
                        Cluster.of(HOSTS.stream().map(name -> Rig.host(name, 4, 1)).toList()));
        Allocator allocator = new Allocator();
        Random random = new Random(1);
        for (int round = 0; round < 400; round++) {
            List<List<String>> choices =
                    Stream.generate(
                                    () ->
                                            random.ints(3, 0, HOSTS.size())
                                                    .mapToObj(HOSTS::get)
                                                    .distinct()
                                                    .toList())
                            .limit(HOSTS.size())
                            .toList();
            List<LeasePart> parts =
                    choices.stream()
                            .map(
                                    hosts ->
                                            LeasePart.of(
                                                    Request.of(
                                                            Rig.gpus(1),
                                                            new Names(
                                                                    Names.Selector.ALLOWED_HOSTS,
                                                                    hosts))))
                            .toList();

            List<String> given =
                    new PartsFitter(allocator, parts)
                            .fit(view).stream()
                                    .flatMap(List::stream)
                                    .map(placement -> placement.hostNames().getFirst())
                                    .toList();

            assertThat(given)
                    .as("%s", choices)
                    .doesNotHaveDuplicates()
                    .hasSize(canEachHaveOne(choices, List.of()) ? HOSTS.size() : 0);
            for (int part = 0; part < given.size(); part++) {
                assertThat(choices.get(part)).contains(given.get(part));
            }
        }
    }
}
