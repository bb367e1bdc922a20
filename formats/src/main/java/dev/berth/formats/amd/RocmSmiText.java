package dev.berth.formats.amd;

import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** rocm-smi's text: sections under ruled titles, holding labelled lines or a table. */
final class RocmSmiText {
    private static final Pattern FACT = Pattern.compile("GPU\\[(\\d+)]\\s*+:\\s*+([^:]*+):?(.*)");
    private static final Pattern DEVICE_ID = Pattern.compile("0x\\p{XDigit}{4}\\b");

    private final Source source;
    private final List<String> lines;
    private final Report report;

    private String title = "";
    private List<String> columns = List.of();

    /** Whether the text could end here: nothing else says how many GPUs there are. */
    private boolean closed;

    private boolean awaitsTypes;

    RocmSmiText(Source source, Report report) {
        this.source = source;
        this.lines = source.lines();
        this.report = report;
    }

    void read() {
        boolean counted = false;
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at).strip();
            Place place = source.at(at + 1);
            Matcher fact = FACT.matcher(line);
            if (line.startsWith("==")) {
                rule(line.replace("=", "").strip());
            } else if (fact.matches()) {
                report.card(Report.index(fact.group(1), place), place)
                        .put(fact.group(2).strip(), fact.group(3), place);
                closed = counted;
            } else if (Matrix.isHeader(line)) {
                at = Matrix.read(source, lines, at, title, report);
                Route.Fact shown = Route.Fact.of(title);
                awaitsTypes = shown == Route.Fact.WEIGHT || shown == Route.Fact.HOPS;
                counted = true;
                closed = true;
            } else if (title.startsWith("Concise")
                    || title.endsWith("Interface")
                    || title.isEmpty()) {
                row(Matrix.words(line), place);
            }
        }
        Place end = source.at(lines.size());
        if (!closed || awaitsTypes) {
            throw Report.cutShort(end, "before the line \"End of ROCm SMI Log\"");
        }
        if (!title.startsWith("End of")) {
            report.checkLastCard(end);
        }
    }

    private void rule(String text) {
        if (text.isEmpty()) {
            closed = !report.isEmpty();
            return;
        }
        title = text;
        columns = List.of();
        closed = text.startsWith("End of");
        awaitsTypes &= !closed;
    }

    /** A line of the plain table or of --showhw's. */
    private void row(List<String> words, Place place) {
        if (words.size() < 4) {
            return;
        }
        if (words.getFirst().equals("GPU") || words.getFirst().equals("Device")) {
            columns = words;
        } else if (!columns.isEmpty() && words.getFirst().matches("\\d+")) {
            Card card = report.card(Report.index(words.getFirst(), place), place);
            int id = columns.indexOf("DID");
            if (id > 0 && id < words.size()) {
                card.put("device id", words.get(id), place);
            } else if (columns.contains("IDs")) {
                Matcher found = DEVICE_ID.matcher(String.join(" ", words));
                card.put("device id", found.find() ? found.group() : "", place);
            }
            words.stream()
                    .filter(Card.BUS.asMatchPredicate())
                    .forEach(bus -> card.put("pci bus", bus, place));
            closed = false;
        }
    }
}
