package dev.berth.placement.explain;

import dev.berth.placement.answer.Explanation;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.index.HostKind;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Features;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.ClusterView;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The names that a cluster knows: of kinds and types of device, of sites and of features. */
final class Vocabulary {
    private static final int MOST_OFFERED = 10;

    // Longer names are compared by their start.
    private static final int COMPARED_LENGTH = 64;

    private final Map<String, Map<String, Device>> typesByKind = new TreeMap<>();
    private final Set<String> sites = new TreeSet<>();
    private final Set<String> features = new TreeSet<>();
    private final Set<Link> links = EnumSet.noneOf(Link.class);
    private final Set<Device> devices = new HashSet<>();

    Vocabulary(ClusterView view) {
        for (HostKind kind : view.index().fixed().kinds()) {
            sites.add(kind.example().site());
            features.addAll(kind.example().features());
            links.addAll(kind.topology().levels());
            for (Device device : kind.example().hardware().devices()) {
                if (devices.add(
                        Device.builder("any", device.kind())
                                .model(device.model())
                                .type(device.type())
                                .build())) {
                    typesByKind
                            .computeIfAbsent(device.kind(), _ -> new TreeMap<>())
                            .put(typeName(device), device);
                }
            }
        }
        sites.remove("");
        typesByKind.values().forEach(types -> types.remove(""));
    }

    /** A name that matches the device and can stand in a list without quotes. */
    private static String typeName(Device device) {
        return (device.type().isEmpty() ? device.model() : device.type())
                .replaceAll("[^\\p{L}\\p{N}.-]+", "_")
                .replaceAll("^_|_$", "");
    }

    /** The types of a kind of device, most like a name first. */
    List<String> types(String kind, String like) {
        return nearest(like, typesByKind.getOrDefault(kind, Map.of()).keySet());
    }

    /** All of them, most like a name first. */
    List<String> sites(String like) {
        return byLikeness(like, sites).toList();
    }

    /** The real kind of device that an unknown one is a slip for. */
    Optional<String> meantKind(String kind) {
        return meant(kind, typesByKind.keySet());
    }

    /** The expression with its misspelt features put right. */
    FeatureExpression meant(FeatureExpression typed) {
        return typed.operator() == FeatureExpression.Operator.HAS
                ? meant(typed.feature(), features).map(FeatureExpression::has).orElse(typed)
                : new FeatureExpression(
                        typed.operator(),
                        "",
                        typed.count(),
                        typed.operands().stream().map(this::meant).toList());
    }

    private static Optional<String> meant(String name, Set<String> known) {
        return byLikeness(name, known)
                .findFirst()
                .filter(
                        other ->
                                !known.contains(name) && 2 * distance(name, other) < name.length());
    }

    /** Closest first. */
    Set<Link> links() {
        return links;
    }

    List<Explanation.UnknownName> unknownNames(Request request) {
        List<Explanation.UnknownName> unknown = new ArrayList<>();
        for (Clause clause : request.clauses()) {
            switch (clause.requirement()) {
                case Devices wanted ->
                        wanted.alternatives().stream()
                                .filter(option -> option.count() > 0)
                                .forEach(
                                        option ->
                                                checkDevice(
                                                        clause,
                                                        option.kind(),
                                                        option.type(),
                                                        unknown));
                case Share share -> checkDevice(clause, Device.GPU, share.type(), unknown);
                case Names names when names.selector() == Names.Selector.SITES ->
                        names.names().stream()
                                .filter(site -> sites.stream().noneMatch(site::equalsIgnoreCase))
                                .forEach(
                                        site ->
                                                check(
                                                        clause,
                                                        Explanation.UnknownName.Sort.SITE,
                                                        site,
                                                        sites,
                                                        unknown));
                case Features wanted ->
                        named(wanted.expression())
                                .distinct()
                                .forEach(
                                        feature ->
                                                check(
                                                        clause,
                                                        Explanation.UnknownName.Sort.FEATURE,
                                                        feature,
                                                        features,
                                                        unknown));
                default -> {}
            }
        }
        return unknown;
    }

    /** That no host has a feature is never why one without it cannot be found. */
    private static Stream<String> named(FeatureExpression expression) {
        if (expression.operator() == FeatureExpression.Operator.NOT) {
            return Stream.empty();
        }
        return expression.operator() == FeatureExpression.Operator.HAS
                ? Stream.of(expression.feature())
                : expression.operands().stream().flatMap(Vocabulary::named);
    }

    private void checkDevice(
            Clause clause, String kind, String type, List<Explanation.UnknownName> unknown) {
        check(
                clause,
                Explanation.UnknownName.Sort.DEVICE_KIND,
                kind,
                typesByKind.keySet(),
                unknown);
        if (typesByKind.containsKey(kind)
                && !type.isEmpty()
                && devices.stream()
                        .noneMatch(
                                device -> device.kind().equals(kind) && device.matchesType(type))) {
            unknown.add(
                    new Explanation.UnknownName(
                            clause,
                            Explanation.UnknownName.Sort.DEVICE_TYPE,
                            type,
                            types(kind, type)));
        }
    }

    private static void check(
            Clause clause,
            Explanation.UnknownName.Sort sort,
            String name,
            Set<String> known,
            List<Explanation.UnknownName> unknown) {
        if (!known.contains(name) && unknown.size() < MOST_OFFERED) {
            unknown.add(new Explanation.UnknownName(clause, sort, name, nearest(name, known)));
        }
    }

    static List<String> nearest(String name, Collection<String> known) {
        return byLikeness(name, known).limit(MOST_OFFERED).toList();
    }

    private static Stream<String> byLikeness(String name, Collection<String> known) {
        return known.stream()
                .map(other -> Map.entry(other, distance(name, other)))
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    /** The fewest edits or swaps that turn a name into some stretch of another, ignoring case. */
    private static int distance(String name, String other) {
        String text = other.toLowerCase(Locale.ROOT);
        String pattern =
                name.substring(0, Math.min(name.length(), COMPARED_LENGTH))
                        .toLowerCase(Locale.ROOT);
        int[] row = new int[text.length() + 1];
        int[] older = row;
        for (int i = 0; i < pattern.length(); i++) {
            int[] old = row.clone();
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (pattern.charAt(i) == text.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
                if (i > 0
                        && j > 1
                        && pattern.charAt(i) == text.charAt(j - 2)
                        && pattern.charAt(i - 1) == text.charAt(j - 1)) {
                    row[j] = Math.min(row[j], older[j - 2] + 1);
                }
            }
            older = old;
        }
        return Arrays.stream(row).min().orElse(0);
    }
}
