package dev.berth.controller;

import dev.berth.formats.text.Sizes;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;
import dev.berth.protocol.GpuUse;
import dev.berth.protocol.HostWire;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.CardSampleMessage;
import dev.berth.protocol.wire.EnforcementMessage;
import dev.berth.protocol.wire.EnforcingHostsMessage;
import dev.berth.protocol.wire.HostReportMessage;
import dev.berth.protocol.wire.NoticeMessage;
import dev.berth.protocol.wire.UseListingMessage;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.SchedulerState;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Holds the hosts' reports against the ledger: what strays block, which holds are idle, and which
 * jobs overrun their shares. That is not stored, and is known again one check after a restart. Load
 * goes to the {@link UseMeter}. Thread-safe.
 */
final class UseWatch {
    /** One sample says nothing of a longer time than this, as when the machine was suspended. */
    private static final Duration LONGEST_SAMPLE = Duration.ofMinutes(10);

    private record Hold(String device, long job) {}

    private record HostUse(
            Instant time, List<GpuUse> uses, Map<Hold, Instant> idleSince, Set<Hold> warned) {
        static final HostUse NONE = new HostUse(Instant.MAX, List.of(), Map.of(), Set.of());
    }

    private final EventLoop loop;
    private final FaultNews faults = new FaultNews();
    private final Map<String, HostUse> byHost = new ConcurrentSkipListMap<>();

    private final Map<String, EnforcementMessage> enforcement = new ConcurrentHashMap<>();

    UseWatch(EventLoop loop) {
        this.loop = loop;
    }

    /** The latest of every card that is in use. */
    List<GpuUse> uses() {
        SchedulerState state = loop.snapshot();
        return byHost.values().stream()
                .flatMap(host -> host.uses().stream())
                .filter(use -> use.job() == 0 || state.job(use.job()).isPresent())
                .toList();
    }

    void enforces(List<String> hosts, EnforcementMessage what) {
        hosts.forEach(host -> enforcement.put(host, what));
    }

    /** With hosts that are alike together. */
    UseListingMessage enforcing() {
        UseListingMessage.Builder listing = UseListingMessage.newBuilder();
        Map<EnforcementMessage, EnforcingHostsMessage.Builder> alike = new HashMap<>();
        enforcement.forEach(
                (host, what) ->
                        alike.computeIfAbsent(
                                        what,
                                        _ -> listing.addEnforcingBuilder().setEnforcement(what))
                                .addHosts(host));
        return listing.build();
    }

    /** One host's reports come one at a time. {@code tell} takes notices for its steps. */
    Input.HostReported take(HostReportMessage report, Consumer<NoticeMessage> tell) {
        HostView reported = HostWire.decode(report.getHost());
        String host = reported.name();
        Hardware hardware = reported.host().hardware();
        Map<Long, Resources> holdings = loop.snapshot().ledger().jobsOn(host);
        HostUse before = byHost.getOrDefault(host, HostUse.NONE);
        Instant now = loop.now();
        HostUse after =
                new HostUse(
                        now, new ArrayList<>(), new HashMap<>(), new HashSet<>(before.warned()));
        BiConsumer<Long, String> notices = (job, text) -> notice(job, host, text).ifPresent(tell);
        faults.take(reported, holdings, notices);
        after.warned().removeIf(hold -> !holdings.containsKey(hold.job()));
        List<Device> devices = new ArrayList<>(hardware.devices());
        List<Outage> outages = new ArrayList<>(reported.outages());

        for (CardSampleMessage sample : report.getCardsList()) {
            Device device = hardware.device(sample.getDevice()).orElseThrow();
            CardReading card = new CardReading(device, sample, holdings);
            card.blockage(report.getStrayLimitMib())
                    .ifPresentOrElse(
                            outages::add,
                            () -> devices.set(hardware.position(device.name()), card.counted()));
            for (GpuUse use : card.uses(host)) {
                card.busyGpus(use).ifPresent(gpus -> measure(use.job(), gpus, before.time(), now));
                Hold hold = new Hold(use.device(), use.job());
                if (card.isIdle(use)) {
                    after.idleSince().put(hold, before.idleSince().getOrDefault(hold, now));
                }
                after.uses()
                        .add(
                                use.idleFor(
                                        Duration.between(
                                                after.idleSince().getOrDefault(hold, now), now)));
                if (use.isOverrun()) {
                    overran(
                            use,
                            report.getEndOverruns(),
                            after.warned().add(hold) ? notices : (_, _) -> {});
                }
            }
        }
        byHost.put(host, after);
        return new Input.HostReported(
                reported.host().withHardware(hardware.toBuilder().devices(devices).build()),
                outages);
    }

    /** A sample stands for the time since the host's last, or since the job's start. */
    private void measure(long id, double gpus, Instant lastSample, Instant now) {
        loop.snapshot()
                .job(id)
                .ifPresent(
                        job -> {
                            Instant since =
                                    Collections.max(
                                            List.of(
                                                    lastSample,
                                                    job.progress().started().orElse(now),
                                                    now.minus(LONGEST_SAMPLE)));
                            if (since.isBefore(now)) {
                                loop.meter()
                                        .add(
                                                job,
                                                gpus
                                                        * (double)
                                                                Duration.between(since, now)
                                                                        .toMillis()
                                                        / 1000);
                            }
                        });
    }

    private void overran(GpuUse use, boolean end, BiConsumer<Long, String> notices) {
        String what =
                "used "
                        + Sizes.printMib(use.usedMib())
                        + " of "
                        + use.device()
                        + " on "
                        + use.host()
                        + ", and its share is "
                        + Sizes.printMib(use.allocatedMib());
        String notice =
                "berth: "
                        + (end ? "error" : "warning")
                        + ": job "
                        + use.job()
                        + " "
                        + what
                        + "; ask for more with --gpu-share";
        notices.accept(use.job(), notice);
        if (end) {
            var _ = loop.send(new Input.Fail(use.job(), "it " + what));
        }
    }

    /** For one of the job's steps on that host, if it has any. */
    private Optional<NoticeMessage> notice(long job, String host, String text) {
        return loop.snapshot().steps(job).stream()
                .filter(step -> step.activeHosts().contains(host))
                .findFirst()
                .map(
                        step ->
                                NoticeMessage.newBuilder()
                                        .setPart(StepWire.encode(step.id(), host))
                                        .setText(text)
                                        .build());
    }
}
