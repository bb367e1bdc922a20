package dev.berth.controller;

import static dev.berth.controller.Calls.answerLater;
import static dev.berth.controller.Calls.answerNow;

import dev.berth.controller.store.History;
import dev.berth.protocol.LeaseListing;
import dev.berth.protocol.LeaseWire;
import dev.berth.protocol.QueryWire;
import dev.berth.protocol.wire.AgendaMessage;
import dev.berth.protocol.wire.CreateOnCall;
import dev.berth.protocol.wire.FindSlotsCall;
import dev.berth.protocol.wire.LeaseListingMessage;
import dev.berth.protocol.wire.LeasePageMessage;
import dev.berth.protocol.wire.LeaseResult;
import dev.berth.protocol.wire.LeaseSpecMessage;
import dev.berth.protocol.wire.LeasesGrpc;
import dev.berth.protocol.wire.ListLeasesCall;
import dev.berth.protocol.wire.PageLeasesCall;
import dev.berth.protocol.wire.ReleaseLeaseCall;
import dev.berth.protocol.wire.RenewLeaseCall;
import dev.berth.protocol.wire.ShowAgendaCall;
import dev.berth.protocol.wire.SlotsResult;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.SlotSearch;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;

import io.grpc.stub.StreamObserver;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Changes to leases go to the event loop; searches and lists are answered from snapshots, off its
 * thread.
 */
final class LeaseService extends LeasesGrpc.LeasesImplBase {
    private final EventLoop loop;
    private final Allocator allocator;
    private final History history;

    LeaseService(EventLoop loop, Allocator allocator, History history) {
        this.loop = loop;
        this.allocator = allocator;
        this.history = history;
    }

    @Override
    public void create(LeaseSpecMessage call, StreamObserver<LeaseResult> answer) {
        createOn(CreateOnCall.newBuilder().setSpec(call).build(), answer);
    }

    @Override
    public void createOn(CreateOnCall call, StreamObserver<LeaseResult> answer) {
        change(
                answer,
                () -> {
                    LeaseSpec spec = LeaseWire.decode(call.getSpec());
                    Limits.checkPlainName(spec.name(), "a lease");
                    Limits.check(spec);
                    Limits.check(
                            loop.snapshot().leases().size() + 1L,
                            Limits.ACTIVE_LEASES,
                            "leases that have not ended");
                    return new Input.CreateLease(
                            Identity.caller(), spec, Set.copyOf(call.getHostsList()));
                });
    }

    @Override
    public void showAgenda(ShowAgendaCall call, StreamObserver<AgendaMessage> answer) {
        answerNow(
                answer,
                () -> {
                    SchedulerState state = loop.snapshot();
                    Instant now = loop.now();
                    return new Agendas(state, call, now).answer(allocator.plans(state, now));
                });
    }

    @Override
    public void pageLeases(PageLeasesCall call, StreamObserver<LeasePageMessage> answer) {
        answerNow(answer, () -> LeasePages.answer(loop.snapshot(), history, call));
    }

    @Override
    public void renew(RenewLeaseCall call, StreamObserver<LeaseResult> answer) {
        change(
                answer,
                () -> {
                    Limits.checkName(call.getName());
                    return new Input.RenewLease(
                            call.getName(), Duration.ofMillis(call.getLengthMillis()));
                });
    }

    @Override
    public void release(ReleaseLeaseCall call, StreamObserver<LeaseResult> answer) {
        change(
                answer,
                () -> {
                    Limits.checkName(call.getName());
                    return new Input.ReleaseLease(
                            Identity.caller(), call.getName(), call.getForce());
                });
    }

    private void change(StreamObserver<LeaseResult> answer, Supplier<Input> input) {
        answerLater(
                answer,
                () -> loop.send(Identity.asked(input.get())).thenApply(LeaseService::result));
    }

    private static LeaseResult result(Reply reply) {
        return reply instanceof Reply.LeaseAccepted(Lease lease)
                ? LeaseResult.newBuilder().setAccepted(LeaseWire.encode(lease)).build()
                : LeaseResult.newBuilder()
                        .setRefused(QueryWire.encode((Reply.Refused) reply))
                        .build();
    }

    @Override
    public void findSlots(FindSlotsCall call, StreamObserver<SlotsResult> answer) {
        answerNow(
                answer,
                () -> {
                    LeaseSpec spec = LeaseWire.decode(call.getSpec());
                    Limits.check(spec);
                    Limits.check(call.getMost(), Limits.SLOTS, "slots in one search");
                    Instant now = loop.now();
                    SlotSearch.Result found =
                            allocator.slots(
                                    loop.snapshot(),
                                    Identity.caller(),
                                    spec,
                                    now,
                                    Math.max(1, call.getMost()));
                    return LeaseWire.encode(
                            new SlotSearch.Result(
                                    found.slots(),
                                    found.obstacle().map(obstacle -> obstacle.at(now)),
                                    found.later()));
                });
    }

    /**
     * The snapshot is taken first: a lease that ends meanwhile is then in both places rather than
     * in neither.
     */
    @Override
    public void listLeases(ListLeasesCall call, StreamObserver<LeaseListingMessage> answer) {
        answerNow(
                answer,
                () -> {
                    Map<Long, Lease> leases = new TreeMap<>();
                    loop.snapshot().leases().forEach(lease -> leases.put(lease.id(), lease));
                    if (call.hasEndedSince()) {
                        List<Lease> ended =
                                history.leases(
                                        Instant.ofEpochMilli(call.getEndedSince()),
                                        Limits.ENDED_LEASES + 1);
                        Limits.check(
                                ended.size(), Limits.ENDED_LEASES, "ended leases in one period");
                        ended.forEach(lease -> leases.put(lease.id(), lease));
                    }
                    return LeaseWire.encode(
                            new LeaseListing(
                                    leases.values().stream()
                                            .map(Privacy.ofCaller()::shown)
                                            .toList(),
                                    loop.now()));
                });
    }
}
