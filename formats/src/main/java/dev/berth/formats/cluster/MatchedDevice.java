package dev.berth.formats.cluster;

import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.PciAddresses;
import dev.berth.placement.hardware.Device;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Predicate;

/** The sketches that are taken for one device, detected ones first. */
final class MatchedDevice {
    /** What can tell that two sketches are of one device, surest first. */
    enum Mark {
        UUID("UUID"),
        PCI_ADDRESS("PCI address"),
        FILE("device file"),
        SYSTEM_NAME("name"),
        INDEX("index");

        final String words;

        Mark(String words) {
            this.words = words;
        }

        /** Empty if unsaid. A slice has its card's address, file and index, so those are no key. */
        String of(DeviceSketch sketch) {
            if (this != UUID && isSlice(sketch)) {
                return "";
            }
            return switch (this) {
                case UUID -> sketch.uuid.toLowerCase(Locale.ROOT).replace("gpu-", "");
                case PCI_ADDRESS -> PciAddresses.normal(sketch.pciAddress);
                case FILE -> sketch.file;
                case SYSTEM_NAME -> sketch.systemName;
                case INDEX -> sketch.index == null ? "" : sketch.index.toString();
            };
        }
    }

    final List<DeviceSketch> sketches = new ArrayList<>();
    final Map<Mark, String> keys = new EnumMap<>(Mark.class);

    /** The card that this is a slice of. */
    @Nullable MatchedDevice card;

    MatchedDevice(DeviceSketch sketch) {
        sketches.add(sketch);
        for (Mark key : Mark.values()) {
            String value = key.of(sketch);
            if (!value.isEmpty()) {
                keys.put(key, value);
            }
        }
    }

    static boolean isSlice(DeviceSketch sketch) {
        return sketch.parent != null || (sketch.onlyByType && sketch.kind.equals(Device.GPU));
    }

    boolean isSlice() {
        return isSlice(first());
    }

    DeviceSketch first() {
        return sketches.getFirst();
    }

    String kind() {
        return first().kind;
    }

    boolean has(Evidence evidence) {
        return any(sketch -> sketch.evidence == evidence);
    }

    boolean any(Predicate<DeviceSketch> test) {
        for (DeviceSketch sketch : sketches) {
            if (test.test(sketch)) {
                return true;
            }
        }
        return false;
    }

    /** The first sketch's word that is not empty. */
    String text(Function<DeviceSketch, String> field) {
        for (DeviceSketch sketch : sketches) {
            if (!field.apply(sketch).isBlank()) {
                return field.apply(sketch).strip();
            }
        }
        return "";
    }

    OptionalInt index() {
        String index = keys.get(Mark.INDEX);
        return index == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(index));
    }

    void absorb(MatchedDevice other) {
        sketches.addAll(other.sketches);
        other.keys.forEach(keys::putIfAbsent);
        if (card == null) {
            card = other.card;
        }
    }
}
