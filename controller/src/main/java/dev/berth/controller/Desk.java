package dev.berth.controller;

import com.google.protobuf.ByteString;

import dev.berth.controller.store.Content;
import dev.berth.controller.store.History;
import dev.berth.controller.store.Registry;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.User;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What a controller offers its {@link Platform}, which it trusts in everything. Thread-safe. */
public final class Desk {
    private final EventLoop loop;
    private final History history;
    private final Allocator allocator;
    private final Audience audience;
    private final Registry registry;

    Desk(
            EventLoop loop,
            History history,
            Allocator allocator,
            Audience audience,
            Registry registry) {
        this.loop = loop;
        this.history = history;
        this.allocator = allocator;
        this.audience = audience;
        this.registry = registry;
    }

    /** The last that was committed. */
    public SchedulerState state() {
        return loop.snapshot();
    }

    public Instant now() {
        return loop.now();
    }

    /** The reply comes once the input is committed. */
    public CompletableFuture<Reply> send(Input input) {
        return loop.send(input);
    }

    /** The job's program must name the script by its hash. */
    public CompletableFuture<Reply> submit(User user, JobSpec spec, Content script) {
        return loop.send(new Input.Submit(user, spec), List.of(script), "");
    }

    /** The script or the environment of a job that has not ended. */
    public ByteString content(String hash) {
        return history.content(hash);
    }

    public Allocator allocator() {
        return allocator;
    }

    public Audience audience() {
        return audience;
    }

    public Registry registry() {
        return registry;
    }
}
