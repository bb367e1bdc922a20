package dev.berth.formats.slurm.report;

import dev.berth.formats.slurm.Constraints;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;

import java.util.OptionalLong;
import java.util.StringJoiner;

/** A request in the terms that squeue and scontrol show. */
record Asked(Request request) {
    long count(Quantity quantity, long absent) {
        return request.count(quantity).orElse(absent);
    }

    String countOrAny(Quantity quantity) {
        OptionalLong count = request.count(quantity);
        return count.isPresent() ? Long.toString(count.getAsLong()) : "*";
    }

    long leastCpus() {
        return Math.max(
                count(Quantity.CPUS_PER_HOST, 1),
                count(Quantity.CPUS_PER_TASK, 1) * count(Quantity.TASKS_PER_HOST, 1));
    }

    long leastMemory() {
        return count(Quantity.MEMORY_PER_HOST, count(Quantity.MEMORY_PER_CPU, 0));
    }

    String hosts(Requirement.Names.Selector selector) {
        return HostLists.compress(request.names(selector));
    }

    String constraints() {
        StringJoiner text = new StringJoiner("&");
        request.all(Requirement.Features.class)
                .forEach(features -> text.add(Constraints.print(features.expression())));
        return text.toString();
    }

    String overSubscribe() {
        return request.has(Requirement.Option.Kind.EXCLUSIVE) ? "NO" : "OK";
    }

    /** {@code gres:gpu:a100:2}; empty if no devices are counted in this scope. */
    String devices(Requirement.Devices.Scope scope) {
        StringJoiner entries = new StringJoiner(",");
        for (Clause clause : request.clauses()) {
            if (clause.requirement() instanceof Requirement.Devices devices
                    && devices.scope() == scope) {
                Requirement.Devices.Alternative first = devices.alternatives().getFirst();
                entries.add("gres:" + Gres.entry(first.kind(), first.type(), first.count()));
            } else if (clause.requirement() instanceof Requirement.Share share
                    && share.unit() == Requirement.Share.Unit.SHARDS
                    && scope == Requirement.Devices.Scope.HOST) {
                entries.add("gres:" + Gres.entry(Gres.SHARD, share.type(), share.amount()));
            }
        }
        return entries.toString();
    }
}
