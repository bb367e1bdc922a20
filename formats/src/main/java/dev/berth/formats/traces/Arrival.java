package dev.berth.formats.traces;

import dev.berth.placement.request.Request;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** One job of a trace. What the trace does not record is empty. */
public record Arrival(
        String id,
        String user,
        Optional<Instant> submitted,
        Optional<Duration> ran,
        Optional<Duration> limit,
        Request request) {}
