package dev.berth.placement.hardware;

/** A property of a device, for predicates and same-attribute constraints. */
public sealed interface Attribute {
    record Text(String value) implements Attribute {}

    record Whole(long value) implements Attribute {}

    record Decimal(double value) implements Attribute {}

    record Truth(boolean value) implements Attribute {}
}
