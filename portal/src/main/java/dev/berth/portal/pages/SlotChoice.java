package dev.berth.portal.pages;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.HostLists;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The slot that a page showed, as its button sends it back.
 *
 * @param start empty for now
 * @param fingerprint of its cores, devices and memory
 */
record SlotChoice(Optional<Instant> start, List<String> hosts, String fingerprint) {
    private static final Pattern TEXT = Pattern.compile("(now|\\d{1,15}) (\\S+) (\\p{XDigit}+)");

    static SlotChoice of(Slot slot, Instant now) {
        return new SlotChoice(
                Optional.of(slot.start()).filter(now::isBefore),
                slot.whole().hostNames(),
                fingerprint(slot));
    }

    static SlotChoice parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new BadInputException("choose one of the slots that are listed");
        }
        return new SlotChoice(
                Optional.of(parts.group(1))
                        .filter(start -> !start.equals("now"))
                        .map(start -> Instant.ofEpochMilli(Long.parseLong(start))),
                HostLists.expand(parts.group(2)),
                parts.group(3));
    }

    String text() {
        return start.map(time -> Long.toString(time.toEpochMilli())).orElse("now")
                + " "
                + HostLists.compress(hosts)
                + " "
                + fingerprint;
    }

    /** Starts then or not at all. */
    LeaseSpec pin(LeaseSpec spec) {
        return spec.withTiming(new Timing(spec.timing().length(), start, Optional.empty()));
    }

    /**
     * A booking is held to the hosts and the start; which of a host's cores and devices it gets is
     * the allocator's to say.
     */
    boolean isMetBy(Slot slot) {
        return fingerprint.equals(fingerprint(slot));
    }

    private static String fingerprint(Slot slot) {
        return Integer.toHexString(
                slot.whole().hosts().stream()
                        .map(
                                part ->
                                        part.host()
                                                + new TreeSet<>(part.resources().devices())
                                                + part.resources().shares()
                                                + part.resources().cpus()
                                                + "/"
                                                + part.resources().memoryMib())
                        .sorted()
                        .toList()
                        .hashCode());
    }
}
