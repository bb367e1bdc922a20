package dev.berth.portal.pages;

import dev.berth.formats.answer.PlacementText;
import dev.berth.formats.answer.Words;
import dev.berth.formats.diagram.HostDiagram;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.portal.web.Visitor;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A placement: its first hosts drawn, and more of them listed. */
public record PlacedView(String title, List<Part> drawn, List<Part> listed, String rest) {
    private static final int MAX_DRAWN = 2;
    private static final int MAX_LISTED = 30;

    /** {@code svg} is empty for a host that is only listed. */
    public record Part(String host, String link, String summary, String svg) {}

    /**
     * If it {@code isPast}, the hosts are drawn idle, since today's holders were not its
     * neighbours.
     */
    static PlacedView of(Visitor visitor, String title, Placement placement, boolean isPast) {
        List<String> names = placement.hostNames();
        int shown = Math.min(names.size(), MAX_DRAWN + MAX_LISTED);
        ClusterView view = visitor.controller().cluster(names.subList(0, shown));
        List<Part> drawn = new ArrayList<>();
        List<Part> listed = new ArrayList<>();
        for (HostPlacement part : placement.hosts().subList(0, shown)) {
            String host = part.host();
            if (!view.contains(host)) {
                listed.add(new Part(host, "", "It has left the cluster.", ""));
                continue;
            }
            String summary =
                    (part.tasks().size() > 1 ? Words.count(part.tasks().size(), "task") + ", " : "")
                            + PlacementText.summary(
                                    view.host(host).host().hardware(), part.resources());
            String link = "/hosts/" + Visitor.encode(host);
            if (drawn.size() < MAX_DRAWN) {
                drawn.add(
                        new Part(
                                host,
                                link,
                                summary,
                                isPast
                                        ? HostDiagram.of(
                                                        ClusterView.empty(view.cluster())
                                                                .host(host))
                                                .marking(part.resources())
                                                .svg()
                                        : Diagrams.of(
                                                visitor, host, Optional.of(part.resources()))));
            } else {
                listed.add(new Part(host, link, summary, ""));
            }
        }
        return new PlacedView(
                title,
                drawn,
                listed,
                shown == names.size()
                        ? ""
                        : "And " + Words.hosts(names.subList(shown, names.size())) + ".");
    }
}
