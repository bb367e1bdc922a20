package dev.berth.formats.diagram;

import dev.berth.formats.answer.Words;
import dev.berth.formats.host.HostUse;
import dev.berth.formats.slurm.report.LeasedHosts;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.List;

/**
 * A host's wiring and what is held on it, as an SVG element that follows light and dark, and
 * scales. Immutable.
 */
public final class HostDiagram {
    /** The most hosts in one picture. */
    public static final int MOST_HOSTS = 16;

    private final HostUse host;
    private final List<Reading> readings;
    private final Resources chosen;

    private HostDiagram(HostUse host, List<Reading> readings, Resources chosen) {
        this.host = host;
        this.readings = List.copyOf(readings);
        this.chosen = chosen;
    }

    /** What is taken is shown as in use, by nobody in particular. */
    public static HostDiagram of(HostView host) {
        return of(new HostUse(host, host.free(), List.of(), new LeasedHosts(List.of())), List.of());
    }

    public static HostDiagram of(HostUse host, List<Reading> readings) {
        return new HostDiagram(host, readings, Resources.NONE);
    }

    /** Stresses one placement, whether or not a job holds it. */
    public HostDiagram marking(Resources chosen) {
        return new HostDiagram(host, readings, chosen);
    }

    /** It may stand in a page, or be a file by itself. */
    public String svg() {
        return stacked(List.of(this), 1);
    }

    /** One under another. The picture says so if they are not all of the {@code total}. */
    public static String stacked(List<HostDiagram> diagrams, int total) {
        List<HostDiagram> shown = diagrams.stream().limit(MOST_HOSTS).toList();
        Canvas hosts = new Canvas();
        List<String> descriptions = new ArrayList<>();
        double height = 0;
        for (HostDiagram diagram : shown) {
            Drawing drawing = new Drawing(Scene.of(diagram.host, diagram.readings, diagram.chosen));
            hosts.open("g", "transform", Canvas.steps("translate(0", height, ")"))
                    .add(drawing.canvas())
                    .close("g");
            descriptions.add(diagram.host.view().name() + ": " + drawing.description());
            height += drawing.height();
        }
        if (total > shown.size() || total == 0) {
            String note =
                    total == 0
                            ? "There are no hosts."
                            : "These are the first " + shown.size() + " of " + total + " hosts.";
            hosts.text("d-ink d-name", Drawing.MARGIN, height + 24, note, Drawing.WIDTH);
            descriptions.add(note);
            height += 40;
        }
        return new Canvas()
                .open(
                        "svg",
                        "xmlns",
                        "http://www.w3.org/2000/svg",
                        "class",
                        "d-host",
                        "role",
                        "img",
                        "width",
                        Drawing.WIDTH,
                        "viewBox",
                        Canvas.steps(0, 0, Drawing.WIDTH, height),
                        "height",
                        height,
                        "style",
                        "width:100%;height:auto;max-width:1280px")
                .words(
                        "title",
                        shown.isEmpty()
                                ? "No hosts"
                                : "The wiring of "
                                        + Words.hosts(
                                                shown.stream()
                                                        .map(diagram -> diagram.host.view().name())
                                                        .toList()))
                .words("desc", String.join(" ", descriptions))
                .words("style", Theme.STYLE)
                .box("d-page", new Box(0, 0, Drawing.WIDTH, height), 10)
                .add(hosts)
                .close("svg")
                .toString();
    }
}
