package dev.berth.protocol;

import dev.berth.protocol.wire.CountHostsCall;
import dev.berth.protocol.wire.CountJobsCall;
import dev.berth.protocol.wire.HostCountsMessage;
import dev.berth.protocol.wire.JobCountsMessage;
import dev.berth.protocol.wire.OverviewGrpc;
import dev.berth.protocol.wire.WalkJobsCall;
import dev.berth.protocol.wire.WalkJobsResult;
import dev.berth.scheduler.job.State;

import io.grpc.Channel;

import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** Reads the queue in parts and sums, so that a long one costs no more to send than a short one. */
public final class OverviewClient {
    /**
     * Some jobs, in order of id.
     *
     * @param last where the next page starts; empty on the last. Earlier ones may be short too
     */
    public record Page(JobListing listing, OptionalLong last) {}

    /**
     * Each element of an array counts. What was submitted, and what has ended, is counted since the
     * controller began to lead.
     */
    public record Counts(Map<State, Long> byState, long submitted, Duration oldestWait) {}

    /** The hosts by state, as {@code berth hosts} words it, and the GPUs of each model. */
    public record HostCounts(Map<String, Integer> byState, List<GpuCounts> gpus) {}

    /** A shared GPU is held in part. */
    public record GpuCounts(String model, int free, int shared, int held, int out) {}

    private final OverviewGrpc.OverviewBlockingStub stub;

    OverviewClient(Channel channel) {
        stub = OverviewGrpc.newBlockingStub(channel);
    }

    /** The jobs after this id that match and are in one of these states; with none, in any. */
    public Page walk(JobQuery query, Set<State> states, long afterId, int limit) {
        WalkJobsResult result =
                ControllerClient.call(
                        stub::walkJobs,
                        WalkJobsCall.newBuilder()
                                .setQuery(QueryWire.encode(query))
                                .addAllStates(states.stream().map(JobWire::encode).toList())
                                .setAfterId(afterId)
                                .setLimit(limit)
                                .build());
        return new Page(
                QueryWire.decode(result.getListing()),
                result.hasLastId() ? OptionalLong.of(result.getLastId()) : OptionalLong.empty());
    }

    public Counts counts() {
        JobCountsMessage counts =
                ControllerClient.call(stub::countJobs, CountJobsCall.getDefaultInstance());
        Map<State, Long> byState = new EnumMap<>(State.class);
        counts.getStatesList()
                .forEach(each -> byState.put(JobWire.decode(each.getState()), each.getJobs()));
        return new Counts(
                byState, counts.getSubmitted(), Duration.ofMillis(counts.getOldestWaitMillis()));
    }

    public HostCounts hostCounts() {
        HostCountsMessage counts =
                ControllerClient.call(stub::countHosts, CountHostsCall.getDefaultInstance());
        return new HostCounts(
                counts.getHostsMap(),
                Wire.map(
                        counts.getGpusList(),
                        gpus ->
                                new GpuCounts(
                                        gpus.getModel(),
                                        gpus.getFree(),
                                        gpus.getShared(),
                                        gpus.getHeld(),
                                        gpus.getOut())));
    }
}
