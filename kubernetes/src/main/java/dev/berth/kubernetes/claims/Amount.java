package dev.berth.kubernetes.claims;

import io.fabric8.kubernetes.api.model.Quantity;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;

/** A Kubernetes quantity, equal to another of the same size however each was written. */
record Amount(BigDecimal value) implements Comparable<Amount> {
    private static final Pattern FORM =
            Pattern.compile(
                    "[+-]?(\\d{1,40}(\\.\\d{0,40})?|\\.\\d{1,40})([KMGTPE]i|[numkMGTPE]|[eE][+-]?\\d{1,2})?");

    Amount {
        value = value.stripTrailingZeros();
    }

    static Optional<Amount> parse(String text) {
        return FORM.matcher(text).matches()
                ? Optional.of(new Amount(new Quantity(text).getNumericalAmount()))
                : Optional.empty();
    }

    boolean isInteger() {
        return value.scale() <= 0 && value.toBigInteger().bitLength() < Long.SIZE;
    }

    @Override
    public int compareTo(Amount other) {
        return value.compareTo(other.value);
    }
}
