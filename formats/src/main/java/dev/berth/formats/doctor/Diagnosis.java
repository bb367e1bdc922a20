package dev.berth.formats.doctor;

import dev.berth.formats.answer.Words;
import dev.berth.formats.doctor.Finding.Severity;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Screen;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.JsonWriter;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What the doctor found.
 *
 * @param hosts how many were examined
 * @param notes what was assumed, or could not be checked
 */
public record Diagnosis(int hosts, List<Finding> findings, List<String> notes) {
    private static final int MAX_FIXES_SHOWN = 16;
    private static final int WIDEST = 98;

    public Diagnosis {
        findings = List.copyOf(findings);
        notes = List.copyOf(notes);
    }

    public long errors() {
        return findings.stream().filter(finding -> finding.severity() == Severity.ERROR).count();
    }

    public String json() {
        return JsonWriter.object(
                        json -> {
                            JsonWriter.objects(
                                    json,
                                    "findings",
                                    findings,
                                    finding -> {
                                        json.writeStringProperty(
                                                "severity", finding.severity().word());
                                        json.writeStringProperty(
                                                "host", HostLists.compress(finding.hosts()));
                                        json.writeStringProperty("message", finding.message());
                                        json.writeStringProperty(
                                                "fix", String.join("\n", finding.fixes()));
                                    });
                            JsonWriter.strings(json, "notes", notes);
                        })
                + "\n";
    }

    public String text() {
        return text(Screen.PIPE);
    }

    /** The lines of a fix are never broken, since they are to be copied into a file. */
    public String text(Screen screen) {
        List<String> lines = new ArrayList<>();
        for (Finding finding : findings) {
            lines.add(
                    screen.paint(finding.severity().word())
                            + (finding.hosts().isEmpty()
                                    ? ""
                                    : " on " + Texts.printable(Words.hosts(finding.hosts()))));
            lines.addAll(
                    wrapped(
                            Texts.printable(finding.message()),
                            Math.min(WIDEST, screen.columns())));
            finding.fixes().stream()
                    .limit(MAX_FIXES_SHOWN)
                    .flatMap(String::lines)
                    .forEach(line -> lines.add("  " + Texts.printable(line)));
            if (finding.fixes().size() > MAX_FIXES_SHOWN) {
                lines.add(
                        "  ... and "
                                + (finding.fixes().size() - MAX_FIXES_SHOWN)
                                + " more; --json has them all");
            }
            lines.add("");
        }
        String examined = Words.count(hosts, "host");
        lines.add(
                findings.isEmpty()
                        ? "No faults found on " + examined + "."
                        : "%s and %s on %s examined."
                                .formatted(
                                        Words.count(errors(), "error"),
                                        Words.count(findings.size() - errors(), "warning"),
                                        examined));
        notes.forEach(note -> lines.add(screen.fit("Note: " + Texts.printable(note))));
        return String.join("\n", lines) + "\n";
    }

    private static List<String> wrapped(String message, int width) {
        return Pattern.compile("\\S.{0," + (width - 3) + "}(?=\\s|$)|\\S++")
                .matcher(message)
                .results()
                .map(part -> "  " + part.group())
                .toList();
    }
}
