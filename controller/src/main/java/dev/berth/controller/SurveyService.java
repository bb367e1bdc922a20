package dev.berth.controller;

import dev.berth.formats.host.HostUse;
import dev.berth.formats.slurm.report.LeasedHosts;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.HostSurvey;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.LeaseWire;
import dev.berth.protocol.QueryWire;
import dev.berth.protocol.wire.SurveyCall;
import dev.berth.protocol.wire.SurveyResult;
import dev.berth.protocol.wire.SurveysGrpc;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.lease.Lease;

import io.grpc.stub.StreamObserver;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Filters, sums and pages the hosts here, so that a view of a large cluster is a small message. */
final class SurveyService extends SurveysGrpc.SurveysImplBase {
    private final EventLoop loop;
    private final Allocator allocator;
    private final UseWatch use;

    SurveyService(EventLoop loop, Allocator allocator, UseWatch use) {
        this.loop = loop;
        this.allocator = allocator;
        this.use = use;
    }

    @Override
    public void surveyHosts(SurveyCall call, StreamObserver<SurveyResult> answer) {
        Calls.answerNow(answer, () -> survey(call.toBuilder().clearWanted().build()));
    }

    @Override
    public void searchHosts(SurveyCall call, StreamObserver<SurveyResult> answer) {
        Calls.answerNow(answer, () -> survey(call));
    }

    private SurveyResult survey(SurveyCall call) {
        Limits.check(
                Integer.toUnsignedLong(call.getLimit()), HostSurvey.MOST_HOSTS, "hosts on a page");
        SchedulerState state = loop.snapshot();
        LeasedHosts leased = new LeasedHosts(List.copyOf(state.leases()));
        ClusterView view = leased.closing(state.ledger().view());
        List<HostView> anywhere = matching(call, state, view, leased);
        List<HostView> matching =
                anywhere.stream()
                        .filter(
                                host ->
                                        call.getSite().isEmpty()
                                                || call.getSite()
                                                        .equalsIgnoreCase(host.host().site()))
                        .toList();
        List<HostView> page =
                matching.stream()
                        .skip(Math.max(0, call.getOffset()))
                        .limit(call.getLimit())
                        .toList();
        Set<String> names = new HashSet<>();
        Set<Long> jobs = new TreeSet<>();
        Map<Long, Lease> leases = new TreeMap<>();
        for (HostView host : page) {
            names.add(host.name());
            state.ledger()
                    .jobsOn(host.name())
                    .forEach(
                            (job, held) -> {
                                if (!call.getOverview() || !held.deviceNames().isEmpty()) {
                                    jobs.add(job);
                                }
                            });
            leased.on(host.name()).forEach(part -> leases.put(part.lease().id(), part.lease()));
        }
        Privacy privacy = Privacy.ofCaller();
        SurveyResult.Builder result =
                SurveyResult.newBuilder()
                        .setPage(QueryWire.encode(view, page))
                        .setMatching(matching.size());
        jobs.forEach(
                id ->
                        state.job(id)
                                .ifPresent(
                                        job -> result.addJobs(JobWire.encode(privacy.shown(job)))));
        leases.values().forEach(lease -> result.addLeases(LeaseWire.encode(privacy.shown(lease))));
        if (call.getOverview()) {
            HostSums.addTo(result, view.hosts(), anywhere);
        } else {
            use.uses().stream()
                    .filter(each -> names.contains(each.host()))
                    .forEach(each -> result.addUses(QueryWire.encode(each)));
        }
        if (call.hasWanted() && matching.isEmpty()) {
            result.setWhyNone(
                    QueryWire.encode(
                            allocator
                                    .assess(
                                            state,
                                            Identity.caller(),
                                            JobWire.decode(call.getWanted()),
                                            loop.now(),
                                            Allocator.Detail.REASON)
                                    .at(loop.now())));
        }
        return result.build();
    }

    /** At any site, so that the sums of the other sites stay true. */
    private List<HostView> matching(
            SurveyCall call, SchedulerState state, ClusterView view, LeasedHosts leased) {
        String part = call.getNamePart().toLowerCase(Locale.ROOT);
        List<HostView> hosts = new ArrayList<>(Queries.hosts(view, call.getHostsList()));
        hosts.removeIf(
                host ->
                        !host.name().toLowerCase(Locale.ROOT).contains(part)
                                || !(call.getState().isEmpty()
                                        || call.getState().equals(HostUse.state(host, leased))));
        if (call.hasAfterName()) {
            hosts.removeIf(host -> host.name().compareTo(call.getAfterName()) <= 0);
            hosts.sort(Comparator.comparing(HostView::name));
        }
        if (call.hasWanted()) {
            hosts.removeIf(
                    allocator
                            .startsOn(
                                    state,
                                    Identity.caller(),
                                    JobWire.decode(call.getWanted()),
                                    loop.now())
                            .negate());
        }
        return hosts;
    }
}
