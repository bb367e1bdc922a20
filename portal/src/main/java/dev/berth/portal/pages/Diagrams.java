package dev.berth.portal.pages;

import dev.berth.formats.diagram.HostDiagram;
import dev.berth.formats.diagram.Reading;
import dev.berth.formats.host.HostUse;
import dev.berth.formats.slurm.report.LeasedHosts;
import dev.berth.placement.view.Resources;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.HostSurvey;
import dev.berth.protocol.wire.SurveyCall;

import java.util.List;
import java.util.Optional;

/** Draws live hosts with their holders, for pages and commands alike. */
public final class Diagrams {
    private Diagrams() {}

    /** Empty text if the host is no longer in the cluster. */
    public static String of(Visitor visitor, String host, Optional<Resources> chosen) {
        return of(survey(visitor.controller(), host)).stream()
                .findFirst()
                .map(diagram -> diagram.marking(chosen.orElse(Resources.NONE)).svg())
                .orElse("");
    }

    /** One host, or none if there is none of that name. */
    public static HostSurvey survey(ControllerClient controller, String host) {
        return controller
                .hosts()
                .survey(SurveyCall.newBuilder().addHosts(host).setLimit(1).build());
    }

    public static List<HostDiagram> of(HostSurvey survey) {
        return hosts(survey).stream()
                .map(
                        host ->
                                HostDiagram.of(
                                        host,
                                        survey.uses().stream()
                                                .filter(
                                                        use ->
                                                                use.host()
                                                                        .equals(host.view().name()))
                                                .map(
                                                        use ->
                                                                new Reading(
                                                                        use.device(),
                                                                        use.job(),
                                                                        use.allocatedMib(),
                                                                        use.usedMib(),
                                                                        use.loadPercent()))
                                                .toList()))
                .toList();
    }

    public static List<HostUse> hosts(HostSurvey survey) {
        return HostUse.of(survey.page(), survey.jobs(), new LeasedHosts(survey.leases()));
    }
}
