package dev.berth.cli.simulate;

import dev.berth.formats.traces.Workload;
import dev.berth.placement.view.ClusterView;

/** One column of a report: a cluster with its settings, and the workload as it reads there. */
record Variant(String name, ClusterView view, Workload workload, Needs needs) {
    Variant(String name, ClusterView view, Workload workload) {
        this(name, view, workload, new Needs(view));
    }

    Needs.Need need(int job) {
        return needs.of(workload.arrivals().get(job).request());
    }

    long demand(int job) {
        return needs.demand(need(job));
    }

    long cpus() {
        return view.hosts().stream().mapToLong(host -> host.free().cpus().size()).sum();
    }
}
