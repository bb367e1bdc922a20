package dev.berth.formats.slurm.config;

import dev.berth.formats.inventory.Place;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Joins the counts of {@code Gres=} with the lines of gres.conf. Where they disagree, a device that
 * either declares is kept, so that the fault can be named.
 */
public final class DeclaredDevices {
    /** A resource with more pieces and no files is an amount, such as of bandwidth. */
    private static final int MAX_PIECES = 256;

    private static final long MAX_SHARDS = 1_000_000;

    private final SlurmHost host;
    private final List<DeclaredDevice> devices = new ArrayList<>();
    private final Set<String> amounts = new TreeSet<>();

    public DeclaredDevices(SlurmHost host) {
        this.host = host;
        Set<String> kinds = new LinkedHashSet<>();
        host.gres().forEach(entry -> kinds.add(entry.name()));
        host.lines().forEach(line -> kinds.add(line.name()));
        kinds.stream().filter(kind -> !GresCount.isShare(kind)).forEach(this::addKind);
        share(kinds.contains(GresCount.SHARD) ? GresCount.SHARD : GresCount.MPS);
    }

    /** Kind by kind, and within a kind by device file. */
    public List<DeclaredDevice> all() {
        return Collections.unmodifiableList(devices);
    }

    public List<DeclaredDevice> gpus() {
        return devices.stream().filter(DeclaredDevice::isGpu).toList();
    }

    /** The resources that are amounts and not devices. */
    Set<String> amounts() {
        return amounts;
    }

    /** How many pieces a line declares: its files, whatever Count= says, or else its count. */
    public static long pieces(GresLine line) {
        return line.files().isEmpty() || GresCount.isShare(line.name())
                ? line.count()
                : line.files().size();
    }

    private void addKind(String kind) {
        List<GresLine> lines = host.lines(kind);
        long most =
                Math.max(
                        GresCount.total(host.gres(), kind),
                        lines.stream()
                                .mapToLong(DeclaredDevices::pieces)
                                .reduce(0, (a, b) -> Math.min(a + b, 1L << 55)));
        boolean isGpu = kind.equals(Device.GPU);
        if (!isGpu
                && most > MAX_PIECES
                && lines.stream().allMatch(line -> line.files().isEmpty())) {
            amounts.add(kind);
            return;
        }
        int limit = isGpu ? Hardware.MAX_GPUS : Hardware.MAX_DEVICES - devices.size();
        if (most > limit) {
            throw place(kind)
                    .fault(
                            "%d of %s are too many for one host; the limit is %d"
                                    .formatted(most, Texts.quote(kind), limit));
        }
        List<DeclaredDevice> listed = listed(kind, lines);
        count(kind, listed);
        devices.addAll(listed);
    }

    private Place place(String kind) {
        return host.lines(kind).stream()
                .map(GresLine::statement)
                .findFirst()
                .or(() -> host.node().map(NodeLine::statement))
                .orElseThrow()
                .place();
    }

    private static List<DeclaredDevice> listed(String kind, List<GresLine> lines) {
        Map<String, DeclaredDevice> byFile = new TreeMap<>(HostLists.ORDER);
        List<DeclaredDevice> listed = new ArrayList<>();
        for (GresLine line : lines) {
            for (String file : line.files()) {
                byFile.putIfAbsent(
                        file, new DeclaredDevice(kind, line.type(), file, Optional.of(line)));
            }
            for (int nth = 0; line.files().isEmpty() && nth < line.count(); nth++) {
                listed.add(new DeclaredDevice(kind, line.type(), "", Optional.of(line)));
            }
        }
        listed.addAll(0, byFile.values());
        return listed;
    }

    /** Gives each counted piece a device: of its own type first, then any, then a new one. */
    private void count(String kind, List<DeclaredDevice> listed) {
        List<GresCount> unmet = new ArrayList<>();
        for (GresCount entry : host.gres()) {
            for (int nth = 0; entry.name().equals(kind) && nth < entry.count(); nth++) {
                if (!claim(listed, entry, device -> device.type.equalsIgnoreCase(entry.type()))) {
                    unmet.add(entry);
                }
            }
        }
        for (GresCount entry : unmet) {
            if (!claim(listed, entry, device -> device.type.isEmpty())
                    && !claim(listed, entry, _ -> true)) {
                listed.add(new DeclaredDevice(kind, entry.type(), "", Optional.empty()));
                listed.getLast().entry = Optional.of(entry);
            }
        }
    }

    private static boolean claim(
            List<DeclaredDevice> listed, GresCount entry, Predicate<DeclaredDevice> fits) {
        for (DeclaredDevice device : listed) {
            if (device.entry.isEmpty() && fits.test(device)) {
                device.entry = Optional.of(entry);
                device.type = device.type.isEmpty() ? entry.type() : device.type;
                return true;
            }
        }
        return false;
    }

    private void share(String name) {
        List<GresLine> lines = host.lines(name);
        for (GresLine line : lines) {
            if (line.files().isEmpty()) {
                deal(line.count(), line.type());
            }
            for (String file : line.files()) {
                gpuAt(file).ifPresent(gpu -> gpu.shards += line.count() / line.files().size());
            }
        }
        for (GresCount entry : host.gres()) {
            if (lines.isEmpty() && entry.name().equals(name)) {
                deal(entry.count(), entry.type());
            }
        }
        if (devices.stream().anyMatch(device -> device.shards > MAX_SHARDS || device.shards < 0)) {
            throw place(name).fault("a card may have at most " + MAX_SHARDS + " shards");
        }
    }

    /** Under AutoDetect a card may be known only from the line that shares it out. */
    private Optional<DeclaredDevice> gpuAt(String file) {
        List<DeclaredDevice> gpus = gpus();
        Optional<DeclaredDevice> known =
                gpus.stream().filter(gpu -> gpu.file.equals(file)).findFirst();
        if (known.isPresent() || !host.lines(Device.GPU).isEmpty()) {
            return known;
        }
        if (host.node().isEmpty() && gpus.size() < Hardware.MAX_GPUS) {
            devices.add(new DeclaredDevice(Device.GPU, "", file, Optional.empty()));
            return Optional.of(devices.getLast());
        }
        Optional<DeclaredDevice> next =
                gpus.stream().filter(gpu -> gpu.file.isEmpty() && gpu.shards == 0).findFirst();
        if (gpus.stream().map(DeclaredDevice::type).distinct().count() == 1) {
            next.ifPresent(gpu -> gpu.file = file);
        }
        return next;
    }

    /** Evenly, with any remainder on the last cards. */
    private void deal(long count, String type) {
        List<DeclaredDevice> typed =
                gpus().stream().filter(gpu -> gpu.type.equalsIgnoreCase(type)).toList();
        List<DeclaredDevice> cards = type.isEmpty() || typed.isEmpty() ? gpus() : typed;
        long left = count;
        for (int at = 0; at < cards.size(); at++) {
            long part = left / (cards.size() - at);
            cards.get(at).shards += part;
            left -= part;
        }
    }
}
