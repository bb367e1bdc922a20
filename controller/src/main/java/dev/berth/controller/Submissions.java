package dev.berth.controller;

import com.google.protobuf.ByteString;

import dev.berth.controller.store.Content;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.wire.PayloadMessage;
import dev.berth.protocol.wire.SubmitCall;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.Setting;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;

import io.grpc.Status;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks what one call submits against the limits, and gathers its scripts and environments by
 * hash.
 */
final class Submissions {
    private final Map<String, Content> contents = new LinkedHashMap<>();
    private long bytes;

    List<JobSpec> jobs(List<SubmitCall> calls, SchedulerState state) {
        if (calls.isEmpty()) {
            throw Status.INVALID_ARGUMENT
                    .withDescription("there is no job to submit")
                    .asRuntimeException();
        }
        Limits.check(calls.size(), Limits.JOBS_TOGETHER, "jobs submitted together");
        long most = Setting.MAX_JOBS.in(state.cluster());
        Limits.check(
                (long) state.jobs().size() + calls.size(),
                most == 0 ? Long.MAX_VALUE : most,
                "waiting and running jobs");
        List<JobSpec> specs = new ArrayList<>();
        for (SubmitCall call : calls) {
            JobSpec spec = JobWire.decode(call.getSpec());
            Limits.check(spec.program());
            Limits.checkName(spec.name());
            Limits.check(spec.labels(), spec.conditions().dependencies());
            Limits.check(
                    spec.preferredHosts().size(),
                    Limits.HOST_PREFERENCES,
                    "groups of preferred hosts");
            Program before =
                    specs.isEmpty() || call.hasPayload() ? null : specs.getLast().program();
            specs.add(
                    spec.withProgram(
                            before == null
                                    ? stored(spec.program(), call.getPayload())
                                    : spec.program()
                                            .withHashes(
                                                    before.scriptHash(),
                                                    before.environmentHash())));
        }
        return specs;
    }

    /** The program, naming its payload. */
    Program stored(Program program, PayloadMessage payload) {
        Limits.check(payload.getScript().size(), Limits.PAYLOAD_BYTES, "a script's bytes");
        Limits.check(
                payload.getEnvironment().size(), Limits.PAYLOAD_BYTES, "an environment's bytes");
        return program.withHashes(
                payload.getScript().isEmpty() ? "" : keep(payload.getScript()),
                keep(payload.getEnvironment()));
    }

    private String keep(ByteString text) {
        Content content = Content.of(text);
        bytes += contents.putIfAbsent(content.hash(), content) == null ? text.size() : 0;
        Limits.check(
                bytes,
                Limits.BYTES_TOGETHER,
                "the bytes of scripts and environments submitted together");
        return content.hash();
    }

    List<Content> contents() {
        return List.copyOf(contents.values());
    }
}
