package dev.berth.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;

import dev.berth.controller.store.SqliteStore;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.AgentsGrpc;
import dev.berth.protocol.wire.HelloMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.StepEndedMessage;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.job.User;

import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.StreamObserver;

import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The controller on a real SQLite file, with the test standing in for the agent. */
final class ControllerTest {
    private static final User OWNER = new User(1000, 1000, "owner");
    private static final ClusterView ONE_CORE =
            ClusterView.empty(
                    Cluster.of(List.of(Host.of("a", Hardware.builder().cores(1, 1, 1).build()))));

    @TempDir Path folder;
    private final BlockingQueue<OrderMessage> orders = new LinkedBlockingQueue<>();
    private SqliteStore store;
    private Controller controller;
    private Server server;
    private ManagedChannel channel;
    private ControllerClient client;
    private StreamObserver<AgentMessage> agent;

    @BeforeEach
    void start() throws IOException {
        store = new SqliteStore(folder.resolve("state #1?.db"));
        controller =
                new Controller(
                        store, store.history(), ONE_CORE, OWNER.uid(), InstantSource.system());
        String name = InProcessServerBuilder.generateName();
        server =
                InProcessServerBuilder.forName(name)
                        .addServices(controller.services())
                        .build()
                        .start();
        channel = InProcessChannelBuilder.forName(name).build();
        client = new ControllerClient(channel, OWNER);
    }

    @AfterEach
    void stop() {
        channel.shutdownNow();
        server.shutdownNow();
        controller.close();
        store.close();
        orders.clear();
    }

    private void connectAgent(StepId... claimed) {
        agent =
                AgentsGrpc.newStub(channel)
                        .serve(
                                new StreamObserver<>() {
                                    @Override
                                    public void onNext(OrderMessage order) {
                                        orders.add(order);
                                    }

                                    @Override
                                    public void onError(Throwable cause) {}

                                    @Override
                                    public void onCompleted() {}
                                });
        HelloMessage.Builder hello = HelloMessage.newBuilder().addHosts("a");
        Stream.of(claimed).forEach(step -> hello.addClaimed(StepWire.encode(step, "a")));
        agent.onNext(AgentMessage.newBuilder().setHello(hello).build());
    }

    private OrderMessage nextOrder() throws InterruptedException {
        return requireNonNull(orders.poll(1, TimeUnit.MINUTES));
    }

    private void reportEnd(StepId step) {
        agent.onNext(
                AgentMessage.newBuilder()
                        .setStepEnded(
                                StepEndedMessage.newBuilder()
                                        .setPart(StepWire.encode(step, "a"))
                                        .setReport(StepWire.encode(Report.NOTHING)))
                        .build());
    }

    private static StepId submit(ControllerClient as, String script) {
        Program program = new Program(List.of("job.sh"), "", "", "/", 0, Streams.RELAYED, false);
        JobSpec spec =
                new JobSpec("it's; a name", Request.EMPTY, Optional.empty(), program, Map.of());
        return ((ControllerClient.Admission.Accepted)
                        as.submit(spec, ByteString.copyFromUtf8(script), Map.of("SECRET", "1")))
                .step();
    }

    private Jdbi database() {
        return Jdbi.create("jdbc:sqlite:" + folder.resolve("state #1?.db").toUri());
    }

    private void execute(String statement) {
        database().useHandle(handle -> handle.execute(statement));
    }

    private int count(String table) {
        return database()
                .withHandle(
                        handle ->
                                handle.createQuery("SELECT count(*) FROM " + table)
                                        .mapTo(int.class)
                                        .one());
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
        stop();
        start();
        connectAgent();
        OrderMessage launch = nextOrder();
        assertThat(launch.getEpoch()).isEqualTo(2);
        assertThat(launch.getLaunch().getPayload().getScript().toStringUtf8()).isEqualTo("one");
        assertThat(nextOrder().hasWelcome()).isTrue();

        stop();
        start();
        connectAgent(first);
        assertThat(nextOrder().hasWelcome()).isTrue();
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

        reportEnd(first);
        assertThat(client.awaitEnd(first).jobs().getFirst().state()).isEqualTo(State.COMPLETED);
        stop();
        start();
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
        assertThatThrownBy(() -> new SqliteStore(folder.resolve("state #1?.db")))
                .hasMessageContaining("newer Berth");
        assertThat(count("job")).isEqualTo(1);
    }
}
