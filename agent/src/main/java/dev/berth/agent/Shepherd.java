package dev.berth.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;

import dev.berth.agent.pmi.PmiLayout;
import dev.berth.agent.pmi.PmiServer;
import dev.berth.agent.system.FrameChannel;
import dev.berth.agent.system.Processes;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.NoticeMessage;
import dev.berth.protocol.wire.PmiFenceMessage;
import dev.berth.protocol.wire.RelayResult;
import dev.berth.protocol.wire.StepEndedMessage;
import dev.berth.protocol.wire.TerminalSizeMessage;
import dev.berth.scheduler.job.Report;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * The agent's handle on one shepherd process, started by this agent or by an earlier one. Orders
 * wait here until the shepherd is connected. Thread-safe.
 */
final class Shepherd {
    private static final Logger LOG = LoggerFactory.getLogger(Shepherd.class);
    private static final String ERROR = "berth: error: ";
    static final int MAX_FRAME = 1 << 20;

    private record Outgoing(char type, ByteString payload) {}

    private final StepPart part;
    private final Spool spool;
    private final Enclosures enclosures;
    private final Consumer<AgentMessage> controller;
    private final Deque<Outgoing> undelivered = new ArrayDeque<>();

    /**
     * Two at once only for a moment, if a launch was repeated before the first had claimed the
     * step.
     */
    private final List<FrameChannel> connections = new ArrayList<>();

    private byte @Nullable [] order;
    private OptionalLong reading = OptionalLong.empty();
    private OptionalLong writing = OptionalLong.empty();
    private @Nullable PmiServer pmi;
    private boolean delivering;
    private boolean seenAlive;
    private boolean ended;

    /** {@code order} is null for a shepherd that is adopted. */
    Shepherd(
            StepPart part,
            byte @Nullable [] order,
            Spool spool,
            Enclosures enclosures,
            Consumer<AgentMessage> controller) {
        this.part = part;
        this.order = order;
        this.spool = spool;
        this.enclosures = enclosures;
        this.controller = controller;
    }

    /** Serves a connection until it closes. A new shepherd gets its order first. */
    void serve(FrameChannel connection, boolean isNew) {
        try {
            if (attach(connection, isNew)) {
                while (true) {
                    receive(connection.receive(MAX_FRAME));
                }
            }
        } catch (IOException _) {
            // The shepherd has exited; its record tells how the step ended.
        } finally {
            synchronized (this) {
                connections.remove(connection);
            }
        }
    }

    private synchronized boolean attach(FrameChannel connection, boolean isNew) throws IOException {
        if (isNew) {
            if (order == null) {
                return false;
            }
            connection.send('L', order);
            order = null;
        }
        seenAlive = true;
        connections.add(connection);
        startDelivering();
        return true;
    }

    private synchronized void receive(FrameChannel.Frame frame) {
        ByteBuffer payload = frame.payload();
        switch (frame.type()) {
            case 'I' -> writing = answer(writing, RelayResult.newBuilder());
            case 'O' -> passOutput(payload);
            case 'J' -> pmi = new PmiServer(PmiLayout.parse(latin(payload)), new PmiPeers());
            case 'P' ->
                    requireNonNull(pmi).take(payload.getInt(), payload.getInt(), latin(payload));
            case 'X' ->
                    controller.accept(
                            AgentMessage.newBuilder().setTaskExited(part.message()).build());
            default -> LOG.warn("The shepherd of {} sent a frame of an unknown kind", part);
        }
    }

    /** One character for each byte, so that PMI's values pass through unchanged. */
    private static String latin(ByteBuffer payload) {
        return new String(FrameChannel.remainder(payload), ISO_8859_1);
    }

    private void passOutput(ByteBuffer pieces) {
        long base = pieces.getLong() - Long.BYTES;
        RelayResult.Builder result = RelayResult.newBuilder();
        while (pieces.hasRemaining()) {
            result.addOutputBuilder()
                    .setRank(pieces.getInt())
                    .setIsError(pieces.get() == 2)
                    .setData(ByteString.copyFrom(pieces, pieces.getInt()))
                    .setNextOffset(base + pieces.position());
        }
        reading = answer(reading, result);
    }

    /** Returns that no ticket is open any more. */
    private OptionalLong answer(OptionalLong ticket, RelayResult.Builder result) {
        ticket.ifPresent(
                open ->
                        controller.accept(
                                AgentMessage.newBuilder()
                                        .setRelayed(result.setTicket(open).setFinished(ended))
                                        .build()));
        return OptionalLong.empty();
    }

    /** The notice goes to the step's error file, if it has one. */
    void stop(int signal, String notice) {
        byte[] text = notice.getBytes(UTF_8);
        send('T', ByteBuffer.allocate(1 + text.length).put((byte) signal).put(text));
    }

    void notice(String line) {
        byte[] text = line.getBytes(UTF_8);
        send('W', ByteBuffer.allocate(text.length).put(text));
    }

    void signal(int signal, boolean toDescendants) {
        send(toDescendants ? 'A' : 'S', ByteBuffer.allocate(1).put((byte) signal));
    }

    void resize(TerminalSizeMessage size) {
        byte[] text = (size.getRows() + " " + size.getColumns()).getBytes(UTF_8);
        send('Z', ByteBuffer.allocate(text.length).put(text));
    }

    synchronized void fenceCompleted(PmiFenceMessage fence) {
        if (pmi != null) {
            pmi.fenceCompleted(fence.getCount(), fence.getValuesMap());
        }
    }

    synchronized void readOutput(long ticket, long offset) {
        reading =
                ended
                        ? answer(OptionalLong.of(ticket), RelayResult.newBuilder())
                        : OptionalLong.of(ticket);
        send('O', ByteBuffer.allocate(Long.BYTES).putLong(offset));
    }

    synchronized void writeInput(long ticket, long offset, ByteString data) {
        writing =
                ended
                        ? answer(OptionalLong.of(ticket), RelayResult.newBuilder())
                        : OptionalLong.of(ticket);
        send(
                'I',
                ByteBuffer.allocate(Long.BYTES + data.size())
                        .putLong(offset)
                        .put(data.asReadOnlyByteBuffer()));
    }

    private synchronized void send(char type, ByteBuffer filled) {
        undelivered.add(new Outgoing(type, ByteString.copyFrom(filled.flip())));
        startDelivering();
    }

    /**
     * On a thread of its own and outside the lock: a shepherd that is writing reads nothing, so
     * whoever reads from it must never wait for a write.
     */
    private void startDelivering() {
        if (!delivering && !undelivered.isEmpty() && !connections.isEmpty()) {
            delivering = true;
            Thread.startVirtualThread(this::deliver);
        }
    }

    private void deliver() {
        while (true) {
            Outgoing next;
            List<FrameChannel> receivers;
            synchronized (this) {
                if (undelivered.isEmpty() || connections.isEmpty()) {
                    delivering = false;
                    return;
                }
                next = undelivered.remove();
                receivers = List.copyOf(connections);
            }
            for (FrameChannel connection : receivers) {
                try {
                    connection.send(next.type(), next.payload().toByteArray());
                } catch (IOException _) {
                    // It is exiting, and needs no more orders.
                }
            }
        }
    }

    private final class PmiPeers implements PmiServer.Peers {
        private boolean first = true;

        @Override
        public void answer(int rank, String answer) {
            byte[] bytes = answer.getBytes(ISO_8859_1);
            send('P', ByteBuffer.allocate(Integer.BYTES + bytes.length).putInt(rank).put(bytes));
        }

        @Override
        public void hangUp(int rank, String why) {
            notice(ERROR + why);
            answer(rank, "");
        }

        @Override
        public void enterFence(int count, Map<String, String> published) {
            controller.accept(
                    AgentMessage.newBuilder()
                            .setPmiFence(
                                    PmiFenceMessage.newBuilder()
                                            .setPart(part.message())
                                            .setCount(count)
                                            .putAllValues(published)
                                            .setFirst(first))
                            .build());
            first = false;
        }

        @Override
        public void abort(String why) {
            controller.accept(
                    AgentMessage.newBuilder()
                            .setAbort(
                                    NoticeMessage.newBuilder()
                                            .setPart(part.message())
                                            .setText(ERROR + why))
                            .build());
        }
    }

    /** Reports the step's end if its shepherd is gone. Returns whether it has ended. */
    synchronized boolean settle() {
        try {
            Optional<StepRecord> record = ended ? Optional.empty() : spool.record(part);
            if (record.isEmpty()) {
                fail(
                        "its launch could not be recorded in "
                                + spool.folder().toAbsolutePath()
                                + "; see daemon.log");
            } else if (record.get().report().isPresent()) {
                end(record.get().report().get());
            } else if (!record.get().isShepherdAlive()) {
                // It may have finished between the two looks.
                end(
                        spool.record(part)
                                .flatMap(StepRecord::report)
                                .orElseGet(() -> lost(record.get())));
            }
        } catch (IOException failure) {
            LOG.warn("Cannot read the record of {}: {}", part, failure.toString());
        }
        return ended;
    }

    private Report lost(StepRecord record) {
        // After a long absence the number could be someone else's session.
        if (seenAlive) {
            Processes.killSession(record.pid());
        }
        return Report.lost(
                "its shepherd on " + part.host() + " was killed, or the host restarted",
                Instant.now());
    }

    /** Reports a step that never started. */
    synchronized void fail(String problem) {
        end(Report.failedLaunch(problem, Instant.now()));
    }

    private void end(Report report) {
        // Its hardware is not free while a process is left. Whoever watches asks again.
        if (ended || (!enclosures.clear(part) && !report.launchFailed())) {
            return;
        }
        ended = true;
        controller.accept(
                AgentMessage.newBuilder()
                        .setStepEnded(
                                StepEndedMessage.newBuilder()
                                        .setPart(part.message())
                                        .setReport(StepWire.encode(report)))
                        .build());
        reading = answer(reading, RelayResult.newBuilder());
        writing = answer(writing, RelayResult.newBuilder());
    }
}
