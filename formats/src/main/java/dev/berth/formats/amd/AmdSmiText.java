package dev.berth.formats.amd;

import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** amd-smi's text: indented blocks of keys, the tables of its topology, and its boxed summary. */
final class AmdSmiText {
    private static final Pattern BLOCK = Pattern.compile("GPU: (\\d+)");
    private static final Pattern KEY = Pattern.compile("([A-Z][A-Z0-9_ ]*+):(.*)");
    private static final Pattern BOX_NAME =
            Pattern.compile("\\|\\s*+(" + Card.BUS.pattern() + ")\\s++([^|]*+)\\|.*");
    private static final Pattern BOX_NUMBERS =
            Pattern.compile("\\|\\s*+(\\d++)\\s[^|]*+\\|.*?(?:/(\\d++ [MG]B)|N/A)\\s*+\\|");

    private final Source source;
    private final List<String> lines;
    private final Report report;

    private @Nullable Card card;

    /**
     * The key that holds the lines in hand. It lasts until the next, as pasting may lose indents.
     */
    private String section = "";

    private int sectionIndent;
    private List<String> keys = new ArrayList<>();
    private List<String> previousKeys = List.of();

    AmdSmiText(Source source, Report report) {
        this.source = source;
        this.lines = source.lines();
        this.report = report;
    }

    void read() {
        String table = "";
        Set<Route.Fact> tables = EnumSet.noneOf(Route.Fact.class);
        boolean boxOpen = false;
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at).strip();
            Place place = source.at(at + 1);
            Matcher block = BLOCK.matcher(line);
            Matcher boxed = BOX_NAME.matcher(line);
            if (line.endsWith(" TABLE:")) {
                table = line;
                card = null;
            } else if (!table.isEmpty() && Matrix.isHeader(line)) {
                at = Matrix.read(source, lines, at, table, report);
                tables.add(Route.Fact.of(table));
                table = "";
            } else if (block.matches()) {
                card = report.card(Report.index(block.group(1), place), place);
                section = "";
                previousKeys = keys;
                keys = new ArrayList<>();
            } else if (boxed.matches()) {
                boxed(boxed, ++at);
                boxOpen = true;
            } else if (line.startsWith("+-")) {
                boxOpen = false;
            } else {
                key(line, lines.get(at).indexOf(line), place);
            }
        }
        Place end = source.at(lines.size());
        if (boxOpen || !table.isEmpty()) {
            throw Report.cutShort(end, "within a table");
        }
        if (!tables.isEmpty() && !tables.contains(Route.Fact.TYPE)) {
            throw Report.cutShort(end, "before the LINK TYPE TABLE of amd-smi topology");
        }
        boolean fewerKeys =
                keys.size() < previousKeys.size()
                        && previousKeys.subList(0, keys.size()).equals(keys);
        if (card != null && (keys.isEmpty() || fewerKeys)) {
            throw Report.cutShort(end, "within the last GPU");
        }
        report.checkLastCard(end);
    }

    private void key(String line, int indent, Place place) {
        Matcher entry = KEY.matcher(line);
        if (card == null || !entry.matches()) {
            return;
        }
        String key = entry.group(1);
        keys.add(key);
        if (entry.group(2).isBlank() && (section.isEmpty() || indent <= sectionIndent)) {
            section = key + ".";
            sectionIndent = indent;
        } else {
            card.put(section + key, entry.group(2), place);
        }
    }

    /** A GPU of the summary: its address and name, and on the next line its number and memory. */
    private void boxed(Matcher name, int next) {
        Place place = source.at(Math.min(next + 1, lines.size()));
        Matcher numbers = BOX_NUMBERS.matcher(next < lines.size() ? lines.get(next).strip() : "");
        if (!numbers.matches()) {
            throw Report.cutShort(place, "within the GPU at " + name.group(1));
        }
        Card gpu = report.card(Report.index(numbers.group(1), place), source.at(next));
        gpu.put("bdf", name.group(1), place);
        gpu.put("asic.market_name", name.group(2), place);
        gpu.put("vram.size", Objects.requireNonNullElse(numbers.group(2), ""), place);
    }
}
