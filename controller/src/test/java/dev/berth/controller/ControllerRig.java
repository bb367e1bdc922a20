package dev.berth.controller;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;

import dev.berth.controller.store.Database;
import dev.berth.controller.store.Term;
import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.AgentsGrpc;
import dev.berth.protocol.wire.HelloMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.StepEndedMessage;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Timing;

import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.StreamObserver;

import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A controller on a real SQLite file and a clock that the test moves. The test stands in for the
 * agent of host "a".
 */
abstract class ControllerRig {
    static final User OWNER = new User(1000, 1000, "owner");

    @TempDir Path folder;
    volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");
    ClusterView cluster;
    ManagedChannel channel;
    ControllerClient client;
    private final BlockingQueue<OrderMessage> orders = new LinkedBlockingQueue<>();
    private Database database;
    private Term term;
    Controller controller;
    private Server server;
    private StreamObserver<AgentMessage> agent;

    ControllerRig(ClusterView cluster) {
        this.cluster = cluster;
    }

    static ClusterView described(String text) {
        return ClusterSources.read(
                List.of(Source.of("cluster.yaml", text.getBytes(StandardCharsets.UTF_8))));
    }

    Audience audience() {
        return new Audience(OWNER.uid(), false);
    }

    Instant readClock() {
        return now;
    }

    Path file() {
        return folder.resolve("state #1?.db");
    }

    /** An agent's message has been taken when the call that sends it returns. */
    @BeforeEach
    void start() throws IOException {
        database = Database.open(file().toString());
        term = database.tryLead("").orElseThrow();
        controller =
                new Controller(term.store(), term.history(), cluster, audience(), this::readClock);
        String name = InProcessServerBuilder.generateName();
        server =
                InProcessServerBuilder.forName(name)
                        .directExecutor()
                        .addServices(controller.services())
                        .build()
                        .start();
        channel = InProcessChannelBuilder.forName(name).directExecutor().build();
        client = new ControllerClient(channel, OWNER);
    }

    @AfterEach
    void stop() {
        channel.shutdownNow();
        server.shutdownNow();
        controller.close();
        term.close();
        database.close();
        orders.clear();
    }

    void restart() throws IOException {
        stop();
        start();
    }

    synchronized void connectAgent(StepId... claimed) {
        agent =
                AgentsGrpc.newStub(channel)
                        .serve(
                                new StreamObserver<>() {
                                    @Override
                                    public void onNext(OrderMessage order) {
                                        if (order.hasHeartbeat()) {
                                            Thread.startVirtualThread(
                                                    () ->
                                                            tell(
                                                                    AgentMessage.newBuilder()
                                                                            .setHeartbeat(
                                                                                    order
                                                                                            .getHeartbeat())));
                                        } else {
                                            orders.add(order);
                                        }
                                    }

                                    @Override
                                    public void onError(Throwable cause) {}

                                    @Override
                                    public void onCompleted() {}
                                });
        HelloMessage.Builder hello = HelloMessage.newBuilder().addHosts("a");
        Stream.of(claimed).forEach(step -> hello.addClaimed(StepWire.encode(step, "a")));
        tell(AgentMessage.newBuilder().setHello(hello));
    }

    synchronized void tell(AgentMessage.Builder message) {
        agent.onNext(message.build());
    }

    OrderMessage nextOrder() throws InterruptedException {
        return requireNonNull(orders.poll(1, TimeUnit.MINUTES));
    }

    /** Returns once all that was sent to the event loop before has been committed. */
    void settle() {
        client.free(0);
    }

    void reportEnd(StepId step, int code) {
        List<Report.TaskFailure> failures =
                code == 0 ? List.of() : List.of(new Report.TaskFailure(0, new Exit(code, 0)));
        Report report =
                Report.NOTHING.plus(new Report(failures, Duration.ZERO, 0, "", false, false, now));
        tell(
                AgentMessage.newBuilder()
                        .setStepEnded(
                                StepEndedMessage.newBuilder()
                                        .setPart(StepWire.encode(step, "a"))
                                        .setReport(StepWire.encode(report))));
        settle();
    }

    static JobSpec job(String name, String flags, Map<JobSpec.Label, String> labels) {
        Program program = new Program(List.of("job.sh"), "", "", "/", 0, Streams.RELAYED, false);
        return new JobSpec(name, RequestFlags.parse(flags), Optional.empty(), program, labels);
    }

    static StepId submit(ControllerClient as, JobSpec spec, String script) {
        return ((ControllerClient.Admission.Accepted)
                        as.submit(spec, ByteString.copyFromUtf8(script), Map.of("SECRET", "1")))
                .step();
    }

    StepId submit(JobSpec spec) {
        return submit(client, spec, "true");
    }

    /** For an hour, from now or else from the waiting list. */
    LeaseSpec lease(String name, String flags, Map<JobSpec.Label, String> labels) {
        return new LeaseSpec(
                name,
                List.of(LeasePart.of(RequestFlags.parse(flags))),
                new Timing(
                        Duration.ofHours(1),
                        Optional.empty(),
                        Optional.of(now.plus(Duration.ofMinutes(90)))),
                true,
                false,
                Set.of(),
                labels);
    }

    Lease book(LeaseSpec spec) {
        return ((Reply.LeaseAccepted) client.leases().create(spec)).lease();
    }

    Jdbi database() {
        return Jdbi.create("jdbc:sqlite:" + file().toUri());
    }

    void execute(String statement) {
        database().useHandle(handle -> handle.execute(statement));
    }

    int count(String table) {
        return database()
                .withHandle(
                        handle ->
                                handle.createQuery("SELECT count(*) FROM " + table)
                                        .mapTo(int.class)
                                        .one());
    }
}
