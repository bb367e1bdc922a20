package dev.berth.formats.answer;

import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.Allocator.Assessment;
import dev.berth.scheduler.ledger.Claim;

import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Who holds what a waiting request needs, and for how long. */
final class Holders {
    private static final int MAX_NAMED = 4;

    /** The parts of a claim that are in the way. */
    private record Hold(Claim claim, List<HostPlacement> parts) {}

    private final ClusterView view;
    private final Map<String, Resources> wanted;
    private final Optional<Timeline> time;
    private final List<Hold> holds = new ArrayList<>();

    Holders(Assessment assessment, Map<String, Resources> wanted, ZoneId zone) {
        this.wanted = wanted;
        view = assessment.view();
        time = assessment.time().map(now -> new Timeline(now, zone));
        for (Claim claim : assessment.holders()) {
            List<HostPlacement> parts =
                    claim.placement().hosts().stream()
                            .filter(part -> wantedOn(part.host()).touches(part.resources()))
                            .toList();
            if (!parts.isEmpty()) {
                holds.add(new Hold(claim, parts));
            }
        }
    }

    List<String> labels() {
        return holds.stream().map(hold -> hold.claim.holder().label()).toList();
    }

    List<String> sentences() {
        List<String> sentences = new ArrayList<>();
        for (Hold hold : holds.subList(0, Math.min(MAX_NAMED, holds.size()))) {
            List<String> parts =
                    hold.parts.stream()
                            .map(
                                    part ->
                                            inTheWay(part, wantedOn(part.host()))
                                                    + " on "
                                                    + Texts.printable(part.host()))
                            .toList();
            sentences.add(
                    (time.filter(known -> known.isBooking(hold.claim)).isPresent()
                                    ? "Kept for "
                                    : "Held by ")
                            + Texts.printable(hold.claim.holder().label())
                            + time.map(known -> known.term(hold.claim)).orElse("")
                            + ": "
                            + Words.some(parts, 2, "and")
                            + ".");
        }
        if (holds.size() > MAX_NAMED) {
            sentences.add(
                    "More is held by " + Words.count(holds.size() - MAX_NAMED, "other") + ".");
        }
        return sentences;
    }

    /** For a job that one host can take. With a single holder, its own sentence has said it. */
    Optional<String> soonestRelease() {
        if (time.isEmpty()
                || holds.size() < 2
                || holds.stream()
                        .anyMatch(
                                hold ->
                                        time.get().isBooking(hold.claim)
                                                || time.get().isInDoubt(hold.claim))) {
            return Optional.empty();
        }
        return wanted.keySet().stream()
                .flatMap(host -> release(host).map(end -> Map.entry(host, end)).stream())
                .min(Map.Entry.comparingByValue())
                .map(
                        soonest ->
                                "Time limits free what it needs on "
                                        + Texts.printable(soonest.getKey())
                                        + " within "
                                        + time.orElseThrow()
                                                .until(soonest.getValue().minus(Claim.CLEARING))
                                        + ".");
    }

    /** Empty unless everything in the way on the host is sure to end. */
    private Optional<Instant> release(String host) {
        Resources rest = wantedOn(host);
        Instant last = Instant.MIN;
        for (Hold hold : holds) {
            for (HostPlacement part : hold.parts) {
                if (part.host().equals(host)) {
                    Instant end = hold.claim.end().orElse(Instant.MAX);
                    last = end.isAfter(last) ? end : last;
                    rest = rest.minus(part.resources());
                }
            }
        }
        return rest.isEmpty() && last.isBefore(Instant.MAX) && view.host(host).outages().isEmpty()
                ? Optional.of(last)
                : Optional.empty();
    }

    private Resources wantedOn(String host) {
        return wanted.getOrDefault(host, Resources.NONE);
    }

    private String inTheWay(HostPlacement holder, Resources wanted) {
        Resources has = holder.resources();
        List<String> parts = new ArrayList<>();
        List<String> devices =
                has.deviceNames().stream().filter(wanted.deviceNames()::contains).toList();
        if (!devices.isEmpty()) {
            parts.add(
                    PlacementText.deviceNames(
                            view.host(holder.host()).host().hardware(), has, devices));
        }
        if (has.cpus().intersects(wanted.cpus())) {
            parts.add(Words.count(has.cpus().size(), "CPU"));
        }
        if (has.memoryMib() > 0 && wanted.memoryMib() > 0) {
            parts.add(Sizes.approximateMib(has.memoryMib()) + " of memory");
        }
        if (has.diskMib() > 0 && wanted.diskMib() > 0) {
            parts.add(Sizes.approximateMib(has.diskMib()) + " of disk");
        }
        return String.join(", ", parts);
    }
}
