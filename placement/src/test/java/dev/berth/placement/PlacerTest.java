package dev.berth.placement;

import static dev.berth.placement.Samples.cpus;
import static dev.berth.placement.Samples.devices;
import static dev.berth.placement.Samples.gpus;
import static dev.berth.placement.Samples.place;
import static dev.berth.placement.Samples.verdict;
import static dev.berth.placement.Samples.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Invalid;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;
import java.util.Set;

class PlacerTest {
    private static Resources first(Placement placement) {
        return placement.hosts().getFirst().resources();
    }

    @Test
    void proportionalCpusAreGivenAsFarAsTheyAreFree() {
        ClusterView view =
                view(1, Settings.NONE.withDefaults(Defaults.NONE.withProportional(true, false)));
        assertThat(
                        place(
                                        view,
                                        Devices.gpus(Devices.Scope.TASK, 1),
                                        new Count(Quantity.TASKS, 2))
                                .hosts()
                                .getFirst()
                                .tasks())
                .allMatch(task -> task.cpus().size() == 4);
        assertThat(first(place(view.take(place(view, cpus(14))), gpus(1))).cpus().size())
                .isEqualTo(2);
    }

    @Test
    void whatIsKeptForIdleGpusIsNamedAsTheCause() {
        ClusterView view = view(1, new Settings(Defaults.NONE, 2, 0));
        assertThat(verdict(view, cpus(8))).isEqualTo(Verdict.NOW);
        assertThat(
                        new Placer()
                                .explain(view, Request.of(cpus(9)))
                                .explanation()
                                .orElseThrow()
                                .keptForIdleGpus())
                .isTrue();
    }

    @Test
    void aSitesClauseIsNamedAndGivesWayToTheUsers() {
        Closeness close = new Closeness(Closeness.Between.GPUS, Link.NODE);
        ClusterView view =
                view(1, Settings.NONE.withDefaults(Defaults.NONE.withAdded(Request.of(close))));
        assertThat(
                        new Placer()
                                .explain(view, Request.of(gpus(3)))
                                .explanation()
                                .orElseThrow()
                                .siteClauses())
                .containsExactly(new Clause(close, Origin.site("")));
        assertThat(verdict(view, gpus(3), new Closeness(Closeness.Between.GPUS, Link.SYS)))
                .isEqualTo(Verdict.NOW);
        assertThat(verdict(view, cpus(2))).isEqualTo(Verdict.NOW);
    }

    @Test
    void aCardWithoutShardsIsSharedExactly() {
        ClusterView view = view(1);
        Share third = new Share(Share.Unit.MIB, 8 * 1024, "");
        for (int i = 0; i < 12; i++) {
            Map<String, Long> share = first(place(view, third)).shares();
            view =
                    view.with(
                            view.host("h0")
                                    .take(
                                            new Resources(
                                                    IdSet.EMPTY, Map.of(), 0, Set.of(), share)));
        }
        assertThat(verdict(view, third)).isEqualTo(Verdict.LATER);
    }

    @Test
    void aPredicateOnIdentityTellsLikeHostsApart() {
        Placer placer =
                new Placer(
                        (_, text) ->
                                new DevicePredicates.Accepted(
                                        device -> device.uuid().equals(text), true));
        Placement placement =
                placer.brief(
                                view(3),
                                Request.of(gpus(1), new DeviceFilter(Device.GPU, "uuid", "h2-3")))
                        .placement()
                        .orElseThrow();
        assertThat(placement.hostNames()).containsExactly("h2");
        assertThat(first(placement).devices()).containsExactly("gpu3");
    }

    @Test
    @Tag("slow")
    void aJobOfThousandsOfHostsIsSplitEvenly() {
        Placement placement =
                place(
                        view(3000),
                        new Count(Quantity.TASKS, 11_999),
                        Devices.gpus(Devices.Scope.TASK, 1));
        assertThat(placement.hosts()).hasSize(3000).allMatch(part -> part.tasks().size() >= 3);
    }

    @Test
    void laterNamesOnlyWhatIsInTheWay() {
        ClusterView view = view(1);
        view = view.take(place(view, gpus(3), new Count(Quantity.MEMORY_PER_HOST, 100)));
        view =
                view.with(
                        view.host("h0")
                                .withOutages(List.of(new Outage("gpu3", "fell off the bus"))));
        Explanation why =
                new Placer()
                        .explain(view, Request.of(gpus(1), cpus(2)))
                        .explanation()
                        .orElseThrow();
        assertThat(why.conflict()).extracting(Clause::requirement).containsExactly(gpus(1));
        assertThat(why.wanted()).isEqualTo(Map.of("h0", devices("gpu0", "gpu1", "gpu2")));
        assertThat(why.outOfService())
                .extracting(entry -> entry.outage().reason())
                .containsExactly("fell off the bus");
    }

    @Test
    void hugeNumbersAreRefusedWithoutOverflow() {
        assertThat(
                        new Placer()
                                .place(
                                        view(1),
                                        Request.of(new Count(Quantity.TASKS, Long.MAX_VALUE))))
                .isInstanceOfSatisfying(
                        Invalid.class, invalid -> assertThat(invalid.limit()).isEqualTo(1_000_000));
        Request huge =
                Request.of(
                        new Count(Quantity.TASKS, 1_000_000),
                        cpus(1_000_000),
                        Devices.gpus(Devices.Scope.TASK, 1_000_000),
                        new Count(Quantity.MEMORY_PER_CPU, Hardware.MAX_MIB));
        assertThat(new Placer().explain(view(2).learn(huge), huge).verdict())
                .isEqualTo(Verdict.NEVER);
    }

    @Test
    void theCheckerCatchesWhatIsTakenAndWhatIsMissing() {
        ClusterView view = view(1);
        Placement placement = place(view, gpus(3));
        PlacementChecker checker = new PlacementChecker();
        assertThat(checker.violations(view.take(placement), Request.of(gpus(3)), placement))
                .containsExactly("h0 does not have all of it free");
        for (Requirement unmet :
                List.of(
                        gpus(4),
                        gpus(2),
                        cpus(2),
                        new Count(Quantity.TASKS, 2),
                        new Count(Quantity.MEMORY_PER_HOST, 1),
                        new Closeness(Closeness.Between.GPUS, Link.NODE),
                        new Option(Option.Kind.ENFORCE_BINDING),
                        new Names(Names.Selector.EXCLUDED_HOSTS, List.of("h0")))) {
            assertThat(checker.violations(view, Request.of(unmet), placement))
                    .containsExactly("does not meet " + unmet);
        }
    }
}
