package dev.berth.formats.cluster;

import dev.berth.formats.tree.JsonWriter;
import dev.berth.placement.view.ClusterView;

import java.util.stream.Collectors;

/** Writes a cluster file, as JSON, that reads back the same. What is unsaid is left out. */
public final class ClusterFileWriter {
    private ClusterFileWriter() {}

    /** The file, with a line to each host. What is taken is written as busy. */
    public static String write(ClusterView view) {
        String hosts =
                view.hosts().stream()
                        .map(host -> JsonWriter.object(json -> new HostWriter(json).write(host)))
                        .collect(Collectors.joining(",\n"));
        String site = JsonWriter.object(json -> new SiteWriter(json).write(view.cluster()));
        return "{\"hosts\":[\n"
                + hosts
                + "\n]"
                + (site.equals("{}") ? "" : ",\n")
                + site.substring(1)
                + "\n";
    }
}
