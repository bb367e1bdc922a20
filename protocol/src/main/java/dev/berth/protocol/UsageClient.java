package dev.berth.protocol;

import dev.berth.protocol.wire.GpuRunMessage;
import dev.berth.protocol.wire.GpuRunPage;
import dev.berth.protocol.wire.ListGpuRunsCall;
import dev.berth.protocol.wire.UsageGrpc;
import dev.berth.scheduler.policy.Account;

import io.grpc.Channel;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads all that has held GPUs, a page at a time, however much there is. */
public final class UsageClient {
    private final UsageGrpc.UsageBlockingStub stub;

    UsageClient(Channel channel) {
        stub = UsageGrpc.newBlockingStub(channel);
    }

    /** Gives the runs of each job that had not ended by then, the latest run last. */
    public void forEachJob(Instant since, Consumer<List<GpuRun>> action) {
        read(false, since, action);
    }

    /** Maintenance is left out. */
    public void forEachLease(Instant since, Consumer<GpuRun> action) {
        read(true, since, runs -> runs.forEach(action));
    }

    private void read(boolean leases, Instant since, Consumer<List<GpuRun>> action) {
        ListGpuRunsCall.Builder query =
                ListGpuRunsCall.newBuilder().setLeases(leases).setSince(since.toEpochMilli());
        GpuRunPage page;
        do {
            page = ControllerClient.call(stub::listGpuRuns, query.build());
            page.getRunsList().stream()
                    .map(UsageClient::decode)
                    .collect(
                            Collectors.groupingBy(
                                    GpuRun::id, LinkedHashMap::new, Collectors.toList()))
                    .values()
                    .forEach(action);
            query.setAfterId(page.getLastId());
        } while (page.hasLastId());
    }

    private static GpuRun decode(GpuRunMessage run) {
        return new GpuRun(
                run.getId(),
                new Account(run.getProject(), run.getUser()),
                Instant.ofEpochMilli(run.getStart()),
                Instant.ofEpochMilli(run.getEnd()),
                run.getGpusByModelMap());
    }
}
