package dev.berth.formats.slurm.config;

import dev.berth.formats.inventory.Source;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads configuration files with what they include. No file is read twice. */
final class Includes {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_FILES = 20_000;

    private final Set<String> seen = new HashSet<>();
    private final List<Flaw> flaws;
    private final Set<String> notes;
    private String clusterName = "";

    Includes(List<Flaw> flaws, Set<String> notes) {
        this.flaws = flaws;
        this.notes = notes;
    }

    List<Statement> read(Source source) {
        List<Statement> statements = new ArrayList<>();
        read(List.of(source), statements);
        return statements;
    }

    /** {@code chain} is the file to read, and then the files that led to it. */
    private void read(List<Source> chain, List<Statement> statements) {
        Source source = chain.getFirst();
        if (!seen.add(chain.getLast().hosts() + source.text())) {
            return;
        }
        for (Statement statement : Statements.parse(source)) {
            if (statement.startsWith("ClusterName")) {
                clusterName = statement.value("ClusterName").orElse("").toLowerCase(Locale.ROOT);
            }
            if (statement.startsWith(Statements.INCLUDE)) {
                open(statement, chain)
                        .ifPresent(found -> read(deeper(statement, found, chain), statements));
            } else {
                statements.add(statement);
            }
        }
    }

    private List<Source> deeper(Statement include, Source found, List<Source> chain) {
        if (chain.stream().anyMatch(outer -> outer.text().equals(found.text()))) {
            throw include.fault(found.name() + " includes itself; remove this line");
        }
        if (chain.size() == MAX_DEPTH || seen.size() >= MAX_FILES) {
            throw include.fault(
                    "too many includes; the limits are %d levels and %d files"
                            .formatted(MAX_DEPTH, MAX_FILES));
        }
        return Stream.concat(Stream.of(found), chain.stream()).toList();
    }

    private Optional<Source> open(Statement include, List<Source> chain) {
        String path = include.value(Statements.INCLUDE).orElse("").replace("%c", clusterName);
        // Files copied from a cluster keep their absolute paths, so try ever shorter endings.
        String ending = path;
        for (int tries = 0; tries < MAX_DEPTH && !ending.isEmpty(); tries++) {
            for (Source from : List.of(chain.getFirst(), chain.getLast())) {
                Optional<Source> found = from.open(ending);
                if (found.isPresent()) {
                    if (!ending.equals(path)) {
                        notes.add("Read " + found.get().name() + " in place of " + path + ".");
                    }
                    return found;
                }
            }
            ending = ending.contains("/") ? ending.substring(ending.indexOf('/') + 1) : "";
        }
        flaws.add(
                new Flaw(
                        include.place(),
                        false,
                        List.of(),
                        "The included file "
                                + Texts.quote(path)
                                + " was not found, so whatever it declares is missing.",
                        path.contains("*")
                                ? "wildcards are not expanded; give each file with --cluster"
                                : "put a copy beside this file"));
        return Optional.empty();
    }
}
