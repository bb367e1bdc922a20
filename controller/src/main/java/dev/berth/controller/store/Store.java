package dev.berth.controller.store;

import com.google.protobuf.ByteString;

import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.Past;
import dev.berth.scheduler.SchedulerState;

import java.time.Instant;
import java.util.List;

/**
 * What the event loop needs of durable storage. Only its thread calls this. Any method may throw a
 * {@link StoreException}.
 */
public interface Store {
    /** Readies the store for a controller, and returns its term's fencing number. */
    long beginEpoch();

    /** The policy, and every lease, job and step that has not ended, on this cluster. */
    SchedulerState load(ClusterView cluster);

    /** What was last stored for the jobs that have not ended. */
    List<MeasuredUse> loadUse();

    /** Writes all of it or none, and returns once it is on disk. */
    void commit(
            List<Event> events,
            List<Content> contents,
            List<Receipt> receipts,
            List<MeasuredUse> uses,
            Instant now);

    /** A script or an environment of a job or step that has not ended. No hash names no bytes. */
    ByteString content(String hash);

    /** What has been committed of the jobs that ended. */
    Past past();
}
