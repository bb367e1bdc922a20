package dev.berth.formats.condor.submit;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * One job's commands, expanded. An empty value counts as none.
 *
 * @param custom the +Name attributes
 * @param place that of its queue statement
 */
record Commands(Map<Key, Setting> settings, List<Setting> custom, String place) {
    static Commands of(Macros macros, String place) {
        Map<Key, Setting> settings = new EnumMap<>(Key.class);
        List<Setting> custom = new ArrayList<>();
        List<Setting> all = macros.settings();
        for (Setting setting : all) {
            Keys.requireSupported(setting, macros);
            Optional<Key> key = Keys.command(setting.key());
            if (key.isPresent() || Keys.attribute(setting.key()).isPresent()) {
                Setting expanded = setting.withValue(setting.read(macros::expand).strip());
                key.ifPresentOrElse(
                        known ->
                                settings.merge(
                                        known,
                                        expanded,
                                        (earlier, later) ->
                                                known.aliases.contains(Macros.folded(later.key()))
                                                        ? earlier
                                                        : later),
                        () -> custom.add(expanded));
            }
        }
        settings.values().removeIf(setting -> setting.value().isEmpty());
        custom.removeIf(setting -> setting.value().isEmpty());
        for (Setting setting : settings.containsKey(Key.REQUEST_GPUS) ? List.<Setting>of() : all) {
            if (Keys.isSingularGpu(setting.key())) {
                throw setting.fault("there is no such command; did you mean request_gpus?");
            }
        }
        return new Commands(settings, custom, place);
    }

    Optional<Setting> get(Key key) {
        return Optional.ofNullable(settings.get(key));
    }

    <T> Optional<T> read(Key key, Function<String, T> reader) {
        return get(key).map(setting -> setting.read(reader));
    }

    boolean isTrue(Key key, boolean otherwise) {
        return read(key, Constants::truth).orElse(otherwise);
    }
}
