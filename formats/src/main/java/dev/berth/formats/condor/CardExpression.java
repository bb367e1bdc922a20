package dev.berth.formats.condor;

import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Expression;
import dev.berth.formats.condor.classad.Value;
import dev.berth.placement.hardware.Device;

import java.util.List;
import java.util.function.Function;

/** An expression that is asked of one card at a time. */
public record CardExpression(Expression expression) {
    /** A cluster has many cards, and the scheduler waits for each answer. */
    private static final int MAX_STEPS = 50_000;

    private static final List<String> IDENTITY = List.of("Id", "DeviceUuid", "DevicePciBusId");

    /** Whether two cards of one model can get different answers. */
    public boolean readsIdentity() {
        return IDENTITY.stream().anyMatch(expression.references()::contains);
    }

    /** Gives each card's answer. MY and TARGET both mean the card. Thread-safe. */
    public Function<Device, Value> answers() {
        boolean identified = readsIdentity();
        return card -> {
            // Hidden unless named, so that a name made by strcat() cannot tell like hosts apart.
            ClassAd ad =
                    CardAds.of(
                            identified ? card : card.toBuilder().uuid("").pciAddress("").build());
            return expression.evaluateWithin(MAX_STEPS, ad, ad);
        };
    }
}
