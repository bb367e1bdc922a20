package dev.berth.scheduler;

import dev.berth.scheduler.job.ArrayPart;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.Dependency;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;

import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePSet;

import java.util.Comparator;
import java.util.stream.Stream;

/**
 * The waiting jobs, filed under what they depend on, so that an end looks only at those that it
 * concerns. Immutable.
 */
record Dependents(TreePSet<Entry> entries, PMap<Name, TreePSet<Long>> singletons) {
    private static final int WHOLE = -1;
    private static final int CORRESPONDING = -2;

    /** {@code index} is an element's, or one of the two constants. */
    record Entry(long target, int index, long dependent) {}

    record Name(long uid, String name) {
        static Name of(Job job) {
            return new Name(job.user().uid(), job.spec().name());
        }
    }

    static final Dependents NONE =
            new Dependents(
                    TreePSet.empty(
                            Comparator.comparingLong(Entry::target)
                                    .thenComparingInt(Entry::index)
                                    .thenComparingLong(Entry::dependent)),
                    HashTreePMap.empty());

    boolean isEmpty() {
        return entries.isEmpty() && singletons.isEmpty();
    }

    Dependents replace(@Nullable Job before, Job after) {
        return (before == null ? this : file(before, false)).file(after, true);
    }

    private Dependents file(Job job, boolean add) {
        Dependencies dependencies = job.spec().conditions().dependencies();
        if (job.state() != State.PENDING || dependencies.isEmpty()) {
            return this;
        }
        TreePSet<Entry> filed = entries;
        PMap<Name, TreePSet<Long>> named = singletons;
        for (Dependency term : dependencies.terms()) {
            if (term.kind() == Dependency.Kind.SINGLETON) {
                Name name = Name.of(job);
                TreePSet<Long> ids = named.getOrDefault(name, TreePSet.empty());
                ids = add ? ids.plus(job.id()) : ids.minus(job.id());
                named = ids.isEmpty() ? named.minus(name) : named.plus(name, ids);
            } else if (!term.failed()) {
                Entry entry =
                        new Entry(
                                term.job(),
                                term.index()
                                        .orElse(
                                                term.kind() == Dependency.Kind.AFTER_CORRESPONDING
                                                        ? CORRESPONDING
                                                        : WHOLE),
                                job.id());
                filed = add ? filed.plus(entry) : filed.minus(entry);
            }
        }
        return new Dependents(filed, named);
    }

    /** Those that wait on the job or the array without naming an element. */
    Stream<Long> onWhole(long id) {
        return between(id, CORRESPONDING, WHOLE);
    }

    /** Those that wait on these elements, by index or by correspondence. */
    Stream<Long> onElements(ArrayPart part) {
        return Stream.concat(
                between(part.array(), CORRESPONDING, CORRESPONDING),
                between(part.array(), part.indices().first(), part.indices().last()));
    }

    /** Only the first of a name can be next. */
    Stream<Long> onName(Name name) {
        return singletons.getOrDefault(name, TreePSet.empty()).stream().limit(1);
    }

    private Stream<Long> between(long target, int first, int last) {
        return entries
                .subSet(new Entry(target, first, 0), new Entry(target, last, Long.MAX_VALUE))
                .stream()
                .map(Entry::dependent);
    }
}
