package dev.berth.formats.tree;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Rewrites JSON as YAML: maps and lists of maps as blocks, and what is in those on one line. */
public final class YamlWriter {
    private static final Pattern PLAIN =
            Pattern.compile("(?:[A-Za-z/][\\w./+ -]*+|\\d++[KMGTP])(?<! )");
    private static final Pattern KEYWORD = Pattern.compile("(?i)true|false|yes|no|on|off|null");

    private final StringBuilder text = new StringBuilder();

    private YamlWriter() {}

    /** {@code firstKey} names a list of maps that comes first, and is never held whole. */
    public static String ofJson(String json, String firstKey) {
        YamlWriter writer = new YamlWriter();
        writer.text.append(firstKey).append(":\n");
        Trees.read(
                        json,
                        "the export",
                        firstKey,
                        item -> writer.block(item.entries(), "  - ", "    "))
                .ifPresent(
                        root ->
                                writer.block(
                                        root.entries().stream()
                                                .filter(entry -> !entry.key().equals(firstKey))
                                                .toList(),
                                        "",
                                        ""));
        return writer.text.toString();
    }

    private void block(List<Node> entries, String first, String indent) {
        String lead = first;
        for (Node entry : entries) {
            text.append(lead).append(string(entry.key())).append(':');
            if (entry.isList() && entry.list().stream().anyMatch(Node::isMap)) {
                entry.list()
                        .forEach(item -> text.append('\n').append(indent + "  - " + flow(item)));
            } else {
                text.append(' ').append(flow(entry));
            }
            text.append('\n');
            lead = indent;
        }
    }

    private static String flow(Node node) {
        if (node.isList()) {
            return node.list().stream()
                    .map(YamlWriter::flow)
                    .collect(Collectors.joining(", ", "[", "]"));
        }
        if (node.isMap()) {
            return node.entries().stream()
                    .map(entry -> string(entry.key()) + ": " + flow(entry))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return node.isQuoted() ? string(node.text()) : node.text();
    }

    private static String string(String value) {
        if (PLAIN.matcher(value).matches() && !KEYWORD.matcher(value).matches()) {
            return value;
        }
        StringBuilder quoted = new StringBuilder("\"");
        for (int at = 0; at < value.length(); at++) {
            char next = value.charAt(at);
            if (next < ' ' || next > '~') {
                quoted.append("\\u%04x".formatted((int) next));
            } else {
                quoted.append(next == '"' || next == '\\' ? "\\" : "").append(next);
            }
        }
        return quoted.append('"').toString();
    }
}
