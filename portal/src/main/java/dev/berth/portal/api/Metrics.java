package dev.berth.portal.api;

import com.google.common.base.Suppliers;

import dev.berth.formats.answer.HostsJson;
import dev.berth.formats.answer.JobText;
import dev.berth.formats.answer.JobsJson;
import dev.berth.formats.host.HostUse;
import dev.berth.formats.slurm.report.LeasedHosts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.HostView;
import dev.berth.portal.web.Routes;
import dev.berth.portal.web.Section;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.OverviewClient;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.lease.Lease;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;

import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * For Prometheus. Each scrape asks the controller afresh, so nothing is measured between scrapes.
 */
public final class Metrics implements Section {
    private static final int MOST_MODELS = 100;
    private static final List<String> GPU_STATES = List.of("free", "shared", "held", "out");

    /** Made at the first scrape, since it loads the JVM's management classes. */
    private final Supplier<PrometheusMeterRegistry> daemon = Suppliers.memoize(Metrics::ofDaemon);

    private static PrometheusMeterRegistry ofDaemon() {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        List.of(
                        new JvmMemoryMetrics(),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        return registry;
    }

    @Override
    public void addTo(Routes routes) {
        routes.get("/metrics", this::scrape);
    }

    private void scrape(Visitor visitor) {
        ControllerClient controller = visitor.controller();
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try {
            jobs(registry, controller.overview().counts());
            List<Lease> leases = controller.leases().list(Optional.empty()).leases();
            leases(registry, leases);
            List<HostUse> hosts =
                    HostUse.of(controller.cluster(), List.of(), new LeasedHosts(leases));
            hosts(registry, hosts);
            gpus(registry, hosts);
            visitor.http()
                    .contentType("text/plain; version=0.0.4; charset=utf-8")
                    .result(registry.scrape() + daemon.get().scrape());
        } finally {
            registry.close();
        }
    }

    private static void gauge(
            MeterRegistry registry, String name, String help, double value, String... labels) {
        var _ = Gauge.builder(name, () -> value).description(help).tags(labels).register(registry);
    }

    private static void jobs(MeterRegistry registry, OverviewClient.Counts counts) {
        for (State state : JobsJson.STATES) {
            long jobs = counts.byState().getOrDefault(state, 0L);
            if (state.isFinal()) {
                Counter.builder("berth.jobs.ended")
                        .description("Jobs that ended under this controller")
                        .tag("state", JobText.word(state))
                        .register(registry)
                        .increment((double) jobs);
            } else {
                gauge(
                        registry,
                        "berth.jobs",
                        "Jobs that have not ended",
                        (double) jobs,
                        "state",
                        JobText.word(state));
            }
        }
        Counter.builder("berth.jobs.submitted")
                .description("Jobs taken by this controller")
                .register(registry)
                .increment((double) counts.submitted());
        gauge(
                registry,
                "berth.oldest.wait.seconds",
                "The longest wait of a job that is ready to start",
                (double) counts.oldestWait().toSeconds());
    }

    private static void leases(MeterRegistry registry, List<Lease> leases) {
        for (Lease.Phase phase : EnumSet.complementOf(EnumSet.of(Lease.Phase.ENDED))) {
            gauge(
                    registry,
                    "berth.leases",
                    "Leases that have not ended",
                    (double) leases.stream().filter(lease -> lease.phase() == phase).count(),
                    "state",
                    phase.name().toLowerCase(Locale.ROOT));
        }
    }

    private static void hosts(MeterRegistry registry, List<HostUse> hosts) {
        List<String> states = hosts.stream().map(HostUse::state).toList();
        for (String state : HostsJson.STATES) {
            gauge(
                    registry,
                    "berth.hosts",
                    "Hosts by state",
                    Collections.frequency(states, state),
                    "state",
                    state);
        }
    }

    private static void gpus(MeterRegistry registry, List<HostUse> hosts) {
        Map<String, int[]> byModel = new HashMap<>();
        for (HostUse host : hosts) {
            for (Device device : host.devices()) {
                if (device.isGpu()) {
                    String model =
                            byModel.size() < MOST_MODELS || byModel.containsKey(device.label())
                                    ? device.label()
                                    : "other";
                    byModel.computeIfAbsent(model, _ -> new int[GPU_STATES.size()])[
                            GPU_STATES.indexOf(state(host.view(), device))]++;
                }
            }
        }
        byModel.forEach(
                (model, counts) -> {
                    for (int at = 0; at < counts.length; at++) {
                        gauge(
                                registry,
                                "berth.gpus",
                                "GPUs by model and state",
                                counts[at],
                                "model",
                                model,
                                "state",
                                GPU_STATES.get(at));
                    }
                });
    }

    private static String state(HostView host, Device gpu) {
        if (!host.isInService(gpu.name())) {
            return "out";
        }
        long free = host.freeUnits(gpu);
        return free == 0 ? "held" : free == gpu.shareUnits() ? "free" : "shared";
    }
}
