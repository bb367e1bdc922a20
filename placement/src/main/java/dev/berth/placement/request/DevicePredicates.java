package dev.berth.placement.request;

import dev.berth.placement.hardware.Device;

import java.util.function.Predicate;

/** Reads the languages in which {@link Requirement.DeviceFilter}s are written. Thread-safe. */
public interface DevicePredicates {
    /** Knows no language, so any request with a filter is invalid. */
    DevicePredicates NONE =
            (language, _) -> new Rejected("no reader for " + language + " expressions");

    Compiled compile(String language, String text);

    /** The outcome of reading a predicate. */
    sealed interface Compiled {}

    /**
     * A predicate that always gives the same answer for the same device.
     *
     * @param readsIdentity whether it looks at the UUID or PCI address, so that hosts which are
     *     otherwise alike must be tried one by one
     */
    record Accepted(Predicate<Device> test, boolean readsIdentity) implements Compiled {}

    /** The text is wrong; the message is for the user. */
    record Rejected(String message) implements Compiled {}
}
