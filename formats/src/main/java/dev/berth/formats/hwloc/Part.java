package dev.berth.formats.hwloc;

import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.XmlElement;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.IdSet;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An object of the topology, which knows what holds it. */
final class Part {
    private static final Pattern PCI_TYPE =
            Pattern.compile("(\\p{XDigit}{4}) \\[(\\p{XDigit}{4}:\\p{XDigit}{4})]");
    private static final Pattern MASK_WORD = Pattern.compile("(?:0x)?(\\p{XDigit}{0,8})");

    private final XmlElement element;
    private final @Nullable Part parent;
    private final List<Part> children = new ArrayList<>();

    private Part(XmlElement element, @Nullable Part parent) {
        this.element = element;
        this.parent = parent;
    }

    /** Every object, in the file's order. */
    static List<Part> all(XmlElement topology) {
        List<Part> parts = new ArrayList<>();
        collect(topology, null, parts);
        return parts;
    }

    private static void collect(XmlElement holder, @Nullable Part parent, List<Part> parts) {
        for (XmlElement element : holder.children("object")) {
            Part part = new Part(element, parent);
            if (parent != null) {
                parent.children.add(part);
            }
            parts.add(part);
            collect(element, part, parts);
        }
    }

    static List<Part> ofType(List<Part> parts, String type) {
        return parts.stream().filter(part -> part.is(type)).toList();
    }

    static String info(XmlElement element, String name) {
        for (XmlElement info : element.children("info")) {
            if (info.attribute("name").equals(name)) {
                return info.attribute("value").strip();
            }
        }
        return "";
    }

    String info(String name) {
        return info(element, name);
    }

    boolean is(String type) {
        String own = attribute("type");
        return own.equals(type) || (own.equals("Socket") && type.equals("Package"));
    }

    String attribute(String key) {
        return element.attribute(key);
    }

    Place place() {
        return element.place();
    }

    List<Part> children() {
        return children;
    }

    /** What holds this, nearest first. */
    Stream<Part> ancestors() {
        return Stream.iterate(parent, Objects::nonNull, part -> part.parent);
    }

    Optional<Part> ancestor(String type) {
        return ancestors().filter(part -> part.is(type)).findFirst();
    }

    int osIndex() {
        return place().checked(() -> Numbers.parse(attribute("os_index"), 0, IdSet.MAX_ID));
    }

    /** A size that is written as a count of units, so many to the MiB. Zero if it is not given. */
    long mib(String count, long unitsPerMib) {
        if (!count.matches("\\d{0,18}")) {
            throw place().fault(Texts.quote(count) + " is not a size");
        }
        return count.isEmpty() ? 0 : Long.parseLong(count) / unitsPerMib;
    }

    /** A mask: words of 32 bits, highest first, where an empty word is zero. */
    IdSet mask(String key) {
        String text = attribute(key);
        // The mask may start with a word that stands for endless ones.
        String[] words = text.replace("0xf...f", "").split(",", -1);
        BitSet bits = new BitSet();
        for (int at = 0; at < words.length; at++) {
            Matcher word = MASK_WORD.matcher(words[words.length - 1 - at]);
            if (!word.matches() || at > IdSet.MAX_ID / Integer.SIZE) {
                throw place().fault(key + " " + Texts.quote(text) + " is not a mask of CPUs");
            }
            long value = word.group(1).isEmpty() ? 0 : Long.parseLong(word.group(1), 16);
            for (; value != 0; value &= value - 1) {
                bits.set(at * Integer.SIZE + Long.numberOfTrailingZeros(value));
            }
        }
        return IdSet.copyOf(bits);
    }

    /** As in 0302. */
    String pciClass() {
        return pciType(1);
    }

    /** As in 10de:1db1. */
    String pciId() {
        return pciType(2);
    }

    private String pciType(int group) {
        Matcher type = PCI_TYPE.matcher(attribute("pci_type"));
        if (type.lookingAt()) {
            return type.group(group).toLowerCase(Locale.ROOT);
        }
        if (is("PCIDev")) {
            throw place().fault("this PCI device has no readable pci_type; run lstopo again");
        }
        return "";
    }

    /** The system's devices of this PCI function that are named by the prefix and a number. */
    List<Part> named(String prefix) {
        return children.stream().filter(child -> child.isNamed(prefix)).toList();
    }

    boolean isNamed(String prefix) {
        String name = attribute("name");
        return is("OSDev")
                && name.startsWith(prefix)
                && name.substring(prefix.length()).matches("\\d{1,4}(d\\d{1,4})?");
    }
}
