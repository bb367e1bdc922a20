package dev.berth.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;

import dev.berth.controller.store.Database;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.ControllerGrpc;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.PayloadMessage;
import dev.berth.protocol.wire.SubmitCall;
import dev.berth.protocol.wire.TicketMessage;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.User;

import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;

import org.junit.jupiter.api.Test;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Jobs through the services, the store and restarts. */
final class ControllerTest extends ControllerRig {
    ControllerTest() {
        super(
                ClusterView.empty(
                        Cluster.of(
                                List.of(Host.of("a", Hardware.builder().cores(1, 1, 1).build())))));
    }

    private static StepId submit(ControllerClient as, String script) {
        return submit(as, job("it's; a name", "", Map.of()), script);
    }

    @Test
    void onlyTheOwnerIsServed() {
        ControllerClient stranger = new ControllerClient(channel, new User(1001, 1000, "owner"));
        assertThatThrownBy(() -> submit(stranger, "one")).hasMessageContaining("only its owner");
        assertThatThrownBy(() -> stranger.jobs(JobQuery.ACTIVE))
                .hasMessageContaining("only its owner");
        assertThat(count("job")).isZero();
    }

    @Test
    void aLaunchThatWasMissedIsRepeatedInTheNextEpochAndAClaimedOneIsNot() throws Exception {
        StepId first = submit(client, "one");
        restart();
        connectAgent();
        OrderMessage launch = nextOrder();
        assertThat(launch.getEpoch()).isEqualTo(2);
        assertThat(launch.getLaunch().getPayload().getScript().toStringUtf8()).isEqualTo("one");
        assertThat(nextOrder().hasWelcome()).isTrue();

        restart();
        connectAgent(first);
        assertThat(nextOrder().hasWelcome()).isTrue();
    }

    private long submitWith(String ticket, boolean repeated) {
        Metadata headers = new Metadata();
        headers.put(ControllerClient.USER_HEADER, JobWire.encode(OWNER).toByteArray());
        return ControllerGrpc.newBlockingStub(channel)
                .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
                .submit(
                        SubmitCall.newBuilder()
                                .setSpec(JobWire.encode(job("once", "", Map.of())))
                                .setPayload(
                                        PayloadMessage.newBuilder()
                                                .setScript(ByteString.copyFromUtf8("true")))
                                .setTicket(
                                        TicketMessage.newBuilder()
                                                .setName("9999999999999-" + ticket)
                                                .setRepeated(repeated))
                                .build())
                .getAccepted()
                .getJob();
    }

    @Test
    void aTicketMakesOneJobWhicheverControllerGetsIt() throws Exception {
        assertThat(submitWith("a", true)).isEqualTo(1);
        assertThat(submitWith("a", false)).isEqualTo(1);
        restart();
        assertThat(submitWith("a", true)).isEqualTo(1);
        assertThat(submitWith("b", true)).isEqualTo(2);
        assertThat(count("job")).isEqualTo(2);
    }

    @Test
    void aFailedCommitLaunchesNothingAndTheNextSucceeds() throws Exception {
        connectAgent();
        nextOrder();
        execute("CREATE TRIGGER full BEFORE INSERT ON step BEGIN SELECT RAISE(FAIL, 'full'); END");
        assertThatThrownBy(() -> submit(client, "one"))
                .hasMessageContaining("cannot save its state");
        assertThat(client.jobs(JobQuery.ACTIVE).jobs()).isEmpty();
        assertThat(count("job")).isZero();

        execute("DROP TRIGGER full");
        StepId step = submit(client, "one");
        assertThat(StepWire.decode(nextOrder().getLaunch().getStep().getId())).isEqualTo(step);
        assertThat(count("content")).isEqualTo(2);
    }

    @Test
    void contentsAreStoredOnceAndOnlyWhileNeededAndHistoryStays() throws Exception {
        connectAgent();
        nextOrder();
        StepId first = submit(client, "one");
        submit(client, "two");
        submit(client, "two");
        assertThat(count("content")).isEqualTo(3);

        reportEnd(first, 0);
        assertThat(client.awaitEnd(first).jobs().getFirst().state()).isEqualTo(State.COMPLETED);
        restart();
        assertThat(count("content")).isEqualTo(2);
        JobQuery byName =
                new JobQuery(
                        Set.of(),
                        Set.of("1000"),
                        Set.of("it's; a name"),
                        Optional.of(Instant.EPOCH),
                        true);
        assertThat(client.jobs(byName).jobs())
                .extracting(Job::state)
                .containsExactly(State.COMPLETED, State.RUNNING, State.PENDING);
        assertThat(submit(client, "one").job()).isEqualTo(4);
    }

    @Test
    void aStepThatTheStateDoesNotKnowIsStopped() throws Exception {
        connectAgent(new StepId(9, 0, StepId.BATCH));
        assertThat(nextOrder().getStop().getPart().getStep().getJob()).isEqualTo(9);
    }

    @Test
    void aScriptPastTheLimitIsRefused() {
        assertThatThrownBy(() -> submit(client, "x".repeat(Limits.PAYLOAD_BYTES + 1)))
                .hasMessageContaining("the limit on a script's bytes");
    }

    @Test
    void stateFromANewerVersionIsRefusedUntouched() {
        submit(client, "one");
        execute("INSERT INTO migration (version) VALUES (999)");
        assertThatThrownBy(() -> Database.open(file().toString()))
                .hasMessageContaining("newer Berth");
        assertThat(count("job")).isEqualTo(1);
    }
}
