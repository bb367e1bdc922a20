package dev.berth.kubernetes.claims;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.DevicePredicates;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads CEL selectors for the placer. The CEL library is loaded only when one is met. */
public final class CelPredicates implements DevicePredicates {
    static final String LANGUAGE = "cel";

    private final DevicePredicates others;

    private CelPredicates(DevicePredicates others) {
        this.others = others;
    }

    /** CEL, and the languages that the others read. */
    public static DevicePredicates over(DevicePredicates others) {
        return new CelPredicates(others);
    }

    @Override
    public Compiled compile(String language, String text) {
        return language.equals(LANGUAGE)
                ? Selector.of(text).forPlacer()
                : others.compile(language, text);
    }

    @Override
    public Compiled compile(String language, String text, Supplier<Stream<Device>> devices) {
        return language.equals(LANGUAGE)
                ? compile(language, text)
                : others.compile(language, text, devices);
    }

    @Override
    public List<String> looser(String language, String text) {
        return language.equals(LANGUAGE) ? List.of() : others.looser(language, text);
    }
}
