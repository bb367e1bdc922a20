package dev.berth.placement.search;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Share;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The clauses that hold: one to a subject, with the site's defaults where the request is silent.
 */
final class Clauses {
    static final List<Quantity> CPUS = List.of(Quantity.CPUS_PER_TASK, Quantity.CPUS_PER_GPU);
    static final List<Quantity> MEMORY =
            List.of(Quantity.MEMORY_PER_HOST, Quantity.MEMORY_PER_CPU, Quantity.MEMORY_PER_GPU);

    private final Map<Object, Clause> bySubject = new LinkedHashMap<>();

    private final Map<Quantity, Long> numbers = new EnumMap<>(Quantity.class);

    Clauses(Request request) {
        for (Clause clause : request.clauses()) {
            bySubject.put(clause.requirement().subject(), clause);
            if (clause.requirement() instanceof Count count) {
                numbers.put(count.quantity(), count.value());
            }
        }
    }

    /** Adds those of the site's clauses that the request neither overrides nor makes pointless. */
    Clauses withDefaults(Request added) {
        if (added.clauses().isEmpty()) {
            return this;
        }
        List<Clause> all = new ArrayList<>();
        for (Clause clause : notOverridden(added).clauses()) {
            all.add(new Clause(clause.requirement(), Origin.site(clause.origin().text())));
        }
        all.addAll(bySubject.values());
        if (!new Clauses(new Request(all)).asksForGpus()) {
            all.removeIf(
                    clause -> needsGpus(clause.requirement()) && !bySubject.containsValue(clause));
        }
        return new Clauses(new Request(all));
    }

    /** Those of some defaults that speak of something else than these clauses do. */
    Request notOverridden(Request defaults) {
        return new Request(
                defaults.clauses().stream()
                        .filter(clause -> !overrides(clause.requirement()))
                        .toList());
    }

    private boolean overrides(Requirement requirement) {
        return switch (requirement) {
            case Count count when CPUS.contains(count.quantity()) -> !about(CPUS).isEmpty();
            case Count count when MEMORY.contains(count.quantity()) -> !about(MEMORY).isEmpty();
            case Devices devices ->
                    all(Devices.class).stream().anyMatch(own -> own.kind().equals(devices.kind()))
                            || (devices.kind().equals(Device.GPU) && asksForGpus());
            case Share _ -> asksForGpus();
            case Option option when option.kind() == Option.Kind.BEST_GPU_LINK ->
                    bySubject.containsKey(Closeness.Between.GPUS);
            case Closeness closeness when closeness.between() == Closeness.Between.GPUS ->
                    bySubject.containsKey(Closeness.Between.GPUS) || has(Option.Kind.BEST_GPU_LINK);
            case Option option when option.kind() == Option.Kind.RELAX_BINDING ->
                    has(Option.Kind.ENFORCE_BINDING);
            default -> bySubject.containsKey(requirement.subject());
        };
    }

    private boolean asksForGpus() {
        return bySubject.containsKey(Share.class)
                || bySubject.containsKey(Quantity.TASKS_PER_GPU)
                || all(Devices.class).stream()
                        .anyMatch(
                                devices ->
                                        devices.kind().equals(Device.GPU)
                                                && devices.alternatives().getFirst().count() > 0);
    }

    /** Whether the requirement means nothing in a request without GPUs. */
    static boolean needsGpus(Requirement requirement) {
        return (requirement instanceof Requirement.DeviceFilter filter
                        && filter.kind().equals(Device.GPU))
                || requirement instanceof Closeness
                || requirement.equals(new Option(Option.Kind.BEST_GPU_LINK))
                || (requirement instanceof Count count
                        && (count.quantity() == Quantity.CPUS_PER_GPU
                                || count.quantity() == Quantity.MEMORY_PER_GPU
                                || count.quantity() == Quantity.GPU_MEMORY));
    }

    Collection<Clause> list() {
        return bySubject.values();
    }

    /** The clauses on any of these subjects. */
    List<Clause> about(List<?> subjects) {
        List<Clause> found = new ArrayList<>();
        for (Object subject : subjects) {
            Clause clause = bySubject.get(subject);
            if (clause != null) {
                found.add(clause);
            }
        }
        return found;
    }

    List<Clause> matching(Predicate<Requirement> test) {
        List<Clause> found = new ArrayList<>();
        for (Clause clause : bySubject.values()) {
            if (test.test(clause.requirement())) {
                found.add(clause);
            }
        }
        return found;
    }

    <T extends Requirement> List<T> all(Class<T> kind) {
        List<T> found = new ArrayList<>();
        for (Clause clause : bySubject.values()) {
            if (kind.isInstance(clause.requirement())) {
                found.add(kind.cast(clause.requirement()));
            }
        }
        return found;
    }

    <T extends Requirement> Optional<T> on(Object subject, Class<T> kind) {
        Clause clause = bySubject.get(subject);
        return clause == null ? Optional.empty() : Optional.of(kind.cast(clause.requirement()));
    }

    /** The number given, or 0. */
    long number(Quantity quantity) {
        return numbers.getOrDefault(quantity, 0L);
    }

    /** As {@link #number}, for what is counted and so fits an int. */
    int count(Quantity quantity) {
        return (int) number(quantity);
    }

    boolean has(Option.Kind kind) {
        return bySubject.containsKey(new Option(kind));
    }

    List<String> names(Names.Selector selector) {
        return on(selector, Names.class).map(Names::names).orElse(List.of());
    }
}
