package dev.berth.formats.doctor;

import dev.berth.formats.doctor.Finding.Severity;
import dev.berth.formats.text.HostLists;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects findings, and folds those that say the same of different hosts. */
final class Findings {
    private record Key(Severity severity, String message) {}

    private record Folded(Set<String> hosts, Map<Fix, Set<String>> fixes) {}

    private final Map<Key, Folded> found = new LinkedHashMap<>();

    void add(Severity severity, List<String> hosts, String message, List<Fix> fixes) {
        Folded folded =
                found.computeIfAbsent(
                        new Key(severity, message),
                        _ -> new Folded(new HashSet<>(), new LinkedHashMap<>()));
        folded.hosts.addAll(hosts);
        fixes.forEach(fix -> folded.fixes.computeIfAbsent(fix, _ -> new HashSet<>()).addAll(hosts));
    }

    /** Errors first, and otherwise as found. */
    List<Finding> all() {
        List<Finding> all = new ArrayList<>();
        found.forEach(
                (key, folded) ->
                        all.add(
                                new Finding(
                                        key.severity,
                                        HostLists.sorted(folded.hosts),
                                        key.message,
                                        folded.fixes.entrySet().stream()
                                                .map(fix -> fix.getKey().text(fix.getValue()))
                                                .toList())));
        all.sort(Comparator.comparing(Finding::severity));
        return all;
    }
}
