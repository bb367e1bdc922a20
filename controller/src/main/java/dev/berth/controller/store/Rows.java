package dev.berth.controller.store;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;

import dev.berth.placement.view.Outage;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.LeaseWire;
import dev.berth.protocol.PolicyWire;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.JobMessage;
import dev.berth.protocol.wire.LeaseMessage;
import dev.berth.protocol.wire.ProjectMessage;
import dev.berth.protocol.wire.QualityMessage;
import dev.berth.protocol.wire.StepIdMessage;
import dev.berth.protocol.wire.StepMessage;
import dev.berth.scheduler.Fence;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.policy.Account;
import dev.berth.scheduler.policy.Charge;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import org.jdbi.v3.core.statement.StatementContext;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;

/** Reads stored rows. A body must be the first column. */
final class Rows {
    private Rows() {}

    static Job job(ResultSet row, StatementContext unused) throws SQLException {
        return storedJob(row.getBytes(1));
    }

    static Job storedJob(byte[] body) throws SQLException {
        return JobWire.decode(body(body, JobMessage.parser(), "job"));
    }

    static Step step(ResultSet row, StatementContext unused) throws SQLException {
        return StepWire.decode(body(row.getBytes(1), StepMessage.parser(), "step"));
    }

    static StepId stepId(ResultSet row, StatementContext unused) throws SQLException {
        return StepWire.decode(body(row.getBytes(1), StepIdMessage.parser(), "receipt"));
    }

    static Lease lease(ResultSet row, StatementContext unused) throws SQLException {
        return LeaseWire.decode(body(row.getBytes(1), LeaseMessage.parser(), "lease"));
    }

    static Project project(ResultSet row, StatementContext unused) throws SQLException {
        return PolicyWire.decode(body(row.getBytes(1), ProjectMessage.parser(), "project"));
    }

    static Quality quality(ResultSet row, StatementContext unused) throws SQLException {
        return PolicyWire.decode(body(row.getBytes(1), QualityMessage.parser(), "QOS"));
    }

    private static <M> M body(byte[] bytes, Parser<M> parser, String what) throws SQLException {
        try {
            return parser.parseFrom(bytes);
        } catch (InvalidProtocolBufferException damage) {
            throw new SQLException("a stored " + what + " is damaged", damage);
        }
    }

    static Charge charge(ResultSet row, StatementContext unused) throws SQLException {
        return new Charge(
                new Account(row.getString("project"), row.getString("user_name")),
                row.getDouble("amount"),
                Instant.ofEpochMilli(row.getLong("charged")));
    }

    static MeasuredUse use(ResultSet row, StatementContext unused) throws SQLException {
        return new MeasuredUse(row.getLong("job"), row.getInt("attempt"), row.getDouble("seconds"));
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
