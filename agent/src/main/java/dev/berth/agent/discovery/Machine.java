package dev.berth.agent.discovery;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.Outage;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Watches this machine. For one thread; keeps NVML open between calls. CPUs, memory and disk are
 * read once, and devices at each look.
 */
public final class Machine implements AutoCloseable {
    /** Without persistence mode, a healthy driver takes seconds to wake each card. */
    private static final Duration DRIVER_PATIENCE = Duration.ofSeconds(60);

    private static final Duration QUIET_AFTER_XID = Duration.ofMinutes(10);

    private static final String VANISHED = "it has vanished from the kernel's list";

    private final List<String> hostNotes = new ArrayList<>();
    private final Host bare;
    private final PciTree tree;
    private final NvidiaDriver nvidia;
    private final AmdReader amd;
    private final NicReader nics;
    private final VisibleCards visibleNvidia;
    private final VisibleCards visibleAmd;
    private final Set<String> names = new HashSet<>();
    private final CardRoster nvidiaCards = new CardRoster(names);
    private final CardRoster amdCards = new CardRoster(names);
    private final CardRoster nicCards = new CardRoster(names);
    private List<Device> devices = List.of();
    private boolean missing;

    Machine(SystemFiles files, Map<String, String> environment, Duration patience, Duration quiet) {
        this.tree = new PciTree(files);
        this.amd = new AmdReader(files, tree);
        this.nics = new NicReader(files, tree);
        this.visibleNvidia = VisibleCards.ofNvidia(environment);
        this.visibleAmd = VisibleCards.ofAmd(environment);
        this.bare = BareHost.read(files, environment, hostNotes);
        this.nvidia = new NvidiaDriver(files, environment, patience, quiet);
    }

    public static Machine ofThisProcess() {
        return new Machine(
                new SystemFiles(Path.of("/")), System.getenv(), DRIVER_PATIENCE, QUIET_AFTER_XID);
    }

    /**
     * Looks again. A device keeps its name from call to call, and one that is unwell or gone stays
     * listed with an outage; only a destroyed MIG slice leaves the list. What cannot be found out
     * becomes a note, not a failure.
     */
    public Discovery discover() {
        List<String> notes = new ArrayList<>(hostNotes);
        NvidiaDriver.Reply reply = nvidia.cards(missing);
        List<Card> amdFound = amd.read(notes);
        // The owner of AMD cards need not hear that NVIDIA's driver is not installed.
        if (amdFound.isEmpty() || !reply.absence().equals(NvidiaDriver.NOT_INSTALLED)) {
            notes.addAll(reply.notes());
        }
        List<Card> cards =
                new ArrayList<>(
                        visibleNvidia.select(
                                nvidiaCards.update(reply.cards(), reply.absence()), notes));
        missing = cards.stream().anyMatch(Card::isUnwell);
        cards.addAll(visibleAmd.select(amdCards.update(amdFound, VANISHED), notes));
        cards.addAll(nicCards.update(nics.read(), VANISHED));
        Hardware.Builder hardware = bare.hardware().toBuilder();
        List<Outage> outages = HostDevices.addTo(hardware, cards, tree, notes);
        Host host = bare.withHardware(hardware.build());
        devices = host.hardware().devices();
        return new Discovery(host, outages, notes);
    }

    /** One for each GPU or MIG slice that answers, by its name in the last {@link #discover}. */
    public List<CardUse> sample() {
        Map<String, CardUse> byIdentity = new HashMap<>();
        Stream.concat(nvidia.uses().stream(), amd.uses().stream())
                .forEach(use -> byIdentity.put(use.device(), use));
        List<CardUse> uses = new ArrayList<>();
        for (Device device : devices) {
            CardUse use = byIdentity.get(Card.identity(device));
            if (use != null) {
                uses.add(use.named(device.name()));
            }
        }
        return uses;
    }

    /** Shuts NVML down and unloads it. The next call loads it again. */
    public void releaseDriver() {
        nvidia.release();
    }

    @Override
    public void close() {
        nvidia.close();
    }
}
