package dev.berth.formats.condor.config;

import dev.berth.formats.inventory.JsonDocuments;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.tree.Node;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Reads ads that were printed with -json. */
final class JsonAds {
    private static final String OPEN = "/Expr(";
    private static final String CLOSE = ")/";

    private JsonAds() {}

    static List<ListedAd> read(Source source) {
        List<ListedAd> ads = new ArrayList<>();
        for (Node ad : JsonDocuments.read(source).oneOrMore()) {
            List<ListedAd.Entry> entries = new ArrayList<>();
            for (Node entry : ad.entries()) {
                entries.add(
                        new ListedAd.Entry(
                                entry.key(), expression(entry), JsonDocuments.place(entry)));
            }
            if (!entries.isEmpty()) {
                ads.add(new ListedAd(entries));
            }
        }
        return ads;
    }

    private static String expression(Node node) {
        if (node.isList()) {
            return node.list().stream()
                    .map(JsonAds::expression)
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (node.isMap()) {
            return node.entries().stream()
                    .map(entry -> entry.key() + "=" + expression(entry))
                    .collect(Collectors.joining(";", "[", "]"));
        }
        if (!node.isScalar()) {
            return "undefined";
        }
        String text = node.text();
        if (text.startsWith(OPEN) && text.endsWith(CLOSE)) {
            return text.substring(OPEN.length(), text.length() - CLOSE.length());
        }
        return node.isQuoted() ? "\"" + text.replace("\"", "\\\"").replace('\n', ' ') + "\"" : text;
    }
}
