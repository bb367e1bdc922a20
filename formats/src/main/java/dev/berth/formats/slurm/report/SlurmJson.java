package dev.berth.formats.slurm.report;

import dev.berth.formats.tree.JsonWriter;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.HostView;
import dev.berth.scheduler.job.ArrayPart;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;

import tools.jackson.core.JsonGenerator;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The most used part of what {@code scontrol show --json} prints in Slurm 24.05. */
public final class SlurmJson {
    private SlurmJson() {}

    public static String jobs(List<JobRow> rows) {
        return JsonWriter.list("jobs", rows, SlurmJson::job);
    }

    public static String nodes(
            List<HostView> hosts, LeasedHosts leased, List<Partition> partitions) {
        return JsonWriter.list(
                "nodes", hosts, (json, host) -> node(json, host, leased, partitions));
    }

    private static void job(JsonGenerator json, JobRow row) {
        Job job = row.job();
        json.writeNumberProperty("job_id", job.id());
        number(json, "array_job_id", Optional.of(job.part().map(ArrayPart::array).orElse(0L)));
        number(
                json,
                "array_task_id",
                job.part().filter(_ -> !row.isFolded()).map(part -> (long) part.indices().first()));
        json.writeStringProperty("array_task_string", row.isFolded() ? row.indices() : "");
        json.writeStringProperty("name", job.spec().name());
        json.writeStringProperty("user_name", job.user().name());
        json.writeNumberProperty("user_id", job.user().uid());
        json.writeNumberProperty("group_id", job.user().gid());
        json.writeStringProperty("account", job.spec().label(JobSpec.Label.ACCOUNT));
        json.writeStringProperty("qos", job.spec().label(JobSpec.Label.QOS));
        json.writeStringProperty("comment", job.spec().label(JobSpec.Label.COMMENT));
        json.writeStringProperty("resv_name", job.spec().lease());
        json.writeStringProperty("partition", row.partition());
        JsonWriter.strings(json, "job_state", List.of(row.state().name()));
        json.writeStringProperty("state_reason", row.reason());
        json.writeStringProperty("dependency", row.dependencies());
        json.writeNumberProperty("restart_cnt", job.attempt());
        json.writeStringProperty("nodes", JobRow.hostList(job.placement()));
        json.writeStringProperty("batch_host", row.firstHost().orElse(""));
        Amounts amounts = row.amounts();
        number(json, "node_count", Optional.of(amounts.hosts()));
        number(json, "cpus", Optional.of(amounts.cpus()));
        number(json, "tasks", Optional.of(amounts.tasks()));
        json.writeStringProperty(
                "tres_alloc_str",
                job.placement().isPresent() ? amounts.inQueue(SizeUnits.FITTING) : "");
        Optional<Long> minutes =
                job.spec().timeLimit().map(limit -> Math.ceilDiv(limit.toSeconds(), 60));
        number(json, "time_limit", minutes, minutes.isEmpty());
        number(json, "submit_time", Optional.of(job.progress().submitted().getEpochSecond()));
        number(json, "start_time", row.start().map(Instant::getEpochSecond));
        number(json, "end_time", row.end().map(Instant::getEpochSecond));
        json.writeStringProperty("command", row.command());
        json.writeStringProperty("current_working_directory", job.spec().program().directory());
        json.writeStringProperty("standard_output", row.outputFile());
        json.writeStringProperty("standard_error", row.errorFile());
    }

    private static void node(
            JsonGenerator json, HostView host, LeasedHosts leased, List<Partition> partitions) {
        Hardware hardware = host.host().hardware();
        Shape shape = Shape.of(host);
        json.writeStringProperty("name", host.name());
        json.writeStringProperty("hostname", host.name());
        JsonWriter.strings(json, "state", NodeDescription.states(host, leased));
        json.writeStringProperty("reason", host.outages().isEmpty() ? "" : NodeFields.reason(host));
        JsonWriter.strings(json, "partitions", NodeDescription.partitionsOf(host, partitions));
        JsonWriter.strings(json, "features", host.host().features());
        json.writeNumberProperty("sockets", shape.sockets());
        json.writeNumberProperty("cores", shape.coresPerSocket());
        json.writeNumberProperty("threads", shape.threadsPerCore());
        json.writeNumberProperty("cpus", hardware.cpus().size());
        json.writeNumberProperty("alloc_cpus", host.taken().cpus().size());
        json.writeNumberProperty("real_memory", hardware.memoryMib().orElse(0));
        json.writeNumberProperty("alloc_memory", host.taken().memoryMib());
        json.writeNumberProperty("temporary_disk", hardware.diskMib().orElse(0));
        json.writeNumberProperty("weight", host.host().weight());
        json.writeStringProperty("gres", hardware.devices().isEmpty() ? "" : Gres.installed(host));
        json.writeStringProperty("gres_used", Gres.used(host));
        json.writeStringProperty("gres_drained", Gres.drained(host));
        json.writeStringProperty("tres", NodeDescription.configured(List.of(host), ""));
        json.writeStringProperty("tres_used", NodeDescription.allocated(host));
    }

    private static void number(JsonGenerator json, String key, Optional<Long> value) {
        number(json, key, value, false);
    }

    private static void number(
            JsonGenerator json, String key, Optional<Long> value, boolean infinite) {
        json.writeObjectPropertyStart(key);
        json.writeBooleanProperty("set", value.isPresent());
        json.writeBooleanProperty("infinite", infinite);
        json.writeNumberProperty("number", (long) value.orElse(0L));
        json.writeEndObject();
    }
}
