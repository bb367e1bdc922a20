package dev.berth.protocol;

import static dev.berth.protocol.ControllerClient.call;

import dev.berth.protocol.wire.CreateOnCall;
import dev.berth.protocol.wire.FindSlotsCall;
import dev.berth.protocol.wire.LeasePageMessage;
import dev.berth.protocol.wire.LeaseResult;
import dev.berth.protocol.wire.LeasesGrpc;
import dev.berth.protocol.wire.ListLeasesCall;
import dev.berth.protocol.wire.PageLeasesCall;
import dev.berth.protocol.wire.ReleaseLeaseCall;
import dev.berth.protocol.wire.RenewLeaseCall;
import dev.berth.protocol.wire.ShowAgendaCall;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.SlotSearch;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;

import io.grpc.Channel;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One user's calls about leases. They block and fail as {@link ControllerClient}'s do. A change's
 * reply is a {@link Reply.LeaseAccepted} or a {@link Reply.Refused}.
 */
public final class LeaseClient {
    private final LeasesGrpc.LeasesBlockingStub stub;

    LeaseClient(Channel channel) {
        stub = LeasesGrpc.newBlockingStub(channel);
    }

    /** The earliest slots, of which a lease made now gets the first. The spec needs no name. */
    public SlotSearch.Result slots(LeaseSpec spec, int most) {
        return LeaseWire.decode(
                call(
                        stub::findSlots,
                        FindSlotsCall.newBuilder()
                                .setSpec(LeaseWire.encode(spec))
                                .setMost(most)
                                .build()));
    }

    public Reply create(LeaseSpec spec) {
        return reply(call(stub::create, LeaseWire.encode(spec)));
    }

    /** On no other hosts than these, as for a slot that was chosen among several. */
    public Reply createOn(LeaseSpec spec, List<String> hosts) {
        return reply(
                call(
                        stub::createOn,
                        CreateOnCall.newBuilder()
                                .setSpec(LeaseWire.encode(spec))
                                .addAllHosts(hosts)
                                .build()));
    }

    public Agenda agenda(ShowAgendaCall question) {
        return AgendaWire.decode(call(stub::showAgenda, question));
    }

    public LeasePage page(PageLeasesCall question) {
        LeasePageMessage page = call(stub::pageLeases, question);
        return new LeasePage(
                Wire.map(page.getLeasesList(), LeaseWire::decode),
                page.getMatching(),
                page.getPlacesInLineMap(),
                page.getJobsList(),
                page.getJobCount());
    }

    /** See {@link Input.RenewLease}. */
    public Reply renew(String name, Duration length) {
        return reply(
                call(
                        stub::renew,
                        RenewLeaseCall.newBuilder()
                                .setName(name)
                                .setLengthMillis(length.toMillis())
                                .build()));
    }

    /** See {@link Input.ReleaseLease}. */
    public Reply release(String name, boolean force) {
        return reply(
                call(
                        stub::release,
                        ReleaseLeaseCall.newBuilder().setName(name).setForce(force).build()));
    }

    /** Those that have not ended. */
    public List<Lease> current() {
        return list(Optional.empty()).leases();
    }

    /** Those that have not ended, and with a time those that ended since. */
    public LeaseListing list(Optional<Instant> endedSince) {
        ListLeasesCall.Builder query = ListLeasesCall.newBuilder();
        endedSince.map(Instant::toEpochMilli).ifPresent(query::setEndedSince);
        return LeaseWire.decode(call(stub::listLeases, query.build()));
    }

    private static Reply reply(LeaseResult result) {
        return result.hasRefused()
                ? QueryWire.decode(result.getRefused())
                : new Reply.LeaseAccepted(LeaseWire.decode(result.getAccepted()));
    }
}
