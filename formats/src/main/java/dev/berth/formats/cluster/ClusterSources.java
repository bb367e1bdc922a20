package dev.berth.formats.cluster;

import dev.berth.formats.text.Texts;
import dev.berth.placement.view.ClusterView;

import java.util.List;

/** The one way in for files that describe a cluster. */
public final class ClusterSources {
    public static final int MAX_BYTES = 128 << 20;

    private ClusterSources() {}

    /** One file's text. */
    public record Source(String name, String text, List<String> hosts) {
        public Source {
            hosts = List.copyOf(hosts);
        }

        /** A file as it was saved. {@code name} is what messages call it. */
        public static Source of(String name, byte[] content) {
            String printable = Texts.printable(name);
            return new Source(printable, Texts.decode(content, printable, MAX_BYTES), List.of());
        }

        /** This file, which names no host, as the description of each of these. */
        public Source describing(List<String> hosts) {
            return new Source(name, text, hosts);
        }
    }

    /**
     * The cluster that the files describe together, with what they say is busy ({@code taken}) and
     * out of service. Where two files speak of one host, the later one's keys replace the
     * earlier's.
     */
    public static ClusterView read(List<Source> sources) {
        ClusterDraft draft = new ClusterDraft();
        for (Source source : sources) {
            new ClusterFileReader(source, draft).read();
        }
        return draft.finish();
    }
}
