package dev.berth.controller.store;

import com.google.protobuf.InvalidProtocolBufferException;

import dev.berth.placement.view.Outage;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.JobMessage;
import dev.berth.protocol.wire.StepMessage;
import dev.berth.scheduler.Fence;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;

import org.jdbi.v3.core.statement.StatementContext;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;

/** Reads stored rows. A job's or a step's body must be the first column. */
final class Rows {
    private Rows() {}

    static Job job(ResultSet row, StatementContext unused) throws SQLException {
        try {
            return JobWire.decode(JobMessage.parseFrom(row.getBytes(1)));
        } catch (InvalidProtocolBufferException damage) {
            throw new SQLException("a stored job is damaged", damage);
        }
    }

    static Step step(ResultSet row, StatementContext unused) throws SQLException {
        try {
            return StepWire.decode(StepMessage.parseFrom(row.getBytes(1)));
        } catch (InvalidProtocolBufferException damage) {
            throw new SQLException("a stored step is damaged", damage);
        }
    }

    static Fence fence(ResultSet row, StatementContext unused) throws SQLException {
        Optional<Instant> until =
                row.getObject("until") == null
                        ? Optional.empty()
                        : Optional.of(Instant.ofEpochMilli(row.getLong("until")));
        return new Fence(
                row.getString("host"),
                new Outage(row.getString("device"), row.getString("reason")),
                until);
    }
}
