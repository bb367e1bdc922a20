package dev.berth.controller;

import dev.berth.cli.simulation.Actor;
import dev.berth.cli.simulation.MemoryStore;
import dev.berth.cli.simulation.World;
import dev.berth.controller.store.Store;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.Scheduler;
import dev.berth.scheduler.SchedulerState;

import io.grpc.Context;
import io.grpc.stub.StreamObserver;

import java.util.concurrent.CompletableFuture;

/** One term of the real event loop, scheduler and agents' service, turned by the simulation. */
public final class SimulatedController extends Actor {
    private final EventLoop loop;
    private final AgentService agents;
    private boolean isTurnDue;

    public SimulatedController(World world, String name, Store store, ClusterView described) {
        super(world, name);
        loop = new EventLoop(new Scheduler(new Allocator()), store, described, world);
        agents = new AgentService(loop, store, new UseWatch(loop), store.beginEpoch());
        loop.connect(agents, agents::committed, _ -> {});
        after(1000, this::tick);
    }

    private void tick() {
        agents.tick();
        wake();
        after(1000, this::tick);
    }

    /** A moment later, so that inputs come in groups. */
    public void wake() {
        if (!isTurnDue) {
            isTurnDue = true;
            after(world.below(15), this::turn);
        }
    }

    private void turn() {
        isTurnDue = false;
        try {
            if (loop.turn()) {
                wake();
            }
        } catch (MemoryStore.Crash _) {
            kill();
        }
    }

    public StreamObserver<AgentMessage> serve(String host, StreamObserver<OrderMessage> orders) {
        Context peer = Context.current().withValue(Peer.KEY, new Peer(host, Peer.Role.WORKER));
        Context outside = peer.attach();
        try {
            return agents.serve(orders);
        } finally {
            peer.detach(outside);
        }
    }

    public CompletableFuture<Reply> send(Input input) {
        wake();
        return loop.send(input);
    }

    public SchedulerState state() {
        return loop.snapshot();
    }

    /** It has found out that it no longer leads. */
    public void resign() {
        agents.close();
        kill();
    }
}
