package dev.berth.cli.status;

import dev.berth.formats.answer.HostsJson;
import dev.berth.formats.answer.Words;
import dev.berth.formats.host.HostUse;
import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.Cluster;
import dev.berth.protocol.Enforcement;
import dev.berth.protocol.Enforcement.Subject;

import tools.jackson.core.JsonGenerator;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words what each host holds its jobs to, and why not more. */
record HostEnforcement(Cluster cluster, Map<String, Enforcement> reported) {
    private Enforcement on(HostUse host) {
        return Enforcement.on(host.view().host(), cluster, reported);
    }

    /** The whole host, with what it enforces. */
    void write(JsonGenerator json, HostUse host) {
        Enforcement enforcement = on(host);
        HostsJson.write(
                json,
                host,
                enforcement.mechanism(),
                enforcement.coveredKeys(),
                enforcement.gapsByKey());
    }

    /** A few lines for each set of hosts that are alike. */
    String text(List<HostUse> hosts) {
        Map<Enforcement, List<String>> alike =
                hosts.stream()
                        .collect(
                                Collectors.groupingBy(
                                        this::on,
                                        LinkedHashMap::new,
                                        Collectors.mapping(
                                                host -> host.view().name(), Collectors.toList())));
        // Such a host is already shown as out of service.
        alike.remove(Enforcement.UNHEARD);
        StringBuilder text = new StringBuilder(alike.isEmpty() ? "" : "\n");
        alike.forEach(
                (enforcement, names) -> {
                    String where = " on " + Words.hosts(names);
                    if (!enforcement.mechanism().isEmpty()) {
                        text.append(
                                "Enforced"
                                        + where
                                        + " by "
                                        + Texts.printable(enforcement.mechanism())
                                        + ": "
                                        + words(enforced(enforcement))
                                        + ".\n");
                    }
                    Map<String, List<Subject>> byReason = new LinkedHashMap<>();
                    enforcement
                            .gaps()
                            .forEach(
                                    (subject, reason) ->
                                            byReason.computeIfAbsent(reason, _ -> new ArrayList<>())
                                                    .add(subject));
                    byReason.forEach(
                            (reason, subjects) ->
                                    text.append(
                                            (subjects.size() == Subject.values().length
                                                            ? "Nothing is enforced" + where
                                                            : "Not enforced"
                                                                    + where
                                                                    + ": "
                                                                    + words(subjects))
                                                    + ", because "
                                                    + Texts.printable(reason)
                                                    + ".\n"));
                });
        return text.toString();
    }

    private static List<Subject> enforced(Enforcement enforcement) {
        return Stream.of(Subject.values()).filter(enforcement::covers).toList();
    }

    private static String words(List<Subject> subjects) {
        return Words.some(
                subjects.stream()
                        .map(subject -> subject == Subject.CPUS ? "CPUs" : subject.key())
                        .toList(),
                subjects.size(),
                "and");
    }
}
