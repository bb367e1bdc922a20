package dev.berth.controller;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.Agenda;
import dev.berth.protocol.AgendaWire;
import dev.berth.protocol.QueryWire;
import dev.berth.protocol.wire.AgendaMessage;
import dev.berth.protocol.wire.ShowAgendaCall;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Reads one snapshot's ledger and plans for a page of hosts and a window of time. */
final class Agendas {
    private static final int MOST_HOSTS = 100;
    private static final int ENTRIES_PER_HOST = 400;

    private final SchedulerState state;
    private final ShowAgendaCall call;
    private final Instant now;

    Agendas(SchedulerState state, ShowAgendaCall call, Instant now) {
        Limits.check(call.getMost(), MOST_HOSTS, "hosts on one page");
        this.state = state;
        this.call = call;
        this.now = now;
    }

    AgendaMessage answer(List<Claim> plans) {
        ClusterView view = state.ledger().view();
        Set<String> first = Set.copyOf(call.getFirstHostsList());
        Set<String> sites = new TreeSet<>();
        Map<String, String> kindByModel = new HashMap<>();
        List<String> matching = new ArrayList<>();
        String namePart = call.getHostNamePart().toLowerCase(Locale.ROOT);
        for (Host host : view.cluster().hosts()) {
            sites.add(host.site());
            boolean hasModel = call.getModel().isEmpty();
            for (Device device : host.hardware().devices()) {
                kindByModel.putIfAbsent(device.label(), device.kind());
                hasModel |= device.label().equals(call.getModel());
            }
            if (hasModel
                    && (call.getSite().isEmpty() || host.site().equals(call.getSite()))
                    && host.name().toLowerCase(Locale.ROOT).contains(namePart)) {
                matching.add(host.name());
            }
        }
        sites.remove("");
        kindByModel.remove("");
        matching.sort(Comparator.comparing(host -> !first.contains(host)));
        List<HostView> page =
                matching.stream()
                        .skip(Math.max(0, call.getSkipped()))
                        .limit(Math.max(0, call.getMost()))
                        .map(view::host)
                        .toList();
        AgendaMessage.Builder message =
                AgendaMessage.newBuilder()
                        .setHosts(QueryWire.encode(view, page))
                        .setMatchingHosts(matching.size())
                        .addAllSites(sites)
                        .putAllKindByModel(kindByModel);
        for (HostView host : page) {
            List<Agenda.Entry> entries = on(host.name(), plans);
            entries.stream()
                    .limit(ENTRIES_PER_HOST)
                    .map(AgendaWire::encode)
                    .forEach(message::addEntries);
            message.setCutShort(message.getCutShort() || entries.size() > ENTRIES_PER_HOST);
        }
        return message.build();
    }

    private List<Agenda.Entry> on(String host, List<Claim> plans) {
        List<Claim> claims = new ArrayList<>(plans);
        for (Claim claim : state.ledger().claimsOn(host)) {
            claims.add(claim);
            if (claim.holder() instanceof Holder.OfLease) {
                claims.addAll(state.ledger().children(claim.holder()));
            }
        }
        return claims.stream()
                .filter(
                        claim ->
                                claim.start().toEpochMilli() < call.getTo()
                                        && end(claim)
                                                .map(end -> end.toEpochMilli() > call.getFrom())
                                                .orElse(true))
                .sorted(Comparator.comparing(Claim::start))
                .flatMap(
                        claim ->
                                claim
                                        .placement()
                                        .on(host)
                                        .flatMap(part -> entry(claim, part))
                                        .stream())
                .toList();
    }

    /** What is late to end still holds its hardware. */
    private Optional<Instant> end(Claim claim) {
        return claim.end()
                .map(end -> end.minus(Claim.CLEARING))
                .map(end -> end.isBefore(now) ? now : end);
    }

    private Optional<Agenda.Entry> entry(Claim claim, HostPlacement part) {
        return switch (claim.holder()) {
            case Holder.OfJob(long id) -> entry(claim, part, Agenda.Kind.JOB, id);
            case Holder.OfPlan(long id) -> entry(claim, part, Agenda.Kind.PLAN, id);
            case Holder.OfLease(String name) ->
                    state.lease(name)
                            .map(
                                    lease ->
                                            new Agenda.Entry(
                                                    part.host(),
                                                    lease.spec().maintenance()
                                                            ? Agenda.Kind.MAINTENANCE
                                                            : Agenda.Kind.LEASE,
                                                    0,
                                                    name,
                                                    lease.owner().name(),
                                                    claim.start(),
                                                    end(claim),
                                                    part.resources()));
            case Holder.OfStep _, Holder.OfDryRun _ -> Optional.empty();
        };
    }

    private Optional<Agenda.Entry> entry(
            Claim claim, HostPlacement part, Agenda.Kind kind, long id) {
        return state.job(id)
                .map(
                        job ->
                                new Agenda.Entry(
                                        part.host(),
                                        kind,
                                        id,
                                        job.spec().name(),
                                        job.user().name(),
                                        claim.start(),
                                        end(claim),
                                        part.resources()));
    }
}
