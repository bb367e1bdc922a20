package dev.berth.portal.api;

import com.google.common.base.Suppliers;

import dev.berth.formats.answer.HostsJson;
import dev.berth.formats.answer.JobText;
import dev.berth.formats.answer.JobsJson;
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

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/**
 * For Prometheus. Each scrape asks the controller afresh, so nothing is measured between scrapes.
 */
public final class Metrics implements Section {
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
            leases(registry, controller.leases().current());
            hosts(registry, controller.overview().hostCounts());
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

    private static void hosts(MeterRegistry registry, OverviewClient.HostCounts counts) {
        for (String state : HostsJson.STATES) {
            gauge(
                    registry,
                    "berth.hosts",
                    "Hosts by state",
                    counts.byState().getOrDefault(state, 0),
                    "state",
                    state);
        }
        for (OverviewClient.GpuCounts gpus : counts.gpus()) {
            Map.of(
                            "free",
                            gpus.free(),
                            "shared",
                            gpus.shared(),
                            "held",
                            gpus.held(),
                            "out",
                            gpus.out())
                    .forEach(
                            (state, count) ->
                                    gauge(
                                            registry,
                                            "berth.gpus",
                                            "GPUs by model and state",
                                            count,
                                            "model",
                                            gpus.model(),
                                            "state",
                                            state));
        }
    }
}
