package dev.berth.formats.cluster;

import dev.berth.formats.inventory.Inventory;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.placement.view.ClusterView;

import java.util.List;
import java.util.Map;

/** The one way in for files that describe a cluster. */
public final class ClusterSources {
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
        ClusterDraft draft = new ClusterDraft();
        for (Source source : survey.given()) {
            Importers.ALL.stream()
                    .filter(importer -> importer.recognises(source.text()))
                    .findFirst()
                    .ifPresentOrElse(
                            importer -> importer.read(source, survey),
                            () -> new ClusterFileReader(source, draft).read());
        }
        survey.finish();
        return new Inventory(draft.finish(), survey.notes(), Map.of());
    }
}
