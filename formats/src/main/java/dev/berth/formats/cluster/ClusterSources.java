package dev.berth.formats.cluster;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.Importer;
import dev.berth.formats.inventory.Inventory;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.placement.view.ClusterView;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The one way in for files that describe a cluster. */
public final class ClusterSources {
    /** A key at the very start, or one that any cluster file has, even one with a slip in it. */
    private static final Pattern CLUSTER_KEY =
            Pattern.compile(
                    "\\A[a-z]\\w*+:\\s|\\b(?:hosts?|partitions?|switches|settings?|name|sockets|cores_per_socket"
                        + "|memory|devices)[\"']?\\s*+:");

    private ClusterSources() {}

    /** The view of {@link #inventory}. */
    public static ClusterView read(List<Source> sources) {
        return inventory(sources).view();
    }

    /**
     * The cluster that the files describe together, with what they say is busy ({@code taken}) and
     * out of service. Imported files are merged, and cluster files are laid over the result. Where
     * two cluster files speak of one host, the later one's keys replace the earlier's.
     */
    public static Inventory inventory(List<Source> sources) {
        Survey survey = new Survey(sources.stream().map(Source::cleaned).toList());
        List<Source> clusterFiles = new ArrayList<>();
        for (Source source : survey.given()) {
            importerOf(source)
                    .ifPresentOrElse(
                            importer -> importer.read(source, survey),
                            () -> clusterFiles.add(source));
        }
        survey.finish();
        ClusterDraft draft = new ClusterDraft();
        SurveyMerger merger = new SurveyMerger(survey, draft);
        merger.fill();
        clusterFiles.forEach(source -> new ClusterFileReader(source, draft).read());
        return merger.finish();
    }

    /** Empty for a cluster file. */
    private static Optional<Importer> importerOf(Source source) {
        String text = source.text();
        if (source.isClusterFile()) {
            return Optional.empty();
        }
        Optional<Importer> importer =
                Importers.ALL.stream().filter(each -> each.recognises(text)).findFirst();
        if (importer.isEmpty() && !text.isBlank() && !CLUSTER_KEY.matcher(text).find()) {
            throw unknownFormat(source);
        }
        return importer;
    }

    static BadInputException unknownFormat(Source source) {
        return source.at(0)
                .fault(
                        "this is not a cluster file, which is YAML or JSON that starts with hosts:"
                                + " as in examples/lab.yaml, nor another format that Berth reads: "
                                + Importers.ALL.stream()
                                        .map(Importer::format)
                                        .distinct()
                                        .collect(Collectors.joining("; ")));
    }
}
