package dev.berth.controller;

import com.google.common.base.Ascii;

import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.NoticeMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.PmiFenceMessage;
import dev.berth.protocol.wire.StepOnHostMessage;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;

/**
 * What a step's tasks say through their agents, which passes the scheduler by: PMI's fences, aborts
 * and first exits. A host is heard only about steps that it is running. Thread-safe.
 */
final class TaskSignals {
    private static final int MAX_NOTICE_LENGTH = 4096;

    private final EventLoop loop;
    private final BiConsumer<String, OrderMessage.Builder> hosts;
    private final PmiExchange exchange;

    /**
     * The steps that will be killed because one of their tasks has exited, and in how many ticks.
     */
    private final Map<StepId, AtomicLong> waitingForRest = new ConcurrentHashMap<>();

    TaskSignals(EventLoop loop, BiConsumer<String, OrderMessage.Builder> hosts) {
        this.loop = loop;
        this.hosts = hosts;
        exchange =
                new PmiExchange(
                        this::activeHosts,
                        fence ->
                                hosts.accept(
                                        fence.getPart().getHost(),
                                        OrderMessage.newBuilder().setPmiFence(fence)),
                        this::kill);
    }

    private Set<String> activeHosts(StepId step) {
        return loop.acting().step(step).map(Step::activeHosts).orElse(Set.of());
    }

    boolean isActive(StepOnHostMessage part) {
        return activeHosts(StepWire.decode(part.getStep())).contains(part.getHost());
    }

    void fenceEntered(PmiFenceMessage fence) {
        if (isActive(fence.getPart())) {
            exchange.enter(fence);
        }
    }

    void abort(NoticeMessage abort) {
        if (isActive(abort.getPart())) {
            kill(
                    StepWire.decode(abort.getPart().getStep()),
                    Ascii.truncate(abort.getText(), MAX_NOTICE_LENGTH, "..."));
        }
    }

    void taskExited(StepOnHostMessage part) {
        if (isActive(part)) {
            awaitRest(StepWire.decode(part.getStep()));
        }
    }

    /**
     * A host's end of the step has been committed, or a host has connected that may have missed
     * one.
     */
    void review(StepId id) {
        exchange.hostLeft(id);
        loop.acting()
                .step(id)
                .flatMap(Step::placement)
                .filter(placement -> placement.hosts().size() > activeHosts(id).size())
                .ifPresent(_ -> awaitRest(id));
    }

    private Duration patience(StepId id) {
        return loop.acting()
                .step(id)
                .flatMap(step -> step.spec().program().setup().waitAfterFirstExit())
                .orElse(Duration.ZERO);
    }

    private void awaitRest(StepId id) {
        if (patience(id).isPositive()) {
            waitingForRest.putIfAbsent(id, new AtomicLong(patience(id).toSeconds()));
        }
    }

    void tick() {
        waitingForRest.forEach(
                (id, ticks) -> {
                    if (activeHosts(id).isEmpty() || ticks.getAndDecrement() <= 0) {
                        kill(id, "srun: First task exited " + patience(id).toSeconds() + "s ago");
                        waitingForRest.remove(id);
                    }
                });
    }

    /** Kills a step on its own tasks' account. It ends as they report, so nothing is committed. */
    private void kill(StepId step, String notice) {
        Set<String> active = activeHosts(step);
        active.stream()
                .findFirst()
                .ifPresent(
                        host ->
                                hosts.accept(
                                        host, Orders.notice(StepWire.encode(step, host), notice)));
        for (String host : active) {
            hosts.accept(
                    host, Orders.stop(StepWire.encode(step, host), Signals.KILL, State.FAILED));
        }
    }
}
