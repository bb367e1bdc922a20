package dev.berth.cli.packaging;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A topic in roff. */
final class ManPage {
    private final StringBuilder page = new StringBuilder();
    private String section = "";

    private ManPage() {}

    static String of(Topic topic, String version, String date) {
        return new ManPage().write(topic, version, date);
    }

    private String write(Topic topic, String version, String date) {
        page.append(
                ".TH %s 1 %s \"Berth %s\" \"Berth Manual\"\n.nh\n.ad l\n"
                        .formatted(escape(topic.name().toUpperCase(Locale.ROOT)), date, version));
        enter("NAME");
        line(topic.name() + " - " + topic.summary());

        List<String> paragraphs = new ArrayList<>(List.of(topic.help().split("\n\n+", -1)));
        String usage =
                paragraphs.stream()
                        .filter(text -> text.startsWith(Topic.USAGE))
                        .findFirst()
                        .orElseThrow();
        paragraphs.remove(usage);
        enter("SYNOPSIS");
        for (String form : usage.substring(Topic.USAGE.length()).lines().toList()) {
            line(form.strip());
            page.append(".br\n");
        }
        page.setLength(page.length() - ".br\n".length());
        paragraphs.stream()
                .filter(text -> !text.isBlank())
                .forEach(text -> paragraph(text.lines().toList()));

        List<String> others = new ArrayList<>(topic.children().stream().map(Topic::name).toList());
        if (!topic.name().equals("berth")) {
            others.addFirst("berth");
        }
        enter("SEE ALSO");
        line(others.stream().map(name -> name + "(1)").collect(Collectors.joining(", ")));
        return page.toString();
    }

    private void paragraph(List<String> lines) {
        String first = lines.getFirst();
        if (first.matches("Examples?:")) {
            enter("EXAMPLES");
            verbatim(lines.subList(1, lines.size()));
            return;
        }
        List<Topic.Row> rows = Topic.Row.in(lines);
        boolean hasHeading = !first.startsWith(" ") && first.endsWith(":");
        boolean isTable =
                !rows.isEmpty()
                        && lines.stream()
                                .skip(hasHeading ? 1 : 0)
                                .allMatch(line -> line.startsWith(" "))
                        && rows.stream().allMatch(row -> row.term().matches("-.*|[\\w, ]+"));
        if (isTable) {
            enter(rows.getFirst().term().startsWith("-") ? "OPTIONS" : "COMMANDS");
            if (hasHeading && !first.equals("Flags:")) {
                page.append(".SS ")
                        .append(escape(first.substring(0, first.length() - 1)))
                        .append('\n');
            }
            for (Topic.Row row : rows) {
                page.append(".TP\n\\fB").append(escape(row.term())).append("\\fR\n");
                line(row.meaning());
            }
            return;
        }
        enter(
                section.equals("SYNOPSIS") || section.equals("DESCRIPTION")
                        ? "DESCRIPTION"
                        : "NOTES");
        if (lines.stream().allMatch(line -> line.startsWith(" "))) {
            verbatim(lines);
            return;
        }
        boolean wasIndented = false;
        for (String line : lines) {
            if (wasIndented || line.startsWith(" ")) {
                page.append(".br\n");
            }
            wasIndented = line.startsWith(" ");
            line(line.strip());
        }
    }

    private void enter(String heading) {
        if (!heading.equals(section)) {
            page.append(".SH ").append(heading).append('\n');
        } else if (!heading.equals("OPTIONS") && !heading.equals("COMMANDS")) {
            page.append(".PP\n");
        }
        section = heading;
    }

    private void verbatim(List<String> lines) {
        page.append(".nf\n");
        String.join("\n", lines).stripIndent().lines().forEach(this::line);
        page.append(".fi\n");
    }

    private void line(String text) {
        page.append(text.startsWith(".") ? "\\&" : "").append(escape(text)).append('\n');
    }

    /**
     * What is copied from a page must work in a shell, so no character may become a prettier one.
     */
    private static String escape(String text) {
        return text.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq")
                .replace("`", "\\(ga")
                .replace("~", "\\(ti")
                .replace("^", "\\(ha");
    }
}
