package dev.berth.kubernetes.nodes;

import io.fabric8.kubernetes.api.model.Quantity;

import org.jspecify.annotations.Nullable;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;

/** Reads Kubernetes' lists of resources. */
final class ResourceLists {
    static final String CPU = "cpu";
    static final String MEMORY = "memory";
    static final String DISK = "ephemeral-storage";
    static final long MIB = 1L << 20;
    static final long MILLIS_PER_CPU = 1000;

    /** More than any node has, and so little that the sum over a node's pods does not overflow. */
    private static final BigDecimal MOST = BigDecimal.valueOf(1L << 50);

    private ResourceLists() {}

    static Size size(Map<String, Quantity> resources) {
        return new Size(
                of(resources.get(CPU), MILLIS_PER_CPU),
                of(resources.get(MEMORY), 1),
                of(resources.get(DISK), 1));
    }

    /** The quantity in so many parts to the unit, rounded up as Kubernetes does; 0 if absent. */
    static long of(@Nullable Quantity quantity, long parts) {
        if (quantity == null) {
            return 0;
        }
        return quantity.getNumericalAmount()
                .multiply(BigDecimal.valueOf(parts))
                .min(MOST)
                .max(BigDecimal.ZERO)
                .setScale(0, RoundingMode.CEILING)
                .longValue();
    }

    /** The first list, with what it lacks taken from the second. */
    static Map<String, Quantity> orElse(
            @Nullable Map<String, Quantity> first, @Nullable Map<String, Quantity> second) {
        Map<String, Quantity> both = new HashMap<>(second == null ? Map.of() : second);
        if (first != null) {
            both.putAll(first);
        }
        return both;
    }
}
