package dev.berth.formats.slurm.config;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Names;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One logical line of a Slurm file: its keys and values, and where it stands.
 *
 * @param place where it starts
 * @param settings as written, in order
 */
public record Statement(Place place, List<Setting> settings) {
    /** One {@code Key=value}. Keys match in any case. */
    public record Setting(String key, String value) {
        @Override
        public String toString() {
            return key + "=" + (value.matches(".*\\s.*") ? '"' + value + '"' : value);
        }
    }

    public Statement {
        settings = List.copyOf(settings);
    }

    boolean startsWith(String key) {
        return settings.getFirst().key().equalsIgnoreCase(key);
    }

    /** The last value of the first of these keys that is set. */
    public Optional<String> value(String... keys) {
        for (String key : keys) {
            for (int at = settings.size() - 1; at >= 0; at--) {
                Setting setting = settings.get(at);
                if (setting.key().equalsIgnoreCase(key) && !setting.value().isEmpty()) {
                    return Optional.of(setting.value());
                }
            }
        }
        return Optional.empty();
    }

    /** As {@link #value}, through a reader whose complaints are given this line and the key. */
    <T> Optional<T> read(Function<String, T> reader, String... keys) {
        try {
            return value(keys).map(reader);
        } catch (BadInputException | IllegalArgumentException problem) {
            throw fault(keys[0] + ": " + problem.getMessage());
        }
    }

    /** The names in a list or host list; none if the key is not set. */
    List<String> names(String key) {
        return read(text -> HostLists.expand(text).stream().map(Names::checked).toList(), key)
                .orElse(List.of());
    }

    /** A whole number, or 0 if none of the keys is set. */
    int number(int most, String... keys) {
        return read(text -> Numbers.parse(text, 0, most), keys).orElse(0);
    }

    BadInputException fault(String problem) {
        return place.fault(Texts.printable(problem));
    }

    /** This line with the key set, where it stood or else at the end. */
    public Statement with(String key, Object value) {
        List<Setting> changed = new ArrayList<>(settings);
        changed.replaceAll(
                old ->
                        old.key().equalsIgnoreCase(key)
                                ? new Setting(old.key(), value.toString())
                                : old);
        if (changed.stream().noneMatch(old -> old.key().equalsIgnoreCase(key))) {
            changed.add(new Setting(key, value.toString()));
        }
        return new Statement(place, changed);
    }

    public Statement without(String... keys) {
        List<Setting> kept = new ArrayList<>(settings);
        for (String key : keys) {
            kept.removeIf(setting -> setting.key().equalsIgnoreCase(key));
        }
        return new Statement(place, kept);
    }

    /** This line with what a DEFAULT line sets and it does not. */
    Statement over(List<Setting> defaults) {
        List<Setting> all = new ArrayList<>(settings);
        for (Setting setting : defaults) {
            if (settings.stream().noneMatch(own -> sameSubject(own.key(), setting.key()))) {
                all.add(setting);
            }
        }
        return new Statement(place, all);
    }

    private static boolean sameSubject(String one, String other) {
        return subject(one).equals(subject(other));
    }

    private static String subject(String key) {
        String lower = key.toLowerCase(Locale.ROOT);
        return switch (lower) {
            case "procs" -> "cpus";
            case "socketsperboard" -> "sockets";
            case "features" -> "feature";
            case "defmempernode" -> "defmempercpu";
            default -> lower;
        };
    }

    /** The line as Slurm would read it. */
    public String text() {
        return settings.stream().map(Setting::toString).collect(Collectors.joining(" "));
    }
}
