package dev.berth.scheduler;

import dev.berth.placement.cluster.Host;

import java.util.Comparator;
import java.util.Optional;

/**
 * What is stored of a host whose agent has been here, or that Kubernetes has.
 *
 * @param joined its hardware, if it joined by itself rather than being described
 * @param isNode whether it is one of the {@link Nodes}, and so has no agent
 */
public record Member(String name, Optional<Host> joined, Life life, boolean isNode) {
    public Member(String name, Optional<Host> joined, Life life) {
        this(name, joined, life, false);
    }

    static Member node(Host host) {
        return new Member(host.name(), Optional.of(host), Life.UNKNOWN, true);
    }

    /**
     * What an agent's memory of its steps depends on.
     *
     * @param spool the id of the folder that holds their records
     * @param boot the id of this start of the machine
     */
    public record Life(String spool, String boot) {
        public static final Life UNKNOWN = new Life("", "");
    }

    /** The order of joined hosts in the cluster: n9 comes before n10. */
    static final Comparator<String> BY_NAME = Member::compare;

    private static int compare(String one, String other) {
        int stem = stemLength(one);
        int otherStem = stemLength(other);
        for (int at = 0; at < stem && at < otherStem; at++) {
            if (one.charAt(at) != other.charAt(at)) {
                return one.charAt(at) - other.charAt(at);
            }
        }
        int order = stem != otherStem ? stem - otherStem : one.length() - other.length();
        return order != 0 ? order : one.compareTo(other);
    }

    private static int stemLength(String name) {
        int end = name.length();
        while (end > 0 && Character.isDigit(name.charAt(end - 1))) {
            end--;
        }
        return end;
    }
}
