package dev.berth.formats.slurm.config;

import dev.berth.placement.hardware.Device;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** One device, as slurm.conf and gres.conf declare it together. */
public final class DeclaredDevice {
    private static final Pattern SLICE = Pattern.compile("(?i)(?<![a-z0-9])\\d++g\\.\\d++gb");

    final String kind;
    final Optional<GresLine> line;
    String type;
    String file;
    long shards;

    /** The entry of {@code Gres=} that counts it. */
    Optional<GresCount> entry = Optional.empty();

    DeclaredDevice(String kind, String type, String file, Optional<GresLine> line) {
        this.kind = kind;
        this.type = type;
        this.file = file;
        this.line = line;
    }

    public String kind() {
        return kind;
    }

    /** Empty if it has none. */
    public String type() {
        return type;
    }

    /** Empty if it has none. */
    public String file() {
        return file;
    }

    /** Its line in gres.conf; empty if only {@code Gres=} counts it. */
    public Optional<GresLine> line() {
        return line;
    }

    /** Its shards, or else its MPS shares. */
    public long shards() {
        return shards;
    }

    public boolean isGpu() {
        return kind.equals(Device.GPU);
    }

    /** Whether it is a MIG slice, by its profile or its capability file. */
    public boolean isSlice() {
        return isGpu()
                && (file.contains("nvidia-caps")
                        || (type.contains(".") && SLICE.matcher(type).find()));
    }

    public List<Integer> links() {
        return line.map(GresLine::links).orElse(List.of());
    }
}
