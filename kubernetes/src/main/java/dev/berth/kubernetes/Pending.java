package dev.berth.kubernetes;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Names that wait to be dealt with, each once however often it is added. Thread-safe. */
final class Pending {
    private final Set<String> names = new LinkedHashSet<>();

    synchronized void add(String name) {
        names.add(name);
    }

    synchronized void addAll(Collection<String> more) {
        names.addAll(more);
    }

    synchronized List<String> take() {
        List<String> taken = List.copyOf(names);
        names.clear();
        return taken;
    }
}
