package dev.berth.cli.project;

import dev.berth.formats.text.Screen;
import dev.berth.formats.text.Table;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.protocol.LeaseListing;
import dev.berth.scheduler.policy.Project;

import tools.jackson.core.JsonGenerator;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Projects with what they hold, as text or JSON. */
final class ProjectReport {
    private static final int MAX_LISTED_MEMBERS = 5;

    private final Map<String, Holdings> holdings;

    ProjectReport(ControllerClient controller) {
        LeaseListing leases = controller.leases().list(Optional.empty());
        holdings =
                Holdings.of(
                        controller.cluster(),
                        controller.jobs(JobQuery.ACTIVE).jobs(),
                        leases.leases(),
                        leases.now());
    }

    private Holdings of(Project project) {
        return holdings.getOrDefault(project.name(), Holdings.NONE);
    }

    String table(Collection<Project> projects, Screen screen) {
        Table table =
                new Table(
                        "PROJECT",
                        "GPUS",
                        "CPUS",
                        "JOBS",
                        "BOOKED GPU-H",
                        "SHARES",
                        "RESTRICTED",
                        "MEMBERS");
        for (Project project : projects) {
            List<String> used = againstQuota(project, "/", "");
            int more = project.members().size() - MAX_LISTED_MEMBERS;
            table.row(
                    project.name(),
                    used.get(0),
                    used.get(1),
                    used.get(2),
                    used.get(3),
                    Integer.toString(project.shares()),
                    project.restricted() ? "yes" : "no",
                    words(project.members().stream().limit(MAX_LISTED_MEMBERS).toList(), "everyone")
                            + (more > 0 ? " and " + more + " more" : ""));
        }
        return table.render(screen);
    }

    String text(Project project, Screen screen) {
        List<String> used = againstQuota(project, " of ", " (no limit)");
        return new Table()
                .row("Project", project.name())
                .row("Members", words(project.members(), "everyone"))
                .row("Default for", words(project.defaultFor(), "nobody"))
                .row(
                        "Permissions",
                        project.restricted()
                                ? "restricted to " + words(project.permissions(), "what needs none")
                                : "all (not restricted)")
                .row("GPUs held", used.get(0))
                .row("CPUs held", used.get(1))
                .row("Jobs running", used.get(2))
                .row("GPU-hours booked", used.get(3))
                .row("Shares", Integer.toString(project.shares()))
                .row("QOS", words(project.qualities(), "any"))
                .render(screen);
    }

    private List<String> againstQuota(Project project, String between, String unlimited) {
        Holdings has = of(project);
        Project.Quota quota = project.quota();
        double[] amounts = {
            has.held().gpus(), (double) has.held().cpus(), has.jobs(), has.bookedGpuHours()
        };
        int[] limits = {quota.gpus(), quota.cpus(), quota.jobs(), quota.bookedGpuHours()};
        return IntStream.range(0, limits.length)
                .mapToObj(
                        at ->
                                BigDecimal.valueOf(amounts[at])
                                                .setScale(2, RoundingMode.HALF_UP)
                                                .stripTrailingZeros()
                                                .toPlainString()
                                        + (limits[at] == 0 ? unlimited : between + limits[at]))
                .toList();
    }

    private static String words(Collection<String> names, String ifNone) {
        return names.isEmpty() ? ifNone : String.join(", ", names);
    }

    void write(JsonGenerator json, Project project) {
        writeDefinition(json, project);
        Holdings has = of(project);
        json.writeObjectPropertyStart("held");
        json.writeNumberProperty("gpus", has.held().gpus());
        json.writeNumberProperty("cpus", has.held().cpus());
        json.writeNumberProperty("jobs", has.jobs());
        json.writeNumberProperty("booked_gpu_hours", has.bookedGpuHours());
        json.writeEndObject();
    }

    static void writeDefinition(JsonGenerator json, Project project) {
        json.writeStringProperty("name", project.name());
        JsonWriter.strings(json, "members", project.members());
        JsonWriter.strings(json, "default_for", project.defaultFor());
        json.writeBooleanProperty("restricted", project.restricted());
        JsonWriter.strings(json, "permissions", project.permissions());
        json.writeNumberProperty("shares", project.shares());
        JsonWriter.strings(json, "qos", project.qualities());
        json.writeObjectPropertyStart("quota");
        writeLimit(json, "gpus", project.quota().gpus());
        writeLimit(json, "cpus", project.quota().cpus());
        writeLimit(json, "jobs", project.quota().jobs());
        writeLimit(json, "booked_gpu_hours", project.quota().bookedGpuHours());
        json.writeEndObject();
    }

    static void writeLimit(JsonGenerator json, String key, long limit) {
        if (limit == 0) {
            json.writeNullProperty(key);
        } else {
            json.writeNumberProperty(key, limit);
        }
    }
}
