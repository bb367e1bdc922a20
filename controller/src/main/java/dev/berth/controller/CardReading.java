package dev.berth.controller;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;
import dev.berth.protocol.GpuUse;
import dev.berth.protocol.wire.CardProcessMessage;
import dev.berth.protocol.wire.CardSampleMessage;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.TreeMap;

/** What one sample of a card means, given who holds the card. */
final class CardReading {
    /**
     * A stray's memory is counted in steps of this, so that a desktop's every window does not
     * change the host.
     */
    private static final long COUNTING_STEP_MIB = 128;

    private final Device device;
    private final CardSampleMessage sample;
    private final Map<Long, Resources> holders = new TreeMap<>();
    private final List<CardProcessMessage> strays;

    /** {@code holdings} is what each job has on the card's host. */
    CardReading(Device device, CardSampleMessage sample, Map<Long, Resources> holdings) {
        this.device = device;
        this.sample = sample;
        holdings.forEach(
                (job, held) -> {
                    if (held.deviceNames().contains(device.name())) {
                        holders.put(job, held);
                    }
                });
        // Another job's process is a stray here too: it has overridden its list of visible cards.
        strays =
                sample.getProcessesList().stream()
                        .filter(
                                process ->
                                        !holders.containsKey(process.getJob())
                                                && !(process.getHidden() && !holders.isEmpty()))
                        .toList();
    }

    /**
     * Present if strays other than display servers hold so much that no new job should have the
     * card.
     */
    Optional<Outage> blockage(long limitMib) {
        List<CardProcessMessage> working =
                strays.stream().filter(process -> !process.getDisplay()).toList();
        if (working.isEmpty() || used(working) < limitMib) {
            return Optional.empty();
        }
        CardProcessMessage largest =
                Collections.max(working, Comparator.comparingLong(CardProcessMessage::getUsedMib));
        return Optional.of(
                new Outage(
                        device.name(), "in use by " + name(largest) + ", which was not given it"));
    }

    /**
     * The card less what small strays hold. Only one with shards keeps its units of sharing when
     * its size changes.
     */
    Device counted() {
        long taken = Math.ceilDiv(used(strays), COUNTING_STEP_MIB) * COUNTING_STEP_MIB;
        return taken == 0 || device.shards() == 0
                ? device
                : device.toBuilder().memoryMib(Math.max(1, device.memoryMib() - taken)).build();
    }

    /** The holders' use and then the strays', with no idle time. */
    List<GpuUse> uses(String host) {
        OptionalInt load =
                sample.hasLoadPercent()
                        ? OptionalInt.of(sample.getLoadPercent())
                        : OptionalInt.empty();
        List<GpuUse> uses = new ArrayList<>();
        holders.forEach(
                (job, held) -> {
                    Long share = held.shares().get(device.name());
                    long allocated =
                            share == null
                                    ? device.memoryMib()
                                    : (long) Math.ceil(device.fraction(share) * device.memoryMib());
                    long used =
                            share == null
                                    ? Math.clamp(
                                            sample.getUsedMib() - used(strays),
                                            0,
                                            Math.max(0, allocated))
                                    : used(
                                            sample.getProcessesList().stream()
                                                    .filter(process -> process.getJob() == job)
                                                    .toList());
                    uses.add(
                            new GpuUse(
                                    host,
                                    device.name(),
                                    job,
                                    "",
                                    allocated,
                                    used,
                                    load,
                                    Duration.ZERO));
                });
        strays.forEach(
                process ->
                        uses.add(
                                new GpuUse(
                                        host,
                                        device.name(),
                                        0,
                                        name(process),
                                        0,
                                        process.getUsedMib(),
                                        load,
                                        Duration.ZERO)));
        return uses;
    }

    /**
     * The load on a shared card may be another holder's, so a job with no process there is idle
     * whatever it is.
     */
    boolean isIdle(GpuUse use) {
        boolean absent =
                sample.getProcessesList().stream()
                        .noneMatch(process -> process.getJob() == use.job() || process.getHidden());
        return use.job() != 0
                && (use.loadPercent().equals(OptionalInt.of(0)) || (absent && holders.size() > 1));
    }

    /**
     * The card's load times the holder's part of the card. Empty for a stray, or if the card gives
     * no load.
     */
    OptionalDouble busyGpus(GpuUse use) {
        Resources held = holders.get(use.job());
        if (held == null || use.loadPercent().isEmpty()) {
            return OptionalDouble.empty();
        }
        Long share = held.shares().get(device.name());
        double part = share == null ? 1 : device.fraction(share);
        return OptionalDouble.of(
                isIdle(use) ? 0 : part * Math.clamp(use.loadPercent().getAsInt(), 0, 100) / 100);
    }

    private static long used(List<CardProcessMessage> processes) {
        return processes.stream().mapToLong(CardProcessMessage::getUsedMib).sum();
    }

    private static String name(CardProcessMessage process) {
        return "process "
                + process.getPid()
                + (process.getCommand().isEmpty() ? "" : " (" + process.getCommand() + ")")
                + (process.getJob() == 0 ? "" : " of job " + process.getJob());
    }
}
