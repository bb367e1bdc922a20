package dev.berth.controller;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;

import dev.berth.controller.store.Database;
import dev.berth.controller.store.Term;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.protocol.HostWire;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.HelloMessage;
import dev.berth.protocol.wire.HostReportMessage;
import dev.berth.protocol.wire.NoticeMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.PmiFenceMessage;
import dev.berth.protocol.wire.RelayResult;
import dev.berth.protocol.wire.StepEndedMessage;
import dev.berth.protocol.wire.StepOnHostMessage;
import dev.berth.protocol.wire.WriteInputMessage;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.Scheduler;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.User;

import io.grpc.Context;
import io.grpc.Status;
import io.grpc.stub.CallStreamObserver;
import io.grpc.stub.StreamObserver;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** What workers may say, on a real store and with the test turning the loop and the seconds. */
final class AgentServiceTest {
    private static final User USER = new User(1000, 1000, "ana");

    @TempDir Path folder;
    private Database database;
    private Term term;
    private EventLoop loop;
    private AgentService agents;

    private final class Worker extends CallStreamObserver<OrderMessage> {
        final List<OrderMessage> orders = new ArrayList<>();
        private final StreamObserver<AgentMessage> stream;
        Status.Code closed;
        boolean reads = true;

        Worker(String host) {
            Context peer = Context.current().withValue(Peer.KEY, new Peer(host, Peer.Role.WORKER));
            Context outside = peer.attach();
            stream = agents.serve(this);
            peer.detach(outside);
        }

        Worker say(AgentMessage.Builder message) {
            stream.onNext(message.build());
            loop.turn();
            return this;
        }

        @Override
        public void onNext(OrderMessage order) {
            orders.add(order);
        }

        @Override
        public void onError(Throwable cause) {
            closed = Status.fromThrowable(cause).getCode();
        }

        @Override
        public void onCompleted() {
            closed = Status.Code.OK;
        }

        @Override
        public boolean isReady() {
            return reads;
        }

        @Override
        public void setOnReadyHandler(Runnable handler) {}

        @Override
        public void disableAutoInboundFlowControl() {}

        @Override
        public void request(int count) {}

        @Override
        public void setMessageCompression(boolean enable) {}
    }

    @BeforeEach
    void start() {
        database = Database.open(folder.resolve("state.db").toString());
        term = database.tryLead("").orElseThrow();
        loop =
                new EventLoop(
                        new Scheduler(new Allocator()),
                        term.store(),
                        ClusterView.empty(Cluster.of(List.of())),
                        InstantSource.fixed(Instant.parse("2030-01-01T00:00:00Z")));
        agents =
                new AgentService(loop, term.store(), new UseWatch(loop), term.store().beginEpoch());
        loop.connect(agents, agents::committed, _ -> {});
    }

    @AfterEach
    void stop() {
        loop.close();
        agents.close();
        term.close();
        database.close();
    }

    private static AgentMessage.Builder hello(String name, String spool) {
        Host host = Host.of(name, Hardware.builder().cores(1, 2, 1).memoryMib(2048).build());
        return AgentMessage.newBuilder()
                .setHello(
                        HelloMessage.newBuilder()
                                .addHosts(name)
                                .setSpoolId(spool)
                                .setJoining(HostWire.encode(List.of(HostView.empty(host)))));
    }

    private Worker join(String host) {
        return new Worker(host).say(hello(host, "spool of " + host));
    }

    private StepOnHostMessage run(String host) {
        CompletableFuture<Reply> reply =
                loop.send(new Input.Submit(USER, ControllerRig.job("job", "-w " + host, Map.of())));
        loop.turn();
        return StepWire.encode(((Reply.JobAccepted) reply.join()).job().mainStep(), host);
    }

    private void pass(int seconds) {
        for (int second = 0; second < seconds; second++) {
            agents.tick();
            loop.turn();
        }
    }

    private List<String> outages(String host) {
        return loop.snapshot().ledger().view().host(host).outages().stream()
                .map(Outage::reason)
                .toList();
    }

    private static List<AgentMessage.Builder> allAbout(StepOnHostMessage part) {
        return List.of(
                AgentMessage.newBuilder()
                        .setStepEnded(
                                StepEndedMessage.newBuilder()
                                        .setPart(part)
                                        .setReport(StepWire.encode(Report.NOTHING))),
                AgentMessage.newBuilder().setAbort(NoticeMessage.newBuilder().setPart(part)),
                AgentMessage.newBuilder()
                        .setPmiFence(PmiFenceMessage.newBuilder().setPart(part).setCount(1)),
                AgentMessage.newBuilder().setTaskExited(part));
    }

    @Test
    void aStoredHostKeepsItsJobAcrossARestartAndExpiresOnlyAfterTheWholeTimeout() {
        join("a");
        run("a");
        stop();
        start();
        assertThat(loop.snapshot().ledger().view().host("a").taken().cpus().size()).isOne();
        assertThat(outages("a")).containsExactly("waiting for its agent to connect");

        pass(300);
        assertThat(outages("a")).containsExactly("not responding since 2030-01-01T00:00:00Z");
        assertThat(loop.snapshot().jobs()).hasSize(1);
        pass(1);
        assertThat(loop.snapshot().jobs()).isEmpty();
    }

    @Test
    void aQuietStreamIsClosedAndItsRelaysFail() {
        Worker a = join("a");
        StepOnHostMessage part = run("a");
        CompletableFuture<RelayResult> open =
                agents.relay(part, OrderMessage.newBuilder().setMeasure(part));
        pass(16);

        assertThat(a.closed).isEqualTo(Status.Code.UNAVAILABLE);
        assertThat(List.of(open, agents.relay(part, OrderMessage.newBuilder().setMeasure(part))))
                .extracting(answer -> Status.fromThrowable(answer.exceptionNow()).getCode())
                .containsOnly(Status.Code.UNAVAILABLE);
    }

    @Test
    void aWorkerSpeaksOnlyForItsOwnHostAndSteps() {
        Worker a = join("a");
        StepOnHostMessage part = run("a");
        CompletableFuture<RelayResult> asked =
                agents.relay(part, OrderMessage.newBuilder().setMeasure(part));
        long ticket = a.orders.getLast().getTicket();
        a.orders.clear();

        assertThat(new Worker("b").say(hello("a", "spool of a")).closed)
                .isEqualTo(Status.Code.PERMISSION_DENIED);
        List<AgentMessage.Builder> aboutA = new ArrayList<>(allAbout(part));
        aboutA.add(
                AgentMessage.newBuilder()
                        .setReport(
                                HostReportMessage.newBuilder()
                                        .setHost(
                                                HostWire.encode(
                                                        loop.snapshot()
                                                                .ledger()
                                                                .view()
                                                                .host("a")))));
        for (AgentMessage.Builder message : aboutA) {
            assertThat(join("b").say(message).closed).isEqualTo(Status.Code.PERMISSION_DENIED);
        }
        Worker b = join("b");
        allAbout(part.toBuilder().setHost("b").build()).forEach(b::say);
        b.say(AgentMessage.newBuilder().setRelayed(RelayResult.newBuilder().setTicket(ticket)));

        assertThat(a.orders).isEmpty();
        assertThat(asked).isNotDone();
        assertThat(loop.snapshot().steps()).hasSize(1);
    }

    @Test
    void aMalformedHelloClosesOnlyItsOwnStream() {
        Worker a = join("a");
        AgentMessage.Builder hello = hello("b", "spool");
        hello.getHelloBuilder().getJoiningBuilder().clearSharedHardware();

        assertThat(new Worker("b").say(hello).closed).isEqualTo(Status.Code.INVALID_ARGUMENT);
        assertThat(join("a b").closed).isEqualTo(Status.Code.INVALID_ARGUMENT);
        run("a");
        assertThat(a.orders.getLast().hasLaunch()).isTrue();
    }

    @Test
    void aSecondAgentUnderOneNameIsRefusedAndSoIsALateHello() {
        Worker late = new Worker("a");
        Worker a = join("a");

        assertThat(new Worker("a").say(hello("a", "another spool")).closed)
                .isEqualTo(Status.Code.ALREADY_EXISTS);
        assertThat(late.say(hello("a", "spool of a")).closed).isEqualTo(Status.Code.ABORTED);
        assertThat(a.closed).isNull();
    }

    @Test
    void anAgentThatReadsNothingIsCutOff() {
        Worker a = join("a");
        StepOnHostMessage part = run("a");
        a.reads = false;
        WriteInputMessage write =
                WriteInputMessage.newBuilder()
                        .setPart(part)
                        .setData(ByteString.copyFrom(new byte[1 << 20]))
                        .build();
        for (long sent = 0; sent <= AgentLink.MAX_UNREAD_BYTES; sent += write.getData().size()) {
            var _ = agents.relay(part, OrderMessage.newBuilder().setWriteInput(write));
        }

        assertThat(a.closed).isEqualTo(Status.Code.UNAVAILABLE);
    }

    @Test
    void aRemovedHostIsHungUpOnAndStaysOut() {
        Worker a = join("a");
        var _ = loop.send(new Input.RemoveHost("a"));
        pass(2);
        assertThat(a.closed).isEqualTo(Status.Code.PERMISSION_DENIED);
        stop();
        start();

        assertThat(loop.snapshot().cluster().hosts()).isEmpty();
    }
}
