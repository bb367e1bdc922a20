package dev.berth.placement.view;

import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Set;

/** A few names in the order given. Immutable, and far cheaper to copy than a hashed set. */
final class NameSet extends AbstractSet<String> {
    private static final NameSet EMPTY = new NameSet(new String[0]);

    private final String[] names;

    private NameSet(String[] names) {
        this.names = names;
    }

    static NameSet of(Set<String> names) {
        if (names instanceof NameSet known) {
            return known;
        }
        return names.isEmpty() ? EMPTY : new NameSet(names.toArray(new String[0]));
    }

    NameSet plus(NameSet other) {
        if (isEmpty()) {
            return other;
        }
        String[] more = other.minus(this).names;
        if (more.length == 0) {
            return this;
        }
        String[] both = Arrays.copyOf(names, names.length + more.length);
        System.arraycopy(more, 0, both, names.length, more.length);
        return new NameSet(both);
    }

    NameSet minus(NameSet other) {
        if (isEmpty() || other.isEmpty()) {
            return this;
        }
        String[] rest = new String[names.length];
        int count = 0;
        for (String name : names) {
            if (!other.contains(name)) {
                rest[count++] = name;
            }
        }
        return count == names.length ? this : new NameSet(Arrays.copyOf(rest, count));
    }

    @Override
    public boolean contains(Object wanted) {
        if (wanted instanceof String text) {
            int hash = text.hashCode();
            for (String name : names) {
                if (name.hashCode() == hash && name.equals(text)) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public Iterator<String> iterator() {
        return Arrays.asList(names).iterator();
    }

    @Override
    public int size() {
        return names.length;
    }
}
