package dev.berth.formats.amd;

import dev.berth.formats.inventory.Importer;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;

import java.util.regex.Pattern;

/** Reads what {@code rocm-smi} and {@code amd-smi} print, as text or JSON. */
public final class AmdImporter implements Importer {
    private static final int HEAD = 16_384;
    private static final Pattern JSON =
            atLineStart(
                    "\\{\\s*+\"(?:card\\d+|gpu_data)\"\\s*+:",
                    "(?:\\[\\s*+)?\\{\\s*+\"gpu\"\\s*+:\\s*+\\d",
                    "\\{\\s*+\"system\"\\s*+:\\s*+\\{\\s*+\"\\(Topology");
    private static final Pattern ROCM_SMI =
            atLineStart(
                    "==++\\s*+(?:ROCm System|Concise |Link Type between|Weight between)",
                    "GPU\\[\\d+]\\s*+:");
    private static final Pattern AMD_SMI =
            atLineStart(
                    "GPU: \\d++[ \\t]*+$",
                    "(?:ACCESS|WEIGHT|HOPS|LINK TYPE) TABLE:",
                    "\\| AMD-SMI ");

    private static Pattern atLineStart(String... forms) {
        return Pattern.compile("(?m)^[ \\t]*+(?:" + String.join("|", forms) + ")");
    }

    @Override
    public String format() {
        return "rocm-smi or amd-smi output";
    }

    @Override
    public boolean recognises(String text) {
        return starts(JSON, text) || starts(ROCM_SMI, text) || starts(AMD_SMI, text);
    }

    private static boolean starts(Pattern form, String text) {
        return form.matcher(text).region(0, Math.min(text.length(), HEAD)).find();
    }

    @Override
    public void read(Source source, Survey survey) {
        Report report = new Report(source);
        if (starts(JSON, source.text())) {
            AmdJson.read(source, report);
        } else {
            // People paste the output of both tools together.
            if (ROCM_SMI.matcher(source.text()).find()) {
                new RocmSmiText(source, report).read();
            }
            if (AMD_SMI.matcher(source.text()).find()) {
                new AmdSmiText(source, report).read();
            }
        }
        report.addTo(survey);
    }
}
