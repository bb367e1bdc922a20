package dev.berth.formats.answer;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;
import dev.berth.scheduler.Allocator.Assessment;

import tools.jackson.core.JsonGenerator;

import java.util.List;
import java.util.Map;

/** An answer as one line of JSON, without a newline. */
public final class AnswerJson {
    private AnswerJson() {}

    public static String write(Assessment assessment) {
        return write(assessment, List.of());
    }

    /** An answer that also gives these notes on how the cluster was read. */
    public static String write(Assessment assessment, List<String> clusterNotes) {
        return JsonWriter.object(json -> writeAnswer(json, assessment, clusterNotes));
    }

    /** Adds the answer to an open object. */
    public static void writeAnswer(
            JsonGenerator json, Assessment assessment, List<String> clusterNotes) {
        writeAnswer(json, new AnswerText(assessment, clusterNotes));
    }

    public static String write(AnswerText text) {
        return JsonWriter.object(json -> writeAnswer(json, text));
    }

    private static void writeAnswer(JsonGenerator json, AnswerText text) {
        Assessment assessment = text.assessment();
        ClusterView view = assessment.view();
        Answer answer = assessment.answer();

        json.writeStringProperty("verdict", AnswerText.word(answer.verdict()));
        if (answer.verdict() != Verdict.NOW) {
            json.writeStringProperty("why", text.why());
        }
        text.start()
                .ifPresent(
                        start -> {
                            json.writeStringProperty("start", start);
                            JsonWriter.strings(
                                    json,
                                    "planned_hosts",
                                    assessment.plan().orElseThrow().placement().hostNames());
                        });
        text.shorterFlag().ifPresent(flag -> json.writeStringProperty("now_with", flag));
        JsonWriter.strings(json, "notes", text.notes());
        answer.placement().ifPresent(placement -> writePlacement(json, view, placement));
        answer.explanation().ifPresent(explanation -> explanation(json, explanation));
    }

    /** An answer whose reason has nothing to do with hardware. */
    public static String bare(Verdict verdict, String why) {
        return JsonWriter.object(
                json -> {
                    json.writeStringProperty("verdict", AnswerText.word(verdict));
                    json.writeStringProperty("why", why);
                    JsonWriter.strings(json, "notes", List.of());
                });
    }

    /** Adds {@code hosts}, and {@code partition} if there is one, to an open object. */
    public static void writePlacement(JsonGenerator json, ClusterView view, Placement placement) {
        if (!placement.partition().isEmpty()) {
            json.writeStringProperty("partition", placement.partition());
        }
        JsonWriter.objects(
                json,
                "hosts",
                placement.hosts(),
                part -> writeHost(json, view.host(part.host()).host().hardware(), part));
    }

    /** Adds what is given on one host to an open object. */
    public static void writeHost(JsonGenerator json, Hardware hardware, HostPlacement part) {
        Resources resources = part.resources();
        json.writeStringProperty("name", part.host());
        boolean nameless = hardware.cpusAreNameless();
        cpus(json, resources.cpus(), nameless);
        json.writeNumberProperty("memory_mib", resources.memoryMib());
        if (resources.memoryMib() > 0 && !nameless) {
            json.writeObjectPropertyStart("memory_mib_by_numa_node");
            resources
                    .memoryByNode()
                    .forEach((node, mib) -> json.writeNumberProperty(node.toString(), mib));
            json.writeEndObject();
        }
        if (resources.diskMib() > 0) {
            json.writeNumberProperty("disk_mib", resources.diskMib());
        }
        JsonWriter.strings(json, "devices", resources.deviceNames());
        // A job shares at most one card on a host.
        for (Map.Entry<String, Long> share : resources.shares().entrySet()) {
            json.writeNumberProperty(
                    "share",
                    hardware.device(share.getKey()).orElseThrow().fraction(share.getValue()));
        }
        JsonWriter.objects(json, "tasks", part.tasks(), task -> task(json, task, nameless));
    }

    private static void task(JsonGenerator json, Task task, boolean nameless) {
        json.writeNumberProperty("rank", task.rank());
        cpus(json, task.cpus(), nameless);
        JsonWriter.strings(json, "devices", task.devices());
        if (!nameless && !task.affinity().equals(task.cpus())) {
            ids(json, "affinity", task.affinity());
        }
        if (!nameless && !task.memoryNodes().isEmpty()) {
            ids(json, "numa_nodes", task.memoryNodes());
        }
    }

    private static void explanation(JsonGenerator json, Explanation explanation) {
        json.writeStringProperty("conflict", RequestFlags.print(explanation.conflict()));
        JsonWriter.objects(
                json,
                "suggestions",
                explanation.suggestions(),
                suggestion -> {
                    json.writeStringProperty("change", Remarks.change(suggestion));
                    json.writeStringProperty("flags", RequestFlags.print(suggestion));
                    json.writeStringProperty("verdict", AnswerText.word(suggestion.verdict()));
                });
    }

    /** Where Berth only counts CPUs, it lists none. */
    static void cpus(JsonGenerator json, IdSet cpus, boolean nameless) {
        ids(json, "cpus", nameless ? IdSet.EMPTY : cpus);
        if (nameless) {
            json.writeNumberProperty("cpu_count", cpus.size());
        }
    }

    private static void ids(JsonGenerator json, String key, IdSet ids) {
        int[] all = ids.toArray();
        json.writeName(key);
        json.writeArray(all, 0, all.length);
    }
}
