package dev.berth.scheduler;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Ledger;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Takes the news from Kubernetes: its nodes, what others use of them, and how starts went. */
final class NodeManager {
    private static final Reply DONE = new Reply.Done();

    private final HostManager hosts;
    private final EndManager ends;

    NodeManager(HostManager hosts, EndManager ends) {
        this.hosts = hosts;
        this.ends = ends;
    }

    Reply changed(Change change, Input.NodesChanged news) {
        List<Input.NodeReport> reports =
                news.present().stream()
                        .filter(report -> change.state().mayBeNode(report.host().name()))
                        .toList();
        List<Member> members =
                reports.stream()
                        .map(report -> Member.node(report.host()))
                        .filter(
                                node ->
                                        !change.state()
                                                .roster()
                                                .member(node.name())
                                                .equals(Optional.of(node)))
                        .toList();
        if (!members.isEmpty()) {
            change.save(new Event.MembersSet(members));
        }
        for (Input.NodeReport report : reports) {
            String name = report.host().name();
            var _ = HealthManager.reported(change, report.host(), report.outages());
            Resources used = usedByOthers(change.state().ledger(), report);
            if (!used.equals(change.state().ledger().background(name))) {
                change.save(new Event.UsedByOthers(name, used));
            }
            if (change.state().roster().absence(name).isPresent()) {
                HostManager.present(change, name, Set.of());
            }
        }
        for (String name : news.gone()) {
            if (change.state().isNode(name)) {
                hosts.dismiss(change, name);
            }
        }
        return DONE;
    }

    /** A node's cores are only counted, so others are deemed to have the last that no claim has. */
    private static Resources usedByOthers(Ledger ledger, Input.NodeReport report) {
        Host host = report.host();
        IdSet held = IdSet.EMPTY;
        IdSet booked = IdSet.EMPTY;
        for (Claim claim : ledger.claimsOn(host.name())) {
            IdSet cpus = claim.placement().on(host.name()).orElseThrow().resources().cpus();
            held = ledger.isBooked(claim) ? held : held.union(cpus);
            booked = ledger.isBooked(claim) ? booked.union(cpus) : booked;
        }
        IdSet spare = host.hardware().cpus().minus(held);
        BitSet cpus = new BitSet();
        int wanted = report.cpusUsed();
        for (IdSet pool : List.of(spare.minus(booked), spare)) {
            int[] ids = pool.toArray();
            for (int at = ids.length - 1; at >= 0 && wanted > 0; at--) {
                wanted -= cpus.get(ids[at]) ? 0 : 1;
                cpus.set(ids[at]);
            }
        }
        return new Resources(
                IdSet.copyOf(cpus),
                host.hardware().spreadMemory(report.memoryUsedMib()),
                report.diskUsedMib(),
                Set.of(),
                Map.of());
    }

    static Reply unwatched(Change change) {
        Optional<Absence> unwatched = Optional.of(new Absence.Unwatched());
        for (Member member : change.state().members()) {
            if (member.isNode()
                    && !change.state().roster().absence(member.name()).equals(unwatched)) {
                change.save(new Event.PresenceChanged(member.name(), unwatched));
            }
        }
        return DONE;
    }

    static Reply launched(Change change, StepId step) {
        Optional<Job> job = running(change, step);
        job.ifPresent(found -> change.save(found.withMarks(found.marks().asLaunched())));
        return job.isPresent() ? DONE : new Reply.NotActive();
    }

    /** Nothing of it has run, so it waits again even if it may not be requeued. */
    Reply withdraw(Change change, Input.Withdraw withdrawal) {
        Optional<Job> job = running(change, withdrawal.step());
        job.ifPresent(
                found ->
                        ends.stop(
                                change,
                                found.with(found.spec().withRequest(withdrawal.request())),
                                Outcome.of(State.REQUEUED, withdrawal.why()),
                                Signals.TERMINATE));
        return job.isPresent() ? DONE : new Reply.NotActive();
    }

    private static Optional<Job> running(Change change, StepId step) {
        return change.state()
                .job(step.job())
                .filter(job -> job.state() == State.RUNNING && job.attempt() == step.attempt());
    }
}
