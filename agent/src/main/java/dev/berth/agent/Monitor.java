package dev.berth.agent;

import com.google.common.util.concurrent.Uninterruptibles;

import dev.berth.agent.discovery.CardProcess;
import dev.berth.agent.discovery.CardUse;
import dev.berth.agent.discovery.Discovery;
import dev.berth.agent.discovery.Machine;
import dev.berth.agent.system.Processes;
import dev.berth.formats.BadInputException;
import dev.berth.formats.cluster.MachineConfiguration;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Sizes;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.protocol.HostWire;
import dev.berth.protocol.wire.CardSampleMessage;
import dev.berth.protocol.wire.HostReportMessage;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Looks at this machine every few seconds, and reports its devices, their health and their use.
 * What to make of that is the controller's to decide. Once the agent has started, it runs on a
 * thread of its own.
 */
public final class Monitor {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
    private static final Duration USUAL_INTERVAL = Duration.ofSeconds(5);
    private static final long USUAL_STRAY_LIMIT_MIB = 512;
    private static final String RELEASED = "the driver is released while the host is drained";

    private final Machine machine = Machine.ofThisProcess();
    private volatile MachineConfiguration configuration;
    private final KnownCards knownCards;
    private final Semaphore wakeUps = new Semaphore(0);
    private final List<String> notes;

    /** From discovery's names for the devices to those that the instance uses. */
    private Map<String, String> names = Map.of();

    private volatile ClusterView cluster;

    /** Null before the first sample, which takes every process at its word. */
    private @Nullable Set<Long> hiddenBefore;

    private String lastFailure = "";

    /**
     * Takes the first look.
     *
     * @param memory the file in which the machine's cards are remembered
     * @throws BadInputException if the configuration declares a device that is not there
     */
    public Monitor(MachineConfiguration configuration, Path memory) throws IOException {
        this.configuration = configuration;
        knownCards =
                new KnownCards(
                        memory,
                        Stream.of("CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES")
                                .allMatch(name -> System.getenv(name) == null));
        Discovery found = machine.discover();
        notes = found.notes();
        cluster = configure(found);
    }

    /** The machine as a cluster of one host, at the latest look. */
    public ClusterView cluster() {
        return cluster;
    }

    public List<String> notes() {
        return notes;
    }

    public void reconfigure(MachineConfiguration changed) {
        configuration = changed;
        wake();
    }

    void wake() {
        wakeUps.release();
    }

    void start(Agent agent) {
        Thread.ofPlatform()
                .name("monitor")
                .daemon()
                .start(
                        () -> {
                            while (!agent.isClosed()) {
                                var _ =
                                        Uninterruptibles.tryAcquireUninterruptibly(
                                                wakeUps,
                                                configuration
                                                        .health("check_interval")
                                                        .map(Durations::parse)
                                                        .orElse(USUAL_INTERVAL));
                                check(agent);
                            }
                        });
    }

    private ClusterView configure(Discovery found) throws IOException {
        Discovery known = knownCards.reconcile(found);
        ClusterView configured = configuration.apply(known.host(), known.outages());
        // Both steps keep the devices in order, and add theirs at the end.
        List<Device> before = found.host().hardware().devices();
        List<Device> after = configured.hosts().getFirst().host().hardware().devices();
        names =
                IntStream.range(0, before.size())
                        .boxed()
                        .collect(
                                Collectors.toMap(
                                        at -> before.get(at).name(), at -> after.get(at).name()));
        return configured;
    }

    private void check(Agent agent) {
        HostView last = cluster.hosts().getFirst();
        try {
            if (agent.isDrainedAndIdle(last.name())) {
                machine.releaseDriver();
                // They stay out of service until they have been looked at again, since a new driver
                // may number them anew.
                List<Outage> outages =
                        last.host().hardware().devices().stream()
                                .filter(Device::isGpu)
                                .map(gpu -> new Outage(gpu.name(), RELEASED))
                                .toList();
                agent.report(last.host(), report(last.withOutages(outages)).build());
                return;
            }
            cluster = configure(machine.discover());
            agent.report(cluster.hosts().getFirst().host(), sample(agent::jobsByShepherd));
            lastFailure = "";
        } catch (BadInputException mismatch) {
            // Without the site's word on which cards are whose, none can safely be given out.
            agent.report(
                    last.host(),
                    report(
                                    last.withOutages(
                                            List.of(
                                                    Outage.ofHost(
                                                            "its configuration no longer fits: "
                                                                    + mismatch.getMessage()))))
                            .build());
        } catch (IOException | RuntimeException failure) {
            if (!failure.toString().equals(lastFailure)) {
                LOG.error("Cannot check the hardware", failure);
            }
            lastFailure = failure.toString();
        }
    }

    private HostReportMessage.Builder report(HostView host) {
        return HostReportMessage.newBuilder()
                .setHost(HostWire.encode(host))
                .setStrayLimitMib(
                        configuration
                                .health("stray_memory")
                                .map(Sizes::parseMib)
                                .orElse(USUAL_STRAY_LIMIT_MIB))
                .setEndOverruns(
                        configuration.health("share_overrun").filter("end"::equals).isPresent());
    }

    /** The host as last seen, with what is running on its cards now. */
    HostReportMessage sample(Supplier<Map<Long, Long>> jobsByShepherd) {
        HostReportMessage.Builder report = report(cluster.hosts().getFirst());
        List<CardUse> cards = machine.sample();
        // Asked after the sample, so that it knows the shepherd of every process in it.
        Map<Long, Long> jobs =
                cards.stream().allMatch(card -> card.processes().isEmpty())
                        ? Map.of()
                        : jobsByShepherd.get();
        Set<Long> hidden = new HashSet<>();
        for (CardUse card : cards) {
            CardSampleMessage.Builder sample =
                    report.addCardsBuilder()
                            .setDevice(names.getOrDefault(card.device(), card.device()))
                            .setUsedMib(card.memoryUsedMib());
            card.loadPercent().ifPresent(sample::setLoadPercent);
            for (CardProcess process : card.processes()) {
                List<Long> lineage = Processes.lineage(process.pid());
                if (lineage.isEmpty()) {
                    hidden.add(process.pid());
                    // One that cannot be found has usually just ended, so it must be seen twice.
                    if (hiddenBefore != null && !hiddenBefore.contains(process.pid())) {
                        continue;
                    }
                }
                sample.addProcessesBuilder()
                        .setPid(process.pid())
                        .setCommand(process.command())
                        .setUsedMib(process.memoryMib())
                        .setDisplay(process.display())
                        .setJob(
                                lineage.stream()
                                        .filter(jobs::containsKey)
                                        .findFirst()
                                        .map(jobs::get)
                                        .orElse(0L))
                        .setHidden(lineage.isEmpty());
            }
        }
        hiddenBefore = hidden;
        return report.build();
    }
}
