package dev.berth.protocol;

import static dev.berth.protocol.ControllerClient.call;

import dev.berth.protocol.wire.PoliciesGrpc;
import dev.berth.protocol.wire.ShowMeasuredUseCall;
import dev.berth.protocol.wire.ShowPlansCall;
import dev.berth.protocol.wire.ShowPolicyCall;
import dev.berth.protocol.wire.ShowPrioritiesCall;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Priorities;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.ledger.Claim;

import io.grpc.Channel;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * One user's calls about projects, priority and use. They block and fail as {@link
 * ControllerClient}'s do.
 */
public final class PolicyClient {
    private final PoliciesGrpc.PoliciesBlockingStub stub;

    PolicyClient(Channel channel) {
        stub = PoliciesGrpc.newBlockingStub(channel);
    }

    public PolicyListing show() {
        return PolicyWire.decode(call(stub::showPolicy, ShowPolicyCall.getDefaultInstance()));
    }

    /** Returns why not, if nothing was changed. */
    public Optional<Reply.Refused> set(Input.SetPolicy change) {
        return ControllerClient.refusal(call(stub::setPolicy, PolicyWire.encode(change)));
    }

    /**
     * Of those of these records that have not ended; of every waiting one if none is named. In
     * order of id.
     */
    public Map<Long, Priorities.Priority> priorities(Set<Long> jobs) {
        Map<Long, Priorities.Priority> priorities = new TreeMap<>();
        call(stub::showPriorities, ShowPrioritiesCall.newBuilder().addAllJobs(jobs).build())
                .getByJobMap()
                .forEach((job, priority) -> priorities.put(job, PolicyWire.decode(priority)));
        return priorities;
    }

    /** The planned starts of the first waiting jobs. */
    public List<Claim> plans() {
        return Wire.map(
                call(stub::showPlans, ShowPlansCall.getDefaultInstance()).getPlansList(),
                QueryWire::decode);
    }

    /**
     * Load times time, summed over the cards of each job's latest run, for the jobs that run or
     * that ended since. A job that was never measured has no entry.
     */
    public Map<Long, Double> usedGpuSeconds(Instant endedSince) {
        return call(
                        stub::showMeasuredUse,
                        ShowMeasuredUseCall.newBuilder()
                                .setEndedSince(endedSince.toEpochMilli())
                                .build())
                .getGpuSecondsByJobMap();
    }
}
