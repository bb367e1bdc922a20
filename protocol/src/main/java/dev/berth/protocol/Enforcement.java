package dev.berth.protocol;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.protocol.wire.EnforcementMessage;
import dev.berth.scheduler.Setting;

import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a host holds jobs to.
 *
 * @param mechanism such as "cgroup v2"; empty if nothing is enforced
 * @param gaps what is not enforced, each with the reason
 */
public record Enforcement(String mechanism, Map<Subject, String> gaps) {
    public static final Enforcement UNHEARD = none("the agent has not connected");

    /** Something that a job can be held to. */
    public enum Subject {
        CPUS,
        MEMORY,
        DEVICES,
        /** That none outlives its job. */
        PROCESSES;

        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Enforcement {
        gaps = Collections.unmodifiableMap(new TreeMap<>(gaps));
        mechanism = gaps.size() == Subject.values().length ? "" : mechanism;
    }

    public static Enforcement none(String reason) {
        return new Enforcement(
                "",
                Stream.of(Subject.values())
                        .collect(Collectors.toMap(subject -> subject, _ -> reason)));
    }

    /** What holds on a host, given the site's settings and what the agents have reported. */
    public static Enforcement on(Host host, Cluster cluster, Map<String, Enforcement> reported) {
        if (host.hardware().cpusAreNameless()) {
            return none("that is left to the kubelet, and Berth cannot choose a pod's cores");
        }
        return Setting.CONFINEMENT.in(cluster)
                ? reported.getOrDefault(host.name(), UNHEARD)
                : none("the site's settings say confinement: false");
    }

    public boolean covers(Subject subject) {
        return !gaps.containsKey(subject);
    }

    public List<String> coveredKeys() {
        return Stream.of(Subject.values()).filter(this::covers).map(Subject::key).toList();
    }

    public Map<String, String> gapsByKey() {
        Map<String, String> byKey = new LinkedHashMap<>();
        gaps.forEach((subject, reason) -> byKey.put(subject.key(), reason));
        return byKey;
    }

    public EnforcementMessage encode() {
        EnforcementMessage.Builder message =
                EnforcementMessage.newBuilder().setMechanism(mechanism);
        return message.putAllGaps(gapsByKey()).build();
    }

    static Enforcement decode(EnforcementMessage message) {
        Map<Subject, String> gaps = new EnumMap<>(Subject.class);
        for (Subject subject : Subject.values()) {
            if (message.getMechanism().isEmpty() || message.containsGaps(subject.key())) {
                gaps.put(
                        subject, message.getGapsOrDefault(subject.key(), "its agent does not say"));
            }
        }
        return new Enforcement(message.getMechanism(), gaps);
    }
}
