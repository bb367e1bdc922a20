package dev.berth.placement.explain;

import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Agreement;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Features;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.SameAttribute;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.ClusterView;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;

/** The small changes that might rescue a request, each as a series from the nearest outwards. */
final class Edits {
    /** The most values of a number that are tried one by one. */
    private static final int MOST_STEPS = 64;

    /**
     * Changes of one kind to one clause.
     *
     * @param length how many there are
     * @param rising whether, once one is enough, all later ones are, so that halving finds the
     *     first
     */
    record Series(long length, boolean rising, LongFunction<Suggestion.Change> change) {}

    private final ClusterView view;
    private final Vocabulary vocabulary;
    private final DevicePredicates predicates;
    private final List<Series> series = new ArrayList<>();

    /** The cause is the part of the request that fails. */
    Edits(
            ClusterView view,
            Vocabulary vocabulary,
            DevicePredicates predicates,
            Request request,
            List<Clause> cause,
            List<Clause> siteClauses) {
        this.view = view;
        this.vocabulary = vocabulary;
        this.predicates = predicates;
        for (Clause clause : cause) {
            replace(clause);
            if (!Conflicts.givesRoom(clause)) {
                series.add(
                        new Series(
                                1,
                                false,
                                _ ->
                                        new Suggestion.Change(
                                                Suggestion.Change.Kind.DROPPED,
                                                Optional.of(clause),
                                                Optional.empty())));
            }
        }
        if (request.all(HostCount.class).isEmpty()
                && request.all(Devices.class).stream()
                        .anyMatch(devices -> devices.scope() == Devices.Scope.JOB)) {
            add(
                    null,
                    Suggestion.Change.Kind.ADDED,
                    Math.min(MOST_STEPS, view.index().size() - 1),
                    false,
                    i -> new HostCount((int) i + 2, (int) i + 2));
        }
        if (request.names(Names.Selector.PARTITIONS).isEmpty()
                && view.cluster().defaultPartition().isPresent()) {
            places(null, Suggestion.Change.Kind.ADDED, Names.Selector.PARTITIONS, partitions());
        }
        if (siteClauses.stream()
                .anyMatch(
                        clause ->
                                clause.requirement()
                                        .equals(new Option(Option.Kind.ENFORCE_BINDING)))) {
            add(
                    null,
                    Suggestion.Change.Kind.ADDED,
                    1,
                    false,
                    _ -> new Option(Option.Kind.RELAX_BINDING));
        }
        series.sort(Comparator.comparingInt(each -> distance(each.change().apply(0))));
    }

    /** Those that keep more of what was asked come first. */
    List<Series> nearestFirst() {
        return series;
    }

    private static int distance(Suggestion.Change change) {
        return switch (change.kind()) {
            case OTHER_PLACE, OTHER_TYPE -> 0;
            case LOOSER_LINK -> 1;
            case ADDED, MORE -> 2;
            case FEWER -> 4;
            case DROPPED ->
                    change.from()
                            .map(Clause::requirement)
                            .map(
                                    dropped ->
                                            dropped instanceof Option
                                                            || dropped instanceof SameAttribute
                                                            || dropped instanceof Agreement
                                                    ? 3
                                                    : dropped instanceof Devices
                                                                    || dropped instanceof Share
                                                            ? 6
                                                            : 5)
                            .orElse(0);
        };
    }

    private void replace(Clause clause) {
        switch (clause.requirement()) {
            case Count count -> {
                long value = count.value();
                boolean isLimit =
                        count.quantity() == Quantity.SWITCHES
                                || count.quantity() == Quantity.TASKS_PER_SOCKET
                                || count.quantity() == Quantity.TASKS_PER_CORE;
                if (isLimit) {
                    add(
                            clause,
                            Suggestion.Change.Kind.MORE,
                            1024,
                            true,
                            i -> new Count(count.quantity(), value + 1 + i));
                } else {
                    fewer(clause, value, less -> new Count(count.quantity(), less));
                }
            }
            case HostCount hosts -> {
                fewer(clause, hosts.min(), less -> new HostCount((int) less, (int) less));
                add(
                        clause,
                        Suggestion.Change.Kind.MORE,
                        Math.min(MOST_STEPS, (long) view.index().size() - hosts.max()),
                        false,
                        i -> new HostCount(hosts.max() + 1 + (int) i, hosts.max() + 1 + (int) i));
            }
            case Devices devices when !devices.selections().isEmpty() -> {
                Devices.Alternative first = devices.alternatives().getFirst();
                fewer(
                        clause,
                        first.count(),
                        less ->
                                new Devices(
                                        devices.scope(),
                                        List.of(
                                                new Devices.Alternative(
                                                        first.kind(),
                                                        first.type(),
                                                        less,
                                                        first.selection()))));
            }
            case Devices devices -> {
                Devices.Alternative first = devices.alternatives().getFirst();
                vocabulary
                        .meantKind(first.kind())
                        .ifPresent(
                                kind ->
                                        add(
                                                clause,
                                                Suggestion.Change.Kind.OTHER_TYPE,
                                                1,
                                                false,
                                                _ ->
                                                        Devices.of(
                                                                devices.scope(),
                                                                kind,
                                                                first.type(),
                                                                first.count())));
                types(
                        clause,
                        first.kind(),
                        first.type(),
                        type -> Devices.of(devices.scope(), first.kind(), type, first.count()));
                fewer(
                        clause,
                        first.count(),
                        less -> Devices.of(devices.scope(), first.kind(), first.type(), less));
            }
            case Share share -> {
                types(
                        clause,
                        Device.GPU,
                        share.type(),
                        type -> new Share(share.unit(), share.amount(), type));
                long step = share.unit() == Share.Unit.MILLIONTHS ? 10_000 : 1;
                fewer(
                        clause,
                        Math.ceilDiv(share.amount(), step),
                        less -> new Share(share.unit(), less * step, share.type()));
            }
            case Closeness closeness -> {
                List<Link> looser =
                        vocabulary.links().stream()
                                .filter(
                                        link ->
                                                !link.isAtLeastAsCloseAs(closeness.link())
                                                        && link != Link.SYS)
                                .toList();
                add(
                        clause,
                        Suggestion.Change.Kind.LOOSER_LINK,
                        looser.size(),
                        false,
                        i -> new Closeness(closeness.between(), looser.get((int) i)));
            }
            case Names names when names.selector() == Names.Selector.SITES ->
                    places(
                            clause,
                            Suggestion.Change.Kind.OTHER_PLACE,
                            names.selector(),
                            vocabulary.sites(
                                    names.names().isEmpty() ? "" : names.names().getFirst()));
            case Names names when names.selector() == Names.Selector.PARTITIONS ->
                    places(
                            clause,
                            Suggestion.Change.Kind.OTHER_PLACE,
                            names.selector(),
                            partitions());
            case Features(FeatureExpression typed) -> {
                FeatureExpression meant = vocabulary.meant(typed);
                add(
                        clause,
                        Suggestion.Change.Kind.OTHER_PLACE,
                        meant.equals(typed) ? 0 : 1,
                        false,
                        _ -> new Features(meant));
            }
            case DeviceFilter filter -> {
                List<String> looser = predicates.looser(filter.language(), filter.text());
                add(
                        clause,
                        Suggestion.Change.Kind.FEWER,
                        Math.min(MOST_STEPS, looser.size()),
                        false,
                        i ->
                                new DeviceFilter(
                                        filter.kind(), filter.language(), looser.get((int) i)));
            }
            default -> {}
        }
    }

    private List<String> partitions() {
        return view.cluster().partitions().stream().map(Partition::name).toList();
    }

    private void places(
            @Nullable Clause clause,
            Suggestion.Change.Kind kind,
            Names.Selector selector,
            Collection<String> known) {
        List<String> others = known.stream().limit(MOST_STEPS).toList();
        add(
                clause,
                kind,
                others.size(),
                false,
                i -> new Names(selector, List.of(others.get((int) i))));
    }

    private void types(
            Clause clause, String kind, String type, Function<String, Requirement> with) {
        List<String> others = type.isEmpty() ? List.of() : vocabulary.types(kind, type);
        add(
                clause,
                Suggestion.Change.Kind.OTHER_TYPE,
                others.size(),
                false,
                i -> with.apply(others.get((int) i)));
    }

    /** Whole gibibytes stay whole, so that the result reads as the original did. */
    private void fewer(Clause clause, long value, LongFunction<Requirement> with) {
        long step = value > 1024 && value % 1024 == 0 && isSize(clause.requirement()) ? 1024 : 1;
        add(
                clause,
                Suggestion.Change.Kind.FEWER,
                value / step - 1,
                true,
                i -> with.apply(value - (i + 1) * step));
    }

    private static boolean isSize(Requirement requirement) {
        return requirement instanceof Share share
                ? share.unit() == Share.Unit.MIB
                : requirement.subject() instanceof Quantity quantity && quantity.isSize();
    }

    private void add(
            @Nullable Clause from,
            Suggestion.Change.Kind kind,
            long length,
            boolean rising,
            LongFunction<Requirement> to) {
        if (length > 0) {
            series.add(
                    new Series(
                            length,
                            rising,
                            i ->
                                    new Suggestion.Change(
                                            kind,
                                            Optional.ofNullable(from),
                                            Optional.of(
                                                    new Clause(to.apply(i), Origin.SUGGESTED)))));
        }
    }
}
