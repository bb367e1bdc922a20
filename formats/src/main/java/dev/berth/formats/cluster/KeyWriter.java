package dev.berth.formats.cluster;

import dev.berth.formats.text.Sizes;
import dev.berth.formats.tree.JsonWriter;

import tools.jackson.core.JsonGenerator;

import java.util.Collection;
import java.util.function.Consumer;

/** Writes the keys of one object, and leaves out those that say nothing. */
record KeyWriter(JsonGenerator json) {
    <T> void objects(String key, Collection<T> items, Consumer<T> properties) {
        if (!items.isEmpty()) {
            JsonWriter.objects(json, key, items, properties);
        }
    }

    void text(String key, String value) {
        if (!value.isEmpty()) {
            json.writeStringProperty(key, value);
        }
    }

    void number(String key, long value) {
        if (value != 0) {
            json.writeNumberProperty(key, value);
        }
    }

    void size(String key, long mib) {
        text(key, mib == 0 ? "" : Sizes.printMib(mib));
    }

    void truth(String key, boolean value) {
        if (value) {
            json.writeBooleanProperty(key, true);
        }
    }
}
