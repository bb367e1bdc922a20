package dev.berth.placement.request;

import dev.berth.placement.hardware.Device;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads the languages in which {@link Requirement.DeviceFilter}s are written. Thread-safe. */
public interface DevicePredicates {
    /** Knows no language, so any request with a filter is invalid. */
    DevicePredicates NONE =
            (language, _) -> new Rejected("no reader for " + language + " expressions");

    Compiled compile(String language, String text);

    /** As the other, but may also reject a property that none of the cluster's devices has. */
    default Compiled compile(String language, String text, Supplier<Stream<Device>> devices) {
        return compile(language, text);
    }

    /** Predicates that ask a little less than this one, to be tried as suggestions. */
    default List<String> looser(String language, String text) {
        return List.of();
    }

    /** The outcome of reading a predicate. */
    sealed interface Compiled {}

    /**
     * A predicate that always gives the same answer for the same device.
     *
     * @param readsIdentity whether it looks at what {@link Device#anonymous} leaves out, so that
     *     hosts which are otherwise alike must be tried one by one
     */
    record Accepted(Predicate<Device> test, boolean readsIdentity) implements Compiled {}

    /** The text is wrong; the message is for the user. */
    record Rejected(String message) implements Compiled {}
}
