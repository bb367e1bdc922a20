package dev.berth.scheduler;

import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.User;

import org.jspecify.annotations.Nullable;

import java.util.function.UnaryOperator;

/**
 * Lets jobs share the parts that they have in common, so that a long queue holds each once. It only
 * ever gives back an equal value. Thread-safe: the values are immutable, and a lost write is only a
 * miss.
 */
final class Commons {
    private static final int SLOTS = 1 << 12;

    /** A new value pushes out the one in its slot, so those that vary most are kept apart. */
    private final @Nullable Object[] programs = new Object[SLOTS];

    private final @Nullable Object[] parts = new Object[SLOTS];

    User share(User user) {
        return part(user);
    }

    JobSpec share(JobSpec spec) {
        return new JobSpec(
                spec.name(),
                part(spec.request()),
                part(spec.timeLimit()),
                shared(programs, spec.program(), this::ofSharedParts),
                part(spec.labels()),
                part(spec.conditions()),
                part(spec.array()),
                spec.preferredHosts());
    }

    private Program ofSharedParts(Program program) {
        return new Program(
                program.arguments(),
                part(program.scriptHash()),
                part(program.environmentHash()),
                part(program.directory()),
                program.umask(),
                part(program.streams()),
                program.stopOnFailure(),
                part(program.setup()));
    }

    private <T> T part(T value) {
        return shared(parts, value, UnaryOperator.identity());
    }

    @SuppressWarnings("unchecked") // What equals a T is one.
    private static <T> T shared(@Nullable Object[] slots, T value, UnaryOperator<T> ifNew) {
        // Two slots, or a pair of common values with one slot would never be shared.
        int slot = ((value.hashCode() * 0x9E3779B9) >>> 16) & (SLOTS - 2);
        for (int at = slot; at <= slot + 1; at++) {
            Object known = slots[at];
            if (known != null && known.equals(value)) {
                return (T) known;
            }
        }
        T kept = ifNew.apply(value);
        slots[slot + 1] = slots[slot];
        slots[slot] = kept;
        return kept;
    }
}
