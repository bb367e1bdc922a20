package dev.berth.scheduler;

import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

import java.util.AbstractSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Builds persistent trees from lists in linear time. The library does so only for sorted sets and
 * maps, of which it reads nothing but the order and the items; a real one would cost as much again.
 */
final class Trees {
    private Trees() {}

    /** Sorts the list, whose items must differ. */
    static <T extends Comparable<T>> TreePSet<T> set(List<T> items) {
        items.sort(null);
        return TreePSet.fromSortedSet(
                new TreeSet<T>() {
                    private static final long serialVersionUID = 1;

                    @Override
                    public Iterator<T> iterator() {
                        return items.iterator();
                    }

                    @Override
                    public int size() {
                        return items.size();
                    }
                });
    }

    /** The keys must rise. */
    static <K extends Comparable<K>, V> TreePMap<K, V> map(List<Map.Entry<K, V>> entries) {
        return TreePMap.fromSortedMap(
                new TreeMap<K, V>() {
                    private static final long serialVersionUID = 1;

                    @Override
                    public Set<Map.Entry<K, V>> entrySet() {
                        return new AbstractSet<>() {
                            @Override
                            public Iterator<Map.Entry<K, V>> iterator() {
                                return entries.iterator();
                            }

                            @Override
                            public int size() {
                                return entries.size();
                            }
                        };
                    }

                    @Override
                    public int size() {
                        return entries.size();
                    }
                });
    }
}
