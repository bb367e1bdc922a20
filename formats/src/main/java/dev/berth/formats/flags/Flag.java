package dev.berth.formats.flags;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One option of a command. Names are written without dashes, and the long name identifies it.
 *
 * @param label what help calls the value, such as SIZE
 * @param description one line for help; a flag without one is accepted but not listed
 * @param refusal why using the flag is an error; empty if it is not
 */
public record Flag(
        String name,
        Optional<Character> shortName,
        List<String> aliases,
        Value value,
        String label,
        String description,
        String refusal) {
    /** Whether a flag takes a value. An optional one must be attached: {@code --flag=value}. */
    public enum Value {
        NONE,
        OPTIONAL,
        REQUIRED
    }

    public Flag {
        if (name.isEmpty() || name.startsWith("-")) {
            throw new IllegalArgumentException("a flag is named without dashes: " + name);
        }
        aliases = List.copyOf(aliases);
    }

    /** A flag that takes no value. */
    public static Flag plain(String name, String description) {
        return new Flag(name, Optional.empty(), List.of(), Value.NONE, "", description, "");
    }

    /** A flag that needs a value. */
    public static Flag valued(String name, String label, String description) {
        return new Flag(name, Optional.empty(), List.of(), Value.REQUIRED, label, description, "");
    }

    /** A flag that may have a value. */
    public static Flag optional(String name, String label, String description) {
        return new Flag(name, Optional.empty(), List.of(), Value.OPTIONAL, label, description, "");
    }

    public Flag withShort(char letter) {
        return new Flag(name, Optional.of(letter), aliases, value, label, description, refusal);
    }

    public Flag withoutShort() {
        return new Flag(name, Optional.empty(), aliases, value, label, description, refusal);
    }

    public Flag withAlias(String alias) {
        List<String> more = new ArrayList<>(aliases);
        more.add(alias);
        return new Flag(name, shortName, more, value, label, description, refusal);
    }

    /** The same flag, left out of help. */
    public Flag hidden() {
        return new Flag(name, shortName, aliases, value, label, "", refusal);
    }

    /** The same flag, known only so that it can be refused with this reason. */
    public Flag refused(String reason) {
        return new Flag(name, shortName, aliases, value, label, "", reason);
    }

    /** The name as typed: {@code --name}. */
    public String dashed() {
        return "--" + name;
    }
}
