package dev.berth.controller;

import com.google.common.collect.Sets;

import dev.berth.formats.text.Texts;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/**
 * Says when a device fails or recovers. The log keeps whom a fault hit, since such jobs often end
 * before anyone looks. Thread-safe.
 */
final class FaultNews {
    private static final Logger LOG = LoggerFactory.getLogger(FaultNews.class);

    /** The names of each host's failed devices, as last reported. */
    private final Map<String, Set<String>> failed = new ConcurrentHashMap<>();

    /** {@code notices} takes a job's id and a line for its standard error. */
    void take(HostView reported, Map<Long, Resources> holdings, BiConsumer<Long, String> notices) {
        String host = reported.name();
        Set<String> before = failed.getOrDefault(host, Set.of());
        Set<String> after = new HashSet<>();
        for (Outage fault : reported.outages()) {
            String device = fault.device();
            if (fault.isWholeHost() || !after.add(device) || before.contains(device)) {
                continue;
            }
            List<Long> jobs =
                    holdings.entrySet().stream()
                            .filter(held -> held.getValue().deviceNames().contains(device))
                            .map(Map.Entry::getKey)
                            .sorted()
                            .toList();
            String what =
                    device
                            + " on "
                            + host
                            + " is out of service: "
                            + Texts.printable(fault.reason());
            LOG.warn("{}{}", what, jobs.isEmpty() ? "" : "; jobs on it: " + jobs);
            jobs.forEach(job -> notices.accept(job, "berth: warning: job " + job + "'s " + what));
        }
        Sets.difference(before, after)
                .forEach(device -> LOG.info("{} on {} is well again", device, host));
        failed.put(host, Set.copyOf(after));
    }
}
