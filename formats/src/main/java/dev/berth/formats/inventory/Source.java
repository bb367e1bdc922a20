package dev.berth.formats.inventory;

import dev.berth.formats.text.Texts;

import java.util.List;
import java.util.Optional;

/**
 * One file's text.
 *
 * @param name what messages call it
 * @param hosts the hosts that the user says it describes; empty if they did not say
 */
public record Source(String name, String text, List<String> hosts, Neighbours neighbours) {
    public static final int MAX_BYTES = 128 << 20;

    public Source {
        hosts = List.copyOf(hosts);
    }

    /** A file as it was saved. */
    public static Source of(String name, byte[] content) {
        String printable = Texts.printable(name);
        return new Source(
                printable, Texts.decode(content, printable, MAX_BYTES), List.of(), Neighbours.NONE);
    }

    /** This file, which names no host, as the description of each of these. */
    public Source describing(List<String> hosts) {
        return new Source(name, text, hosts, neighbours);
    }

    public Source among(Neighbours neighbours) {
        return new Source(name, text, hosts, neighbours);
    }

    /** This file without what pasting added to it. Every line keeps its number. */
    public Source cleaned() {
        return new Source(name, PastedText.clean(text), hosts, neighbours);
    }

    /** A file beside this one or included by it, cleaned. */
    public Optional<Source> open(String path) {
        return neighbours.open(path).map(Source::cleaned);
    }

    /** Whether it is plainly Berth's own file, whose comments may quote any tool. */
    public boolean isClusterFile() {
        return text.startsWith("{\"hosts\":")
                || text.startsWith("hosts:")
                || text.contains("\nhosts:");
    }

    /** The lines; line 1 is at index 0. */
    public List<String> lines() {
        return text.lines().toList();
    }

    /** A line, counted from 1, or with 0 the whole file. */
    public Place at(int line) {
        return new Place(name, line);
    }
}
