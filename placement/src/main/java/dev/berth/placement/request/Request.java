package dev.berth.placement.request;

import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Option;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;

/**
 * All that a job asks of the hardware. No clauses at all is one task on one CPU.
 *
 * <p>Any list of clauses can be built; the placer says which are invalid. Of two clauses on the
 * same {@linkplain Requirement#subject subject} the later one holds.
 */
public record Request(List<Clause> clauses) {
    public static final Request EMPTY = new Request(List.of());

    public Request {
        clauses = List.copyOf(clauses);
    }

    /** A user's request that was not written as text. */
    public static Request of(Requirement... requirements) {
        return new Request(
                Arrays.stream(requirements)
                        .map(requirement -> new Clause(requirement, Origin.user("")))
                        .toList());
    }

    public Request plus(Clause clause) {
        List<Clause> more = new ArrayList<>(clauses);
        more.add(clause);
        return new Request(more);
    }

    /** The requirements of one kind, in order. */
    public <T extends Requirement> List<T> all(Class<T> kind) {
        List<T> found = new ArrayList<>();
        for (Clause clause : clauses) {
            if (kind.isInstance(clause.requirement())) {
                found.add(kind.cast(clause.requirement()));
            }
        }
        return Collections.unmodifiableList(found);
    }

    /** The number given for a quantity, if any. */
    public OptionalLong count(Quantity quantity) {
        for (Clause clause : clauses.reversed()) {
            if (clause.requirement() instanceof Count count && count.quantity() == quantity) {
                return OptionalLong.of(count.value());
            }
        }
        return OptionalLong.empty();
    }

    /** The names given for a selector; empty if none were. */
    public List<String> names(Names.Selector selector) {
        for (Clause clause : clauses.reversed()) {
            if (clause.requirement() instanceof Names names && names.selector() == selector) {
                return names.names();
            }
        }
        return List.of();
    }

    public boolean has(Option.Kind kind) {
        return all(Option.class).contains(new Option(kind));
    }

    /** A key without origins: requests of one shape get the same decision from the same view. */
    public Shape shape() {
        List<Requirement> requirements = new ArrayList<>(clauses.size());
        for (Clause clause : clauses) {
            requirements.add(clause.requirement());
        }
        return new Shape(requirements);
    }

    /** See {@link Request#shape}. */
    public record Shape(List<Requirement> requirements) {
        public Shape {
            requirements = List.copyOf(requirements);
        }
    }
}
