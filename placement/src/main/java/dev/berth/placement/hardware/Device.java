package dev.berth.placement.hardware;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * A GPU, a NIC or any other thing that is given to jobs by the piece. Text that is not known is
 * empty.
 *
 * @param name unique on its host, such as "gpu0"
 * @param kind such as "gpu", "nic" or "fpga"; kept in lower case
 * @param model the maker's name for it
 * @param type the site's own name for the model
 * @param file its device file, such as /dev/nvidia0
 * @param index the number that the GPU runtime knows it by
 * @param memoryMib 0 if not known
 * @param cpus the CPUs local to it; empty means all
 * @param shards how many equal parts the site cut it into; 0 if it did not
 * @param dedicated whether it is hidden from jobs that have not booked it
 * @param onlyByType whether it is given only to requests that name its type, as a MIG slice is
 */
public record Device(
        String name,
        String kind,
        String model,
        String type,
        String uuid,
        String pciAddress,
        String file,
        OptionalInt index,
        long memoryMib,
        IdSet cpus,
        int shards,
        boolean dedicated,
        boolean onlyByType,
        Map<String, Attribute> attributes) {
    public static final String GPU = "gpu";
    public static final String NIC = "nic";

    /** The attribute that every device has: its model, or failing that its type. */
    public static final String MODEL = "model";

    /** The attribute for a GPU's compute capability, an {@link Attribute.Decimal}. */
    public static final String CAPABILITY = "capability";

    /** Starts the key of an attribute that tells like devices apart, such as a MAC address. */
    public static final String IDENTITY_PREFIX = "id:";

    private static final long MILLION = 1_000_000;

    public Device {
        if (name.isBlank() || kind.isBlank()) {
            throw new IllegalArgumentException("a device needs a name and a kind");
        }
        if (shards < 0 || shards > MILLION) {
            throw new IllegalArgumentException(
                    "the shards of " + name + " must be between 0 and " + MILLION);
        }
        Hardware.checkSize("the memory of " + name, memoryMib);
        kind = kind.toLowerCase(Locale.ROOT);
        attributes =
                attributes.isEmpty()
                        ? Map.of()
                        : Collections.unmodifiableMap(new TreeMap<>(attributes));
    }

    public static Builder builder(String name, String kind) {
        return new Builder(name, kind);
    }

    public Builder toBuilder() {
        Builder builder =
                new Builder(name, kind)
                        .model(model)
                        .type(type)
                        .uuid(uuid)
                        .pciAddress(pciAddress)
                        .file(file)
                        .memoryMib(memoryMib)
                        .cpus(cpus)
                        .shards(shards)
                        .dedicated(dedicated)
                        .onlyByType(onlyByType);
        index.ifPresent(builder::index);
        attributes.forEach(builder::attribute);
        return builder;
    }

    /** What it has in common with its counterpart on a like host. */
    public Device anonymous() {
        Builder builder = toBuilder().uuid("").pciAddress("");
        builder.attributes.keySet().removeIf(key -> key.startsWith(IDENTITY_PREFIX));
        return builder.build();
    }

    public boolean isGpu() {
        return kind.equals(GPU);
    }

    public boolean isNic() {
        return kind.equals(NIC);
    }

    /** Whether any of the core's threads is local to this device. */
    public boolean isLocalTo(Core core) {
        return cpus.isEmpty() || cpus.intersects(core.cpus());
    }

    /** The model, or the type if the model is not known. */
    public String label() {
        return model.isEmpty() ? type : model;
    }

    public Optional<Attribute> attribute(String key) {
        return key.equals(MODEL)
                ? Optional.of(new Attribute.Text(label()))
                : Optional.ofNullable(attributes.get(key));
    }

    /**
     * Whether {@code wanted} is the declared type or a run of whole words in the model, ignoring
     * case and punctuation: "RTX5000" matches "Quadro RTX 5000", and "a10" does not match "A100".
     */
    public boolean matchesType(String wanted) {
        String letters = String.join("", words(wanted));
        if (letters.isEmpty()) {
            return false;
        }
        if (letters.equals(String.join("", words(type)))) {
            return true;
        }
        List<String> words = words(model);
        for (int first = 0; first < words.size(); first++) {
            int matched = 0;
            for (int i = first;
                    i < words.size() && letters.startsWith(words.get(i), matched);
                    i++) {
                matched += words.get(i).length();
            }
            if (matched == letters.length()) {
                return true;
            }
        }
        return false;
    }

    private static List<String> words(String text) {
        List<String> words = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            if (i == text.length() || !Character.isLetterOrDigit(text.charAt(i))) {
                if (i > start) {
                    words.add(text.substring(start, i).toLowerCase(Locale.ROOT));
                }
                start = i + 1;
            }
        }
        return words;
    }

    /**
     * How many units the whole card is when shared. A unit is a shard. On a card without shards it
     * is so small that both sizes and fractions come out exact.
     */
    public long shareUnits() {
        return shards > 0 ? shards : Math.max(1, memoryMib) * MILLION;
    }

    /** The part of the card, from 0 to 1, that so many units are. */
    public double fraction(long units) {
        return (double) units / shareUnits();
    }

    /** Builds a device; all but the name and kind is optional. */
    public static final class Builder {
        private String name;
        private final String kind;
        private String model = "";
        private String type = "";
        private String uuid = "";
        private String pciAddress = "";
        private String file = "";
        private OptionalInt index = OptionalInt.empty();
        private long memoryMib;
        private IdSet cpus = IdSet.EMPTY;
        private int shards;
        private boolean dedicated;
        private boolean onlyByType;
        private final Map<String, Attribute> attributes = new HashMap<>();

        private Builder(String name, String kind) {
            this.name = name;
            this.kind = kind;
        }

        public Builder name(String name) {
            this.name = name;
            return this;
        }

        public Builder model(String model) {
            this.model = model;
            return this;
        }

        public Builder type(String type) {
            this.type = type;
            return this;
        }

        public Builder uuid(String uuid) {
            this.uuid = uuid;
            return this;
        }

        public Builder pciAddress(String pciAddress) {
            this.pciAddress = pciAddress;
            return this;
        }

        public Builder file(String file) {
            this.file = file;
            return this;
        }

        public Builder index(int index) {
            this.index = OptionalInt.of(index);
            return this;
        }

        public Builder memoryMib(long memoryMib) {
            this.memoryMib = memoryMib;
            return this;
        }

        public Builder cpus(IdSet cpus) {
            this.cpus = cpus;
            return this;
        }

        public Builder shards(int shards) {
            this.shards = shards;
            return this;
        }

        public Builder dedicated(boolean dedicated) {
            this.dedicated = dedicated;
            return this;
        }

        public Builder onlyByType(boolean onlyByType) {
            this.onlyByType = onlyByType;
            return this;
        }

        public Builder attribute(String key, Attribute value) {
            attributes.put(key, value);
            return this;
        }

        public Device build() {
            return new Device(
                    name,
                    kind,
                    model,
                    type,
                    uuid,
                    pciAddress,
                    file,
                    index,
                    memoryMib,
                    cpus,
                    shards,
                    dedicated,
                    onlyByType,
                    attributes);
        }
    }
}
