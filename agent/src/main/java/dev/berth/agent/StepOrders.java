package dev.berth.agent;

import dev.berth.formats.slurm.job.JobNotices;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.ReadOutputMessage;
import dev.berth.protocol.wire.RelayResult;
import dev.berth.protocol.wire.SignalMessage;
import dev.berth.protocol.wire.StepOnHostMessage;
import dev.berth.protocol.wire.StopMessage;
import dev.berth.protocol.wire.WriteInputMessage;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Map;
import java.util.function.Consumer;

/** Carries out the controller's orders for steps that have been launched. */
final class StepOrders {
    private static final Logger LOG = LoggerFactory.getLogger(StepOrders.class);

    private final Map<StepPart, Shepherd> shepherds;
    private final Spool spool;
    private final Enclosures enclosures;
    private final Consumer<AgentMessage> send;

    StepOrders(
            Map<StepPart, Shepherd> shepherds,
            Spool spool,
            Enclosures enclosures,
            Consumer<AgentMessage> send) {
        this.shepherds = shepherds;
        this.spool = spool;
        this.enclosures = enclosures;
        this.send = send;
    }

    void obey(OrderMessage order) {
        switch (order.getKindCase()) {
            case STOP -> {
                StopMessage stop = order.getStop();
                StepPart part = StepPart.of(stop.getPart());
                String notice =
                        "berth: "
                                + JobNotices.stopped(
                                        part.step(),
                                        part.host(),
                                        JobWire.decode(stop.getCause()),
                                        LocalDateTime.now(ZoneId.systemDefault()));
                tell(order, stop.getPart(), shepherd -> shepherd.stop(stop.getSignal(), notice));
            }
            case SIGNAL -> {
                SignalMessage signal = order.getSignal();
                tell(
                        order,
                        signal.getPart(),
                        shepherd -> shepherd.signal(signal.getSignal(), signal.getToDescendants()));
            }
            case READ_OUTPUT -> {
                ReadOutputMessage read = order.getReadOutput();
                tell(
                        order,
                        read.getPart(),
                        shepherd -> shepherd.readOutput(order.getTicket(), read.getOffset()));
            }
            case WRITE_INPUT ->
                    tell(
                            order,
                            order.getWriteInput().getPart(),
                            shepherd -> write(shepherd, order.getTicket(), order.getWriteInput()));
            case PMI_FENCE ->
                    tell(
                            order,
                            order.getPmiFence().getPart(),
                            shepherd -> shepherd.fenceCompleted(order.getPmiFence()));
            case NOTICE ->
                    tell(
                            order,
                            order.getNotice().getPart(),
                            shepherd -> shepherd.notice(order.getNotice().getText()));
            case MEASURE ->
                    Thread.startVirtualThread(
                            () -> measure(order.getTicket(), StepPart.of(order.getMeasure())));
            case DRAINED, HEARTBEAT, WELCOME, LAUNCH, FORGET, KIND_NOT_SET ->
                    LOG.warn("The controller sent an order of an unknown kind");
        }
    }

    private void write(Shepherd shepherd, long ticket, WriteInputMessage write) {
        if (write.hasResize()) {
            shepherd.resize(write.getResize());
            answer(ticket, false);
        } else {
            shepherd.writeInput(ticket, write.getOffset(), write.getData());
        }
    }

    private void measure(long ticket, StepPart part) {
        RelayResult.Builder result = RelayResult.newBuilder().setTicket(ticket);
        try {
            spool.record(part)
                    .filter(StepRecord::isShepherdAlive)
                    .map(record -> StepMeter.measure(record.pid(), enclosures.cgroups(part)))
                    .ifPresent(result::setUse);
        } catch (IOException | RuntimeException failure) {
            LOG.warn("Cannot measure {}", part, failure);
        }
        send.accept(AgentMessage.newBuilder().setRelayed(result).build());
    }

    private void answer(long ticket, boolean finished) {
        send.accept(
                AgentMessage.newBuilder()
                        .setRelayed(
                                RelayResult.newBuilder().setTicket(ticket).setFinished(finished))
                        .build());
    }

    private void tell(OrderMessage order, StepOnHostMessage part, Consumer<Shepherd> action) {
        Shepherd shepherd = shepherds.get(StepPart.of(part));
        if (shepherd != null) {
            action.accept(shepherd);
        } else if (order.getTicket() != 0) {
            answer(order.getTicket(), true);
        }
    }
}
