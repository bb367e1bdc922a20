package dev.berth.formats.amd;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.IdSet;

import org.jspecify.annotations.Nullable;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** What a report says of one GPU, whichever tool and form it came in. */
final class Card {
    static final Pattern BUS =
            Pattern.compile("\\p{XDigit}{4,8}:\\p{XDigit}{2}:\\p{XDigit}{2}\\.\\p{XDigit}");

    private static final Set<String> UNSAID = Set.of("", "n/a", "none", "unknown", "not supported");

    final Place place;

    /** The keys of the facts that were taken, to tell a card that was cut short. */
    final Set<String> stated = new TreeSet<>();

    String model = "";
    String pciId = "";
    String bus = "";
    String uuid = "";
    long memoryMib;
    @Nullable Integer numaNode;

    Card(Place place) {
        this.place = place;
    }

    /**
     * Takes a fact if it is one that matters.
     *
     * @param key rocm-smi's label, or amd-smi's keys joined by dots
     */
    void put(String key, String text, Place where) {
        String name = key.toLowerCase(Locale.ROOT);
        Optional<Consumer<String>> reader = reader(name);
        if (reader.isEmpty()) {
            return;
        }
        stated.add(name);
        String value = text.strip();
        if (!UNSAID.contains(value.toLowerCase(Locale.ROOT))) {
            try {
                reader.get().accept(value);
            } catch (BadInputException fault) {
                throw where.fault(key + ": " + fault.getMessage());
            }
        }
    }

    private Optional<Consumer<String>> reader(String key) {
        return switch (key) {
            case "card series", "device name", "asic.market_name" -> Optional.of(this::model);
            case "gpu id", "device id", "asic.device_id" -> Optional.of(this::deviceId);
            case "pci bus", "bdf", "bus.bdf" -> Optional.of(this::bus);
            case "unique id", "hip_uuid", "asic.asic_serial" ->
                    Optional.of(value -> uuid = AmdIdentity.uuid(value));
            case "vram total memory (b)" -> Optional.of(this::bytes);
            case "vram.size", "vram.vram_size", "mem_usage.total_vram" -> Optional.of(this::size);
            case "vram.vram_size_mb" -> Optional.of(value -> memoryMib = Sizes.parseMib(value));
            case "(topology) numa node", "numa.node" -> Optional.of(this::numaNode);
            default -> Optional.empty();
        };
    }

    /** Without a list of PCI names, the tools print the device's id in the name's place. */
    private void model(String value) {
        if (value.startsWith("0x")) {
            deviceId(value);
        } else {
            model = value;
        }
    }

    private void deviceId(String value) {
        if (value.matches("(0x)?\\p{XDigit}{4}")) {
            pciId = "1002:" + value.substring(value.length() - 4).toLowerCase(Locale.ROOT);
        }
    }

    private void bus(String value) {
        if (!BUS.matcher(value).matches()) {
            throw new BadInputException(Texts.quote(value) + " is not a PCI address");
        }
        bus = value.toLowerCase(Locale.ROOT);
    }

    private void bytes(String value) {
        if (!value.matches("\\d{1,18}")) {
            throw new BadInputException(Texts.quote(value) + " is not a number of bytes");
        }
        memoryMib = Long.parseLong(value) >> 20;
    }

    private void size(String value) {
        if (!value.endsWith("B")) {
            throw new BadInputException(
                    Texts.quote(value) + " has no unit; was the file cut short?");
        }
        memoryMib = Sizes.parseMib(value.replace(" ", ""));
    }

    private void numaNode(String value) {
        int node = Numbers.parse(value, -1, IdSet.MAX_ID);
        numaNode = node < 0 ? null : node;
    }
}
