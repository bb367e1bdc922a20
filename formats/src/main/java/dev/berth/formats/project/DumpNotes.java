package dev.berth.formats.project;

import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What an import could not carry over. Lines that lose the same thing share a note. */
final class DumpNotes {
    private static final int MAX_NAMED = 8;

    private final Map<String, Map<String, String>> placesByName = new LinkedHashMap<>();

    void add(DumpLine line, String loss) {
        add(line.name(), line.place(), loss);
    }

    void add(String name, String place, String loss) {
        placesByName.computeIfAbsent(loss, _ -> new LinkedHashMap<>()).putIfAbsent(name, place);
    }

    List<String> all() {
        List<String> notes = new ArrayList<>();
        placesByName.forEach(
                (loss, places) ->
                        notes.add(
                                places.values().iterator().next()
                                        + ": "
                                        + loss
                                        + " ("
                                        + places.keySet().stream()
                                                .limit(MAX_NAMED)
                                                .map(Texts::shorten)
                                                .collect(Collectors.joining(", "))
                                        + (places.size() > MAX_NAMED
                                                ? " and " + (places.size() - MAX_NAMED) + " more"
                                                : "")
                                        + ")"));
        return notes;
    }
}
