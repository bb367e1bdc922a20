package dev.berth.cli.place;

import dev.berth.cli.command.Caller;
import dev.berth.formats.BadInputException;
import dev.berth.formats.diagram.HostDiagram;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.portal.pages.Diagrams;
import dev.berth.protocol.ControllerClient;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What {@code --svg} prints. */
final class Pictures {
    static final Flag FLAG =
            Flag.plain(
                    "svg", "Draw the hosts as SVG, up to " + HostDiagram.MOST_HOSTS + " of them");

    private Pictures() {}

    static void refuseWith(Arguments arguments, Flag... others) {
        for (Flag other : others) {
            if (arguments.has(FLAG) && arguments.has(other)) {
                throw new BadInputException(
                        "--svg and " + other.dashed() + " ask for different things; give one");
            }
        }
    }

    /** The hosts named, or with none named all. A placement's parts are stressed. */
    static void print(
            Caller caller,
            Optional<ControllerClient> live,
            ClusterView view,
            List<String> named,
            Optional<Placement> placement) {
        for (String name : named) {
            if (!view.contains(name)) {
                throw new BadInputException(
                        "no host is named " + Texts.quote(name) + "; `berth inventory` lists them");
            }
        }
        List<String> all =
                named.isEmpty() ? view.hosts().stream().map(HostView::name).toList() : named;
        List<HostDiagram> diagrams = new ArrayList<>();
        for (String name : all.subList(0, Math.min(all.size(), HostDiagram.MOST_HOSTS))) {
            diagrams.add(
                    live.flatMap(
                                    controller ->
                                            Diagrams.of(Diagrams.survey(controller, name)).stream()
                                                    .findFirst())
                            .orElseGet(() -> HostDiagram.of(view.host(name)))
                            .marking(
                                    placement
                                            .flatMap(whole -> whole.on(name))
                                            .map(HostPlacement::resources)
                                            .orElse(Resources.NONE)));
        }
        if (diagrams.size() < all.size()) {
            ClusterFiles.printNotes(
                    caller,
                    List.of(
                            "only the first "
                                    + diagrams.size()
                                    + " of "
                                    + all.size()
                                    + " hosts are drawn"));
        }
        caller.print(HostDiagram.stacked(diagrams, all.size()));
    }
}
