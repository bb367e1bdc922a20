package dev.berth.portal.pages;

import dev.berth.formats.answer.Words;
import dev.berth.formats.doctor.Diagnosis;
import dev.berth.formats.doctor.Doctor;
import dev.berth.formats.doctor.Finding;
import dev.berth.formats.doctor.Holders;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** What {@code berth doctor} finds on the live cluster. {@code more} findings were left out. */
public record DoctorPage(
        String hosts, long errors, long warnings, List<Item> items, int more, List<String> notes) {
    private static final int MAX_FINDINGS = 100;
    private static final int MAX_FIXES = 16;

    /** {@code link} is to the first of its hosts, or empty. */
    public record Item(
            JobTable.Badge severity, String hosts, String link, String message, String fixes) {}

    static DoctorPage of(Visitor visitor) {
        ControllerClient controller = visitor.controller();
        Diagnosis diagnosis =
                Doctor.examine(
                        controller.cluster(),
                        new Holders(
                                controller.jobs(JobQuery.ACTIVE).jobs(),
                                controller.leases().current()));
        List<Finding> findings = diagnosis.findings();
        return new DoctorPage(
                JobTable.count(diagnosis.hosts()),
                diagnosis.errors(),
                findings.size() - diagnosis.errors(),
                findings.stream()
                        .sorted(Comparator.comparing(Finding::severity))
                        .limit(MAX_FINDINGS)
                        .map(DoctorPage::item)
                        .toList(),
                Math.max(0, findings.size() - MAX_FINDINGS),
                diagnosis.notes());
    }

    private static Item item(Finding finding) {
        List<String> hosts = finding.hosts();
        List<String> fixes = finding.fixes();
        return new Item(
                switch (finding.severity()) {
                    case ERROR -> new JobTable.Badge("error", "bad");
                    case WARNING -> new JobTable.Badge("warning", "wait");
                },
                hosts.isEmpty() ? "" : Words.hosts(hosts),
                hosts.isEmpty() ? "" : "/hosts/" + Visitor.encode(hosts.getFirst()),
                finding.message(),
                fixes.stream()
                        .limit(MAX_FIXES)
                        .collect(
                                Collectors.joining(
                                        "\n",
                                        "",
                                        fixes.size() > MAX_FIXES
                                                ? "\n… and " + (fixes.size() - MAX_FIXES) + " more"
                                                : "")));
    }
}
