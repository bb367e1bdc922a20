package dev.berth.placement.search;

import dev.berth.placement.answer.Invalid;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.index.HostKind;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Agreement;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.SameAttribute;
import dev.berth.placement.view.ClusterView;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A request read against one cluster.
 *
 * @param choices one for each partition and combination of alternatives; the first that fits is
 *     taken
 * @param readsIdentity whether a predicate tells apart hosts that the index holds to be alike
 */
record Plan(List<Choice> choices, boolean readsIdentity) {
    /**
     * One demand.
     *
     * @param variants a query for each way to settle what must be the same throughout; the best is
     *     taken
     */
    record Choice(Demand demand, List<Query> variants) {
        Choice withGpuLink(Link link) {
            List<Query> closer = new ArrayList<>();
            for (Query query : variants) {
                if (query.equals(query.family().getFirst())) {
                    closer.addAll(query.familyWithin(link));
                }
            }
            return new Choice(demand, closer);
        }
    }

    /**
     * @throws Refusal if the request is invalid
     */
    static Plan read(
            ClusterView view, Request request, Waiver waiver, DevicePredicates predicates) {
        Settings settings = waiver.applyTo(view.cluster().settings());
        if (request.clauses().size() > Limits.CLAUSES) {
            throw new Refusal(Invalid.Reason.TOO_COMPLEX, List.of(), "", Limits.CLAUSES);
        }
        Clauses own = new Clauses(request);
        Validation.check(own);
        List<Choice> choices = new ArrayList<>();
        boolean readsIdentity = false;
        List<Optional<Partition>> partitions =
                partitions(view, own.withDefaults(settings.defaults().added()));
        for (Optional<Partition> partition : partitions) {
            Defaults defaults =
                    partition
                            .map(
                                    named ->
                                            layered(
                                                    waiver.applyTo(named.defaults()),
                                                    settings.defaults()))
                            .orElse(settings.defaults());
            Clauses clauses = own.withDefaults(defaults.added());
            if (!defaults.added().clauses().isEmpty()) {
                Validation.check(clauses);
            }
            List<Predicate<Device>> filters = new ArrayList<>();
            for (Clause clause : clauses.matching(DeviceFilter.class::isInstance)) {
                DeviceFilter filter = (DeviceFilter) clause.requirement();
                DevicePredicates.Accepted accepted = compile(predicates, view, clause, filter);
                readsIdentity |= accepted.readsIdentity();
                filters.add(
                        device ->
                                !device.kind().equals(filter.kind())
                                        || accepted.test().test(device));
            }
            Map<String, Predicate<Device>> selections = new HashMap<>();
            for (Clause clause : clauses.matching(Devices.class::isInstance)) {
                Devices devices = (Devices) clause.requirement();
                for (Devices.Selection selection : devices.selections()) {
                    Predicate<Device> test = _ -> true;
                    for (String text : selection.predicates()) {
                        DevicePredicates.Accepted accepted =
                                compile(
                                        predicates,
                                        view,
                                        clause,
                                        new DeviceFilter(
                                                devices.kind(), selection.language(), text));
                        readsIdentity |= accepted.readsIdentity();
                        test = test.and(accepted.test());
                    }
                    selections.put(selection.name(), test);
                }
            }
            readsIdentity |= comparesIdentities(clauses);
            int namedHosts =
                    HostRules.positions(view, clauses, Names.Selector.REQUIRED_HOSTS).size();
            for (List<Devices> chosen :
                    alternatives(clauses, Math.max(1, Limits.CHOICES / partitions.size()))) {
                Demand demand =
                        new Demand(
                                clauses,
                                chosen,
                                selections,
                                namedHosts,
                                defaults,
                                settings,
                                HostRules.limits(view, partition.orElse(null)));
                choices.add(
                        new Choice(
                                demand, variants(view, demand, partition.orElse(null), filters)));
            }
        }
        return new Plan(choices, readsIdentity);
    }

    /** A partition's clauses set the site's aside, just as a request's do. */
    private static Defaults layered(Defaults partition, Defaults site) {
        return partition.over(
                site.withAdded(new Clauses(partition.added()).notOverridden(site.added())));
    }

    private static boolean comparesIdentities(Clauses clauses) {
        return Stream.concat(
                        clauses.all(Agreement.class).stream().map(Agreement::attribute),
                        clauses.all(SameAttribute.class).stream().map(SameAttribute::attribute))
                .anyMatch(attribute -> attribute.startsWith(Device.IDENTITY_PREFIX));
    }

    private static List<Optional<Partition>> partitions(ClusterView view, Clauses clauses) {
        List<String> names = clauses.names(Names.Selector.PARTITIONS);
        if (names.isEmpty() || view.isNested()) {
            return List.of(view.cluster().defaultPartition());
        }
        List<Optional<Partition>> partitions = new ArrayList<>();
        for (String name : new LinkedHashSet<>(names)) {
            partitions.add(view.cluster().partition(name));
            if (partitions.getLast().isEmpty()) {
                throw new Refusal(
                        Invalid.Reason.UNKNOWN_PARTITION,
                        clauses.about(List.of(Names.Selector.PARTITIONS)),
                        name,
                        0);
            }
        }
        return partitions;
    }

    private static DevicePredicates.Accepted compile(
            DevicePredicates predicates, ClusterView view, Clause clause, DeviceFilter filter) {
        Supplier<Stream<Device>> devices =
                () ->
                        view.index().fixed().kinds().stream()
                                .flatMap(kind -> kind.example().hardware().devices().stream())
                                .filter(device -> device.kind().equals(filter.kind()));
        return switch (predicates.compile(filter.language(), filter.text(), devices)) {
            case DevicePredicates.Accepted accepted -> accepted;
            case DevicePredicates.Rejected rejected ->
                    throw new Refusal(
                            Invalid.Reason.BAD_PREDICATE, List.of(clause), rejected.message(), 0);
        };
    }

    private static List<List<Devices>> alternatives(Clauses clauses, int limit) {
        List<List<Devices>> options = new ArrayList<>();
        for (Devices devices : clauses.all(Devices.class)) {
            List<Devices> each = new ArrayList<>();
            devices.alternatives()
                    .forEach(
                            alternative ->
                                    each.add(new Devices(devices.scope(), List.of(alternative))));
            options.add(each);
        }
        return Combinations.of(options, limit, () -> clauses.matching(Devices.class::isInstance));
    }

    private static List<Query> variants(
            ClusterView view,
            Demand demand,
            @Nullable Partition partition,
            List<Predicate<Device>> filters) {
        Clauses clauses = demand.clauses();
        List<HostKind> kinds = view.index().fixed().kinds();
        List<List<Predicate<Device>>> options = new ArrayList<>();
        filters.forEach(filter -> options.add(List.of(filter)));
        for (SameAttribute same : clauses.all(SameAttribute.class)) {
            if (same.kinds().stream().anyMatch(kind -> demand.asksOfKind(kind) != 0)) {
                options.add(oneValueEach(kinds, same));
            }
        }
        Link link =
                clauses.on(Closeness.Between.GPUS, Closeness.class)
                        .map(Closeness::link)
                        .orElse(Link.SYS);
        List<HostRules> hostRules = HostRules.read(view, demand, partition);
        List<List<Predicate<Device>>> filterSets =
                Combinations.of(
                        options,
                        Limits.VARIANTS / hostRules.size(),
                        () -> clauses.matching(SameAttribute.class::isInstance));
        List<Query> variants = new ArrayList<>();
        for (HostRules rules : hostRules) {
            variants.addAll(Query.family(demand, rules, filterSets, link, kinds.size()));
        }
        return variants;
    }

    /** A filter for each value that the attribute has in the cluster, or one that none passes. */
    private static List<Predicate<Device>> oneValueEach(List<HostKind> kinds, SameAttribute same) {
        Set<Attribute> values = new LinkedHashSet<>();
        for (HostKind kind : kinds) {
            for (Device device : kind.example().hardware().devices()) {
                if (same.kinds().contains(device.kind())) {
                    device.attribute(same.attribute()).ifPresent(values::add);
                }
            }
        }
        Predicate<Device> exempt = device -> !same.kinds().contains(device.kind());
        return values.isEmpty()
                ? List.of(exempt)
                : values.stream()
                        .map(
                                value ->
                                        exempt.or(
                                                device ->
                                                        device.attribute(same.attribute())
                                                                .equals(Optional.of(value))))
                        .toList();
    }
}
