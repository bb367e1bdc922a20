package dev.berth.portal.pages;

import dev.berth.formats.answer.PlacementText;
import dev.berth.formats.host.HostUse;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.Resources;
import dev.berth.portal.web.Problem;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.Enforcement;
import dev.berth.protocol.GpuUse;
import dev.berth.protocol.HostSurvey;

import java.util.List;

/** One host in full. {@code diagram} is SVG from our own writer, which escapes all text. */
public record HostPage(HostRow row, String diagram, List<GpuUse> uses, Enforcement enforcement) {
    private static final int MOST_JOBS = 200;

    static HostPage of(Visitor visitor) {
        String name = visitor.http().pathParam("name");
        HostSurvey survey = Diagrams.survey(visitor.controller(), name);
        HostUse host =
                Diagrams.hosts(survey).stream()
                        .findFirst()
                        .orElseThrow(
                                () -> Problem.notFound("no host is named " + Texts.quote(name)));
        return new HostPage(
                new HostRow(host),
                Diagrams.of(survey).getFirst().svg(),
                survey.uses(),
                Enforcement.on(
                        host.view().host(),
                        survey.page().cluster(),
                        visitor.controller().hosts().enforcement()));
    }

    public List<DeviceTile> devices() {
        return row.host().devices().stream()
                .map(device -> DeviceTile.of(row.host(), device))
                .toList();
    }

    public List<HostUse.Holding> jobs() {
        return row.host().holdings().stream().limit(MOST_JOBS).toList();
    }

    public int unlistedJobs() {
        return Math.max(0, row.host().holdings().size() - MOST_JOBS);
    }

    public String held(Resources resources) {
        return PlacementText.summary(row.host().view().host().hardware(), resources);
    }

    /** A line for each job or stray process that was measured on the device. */
    public List<String> use(Device device) {
        return uses.stream()
                .filter(use -> use.device().equals(device.name()))
                .map(
                        use ->
                                (use.job() == 0 ? "" : "job " + use.job() + ": ")
                                        + Sizes.approximateMib(use.usedMib())
                                        + (use.allocatedMib() > 0
                                                ? " of " + Sizes.approximateMib(use.allocatedMib())
                                                : "")
                                        + (use.loadPercent().isPresent()
                                                ? ", load " + use.loadPercent().getAsInt() + "%"
                                                : "")
                                        + (use.note(Durations::print).isEmpty()
                                                ? ""
                                                : ", " + use.note(Durations::print)))
                .toList();
    }
}
