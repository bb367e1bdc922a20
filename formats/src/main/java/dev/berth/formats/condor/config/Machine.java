package dev.berth.formats.condor.config;

import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Survey;
import dev.berth.placement.hardware.Hardware;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The slots of one host, from condor_status. */
public final class Machine {
    /**
     * The slots of one SLOT_TYPE, by the first of them.
     *
     * @param share the share that would give such a slot its CPUs, memory and GPUs; empty if none
     */
    public record Kind(long type, int count, String share) {}

    private static final Set<String> STANDARD = Set.of("cpus", "memory", "disk", "swap", "gpus");
    private static final long KIB_PER_MIB = 1024;

    private final List<Slot> slots = new ArrayList<>();
    private final Map<String, Slot> byName = new HashMap<>();

    Machine() {}

    /** A later ad of the same slot replaces the earlier. */
    void add(ListedAd ad) {
        Slot slot = new Slot(ad);
        Slot earlier = ad.has("Name") ? byName.put(ad.text("Name"), slot) : null;
        if (earlier != null) {
            slots.remove(earlier);
        }
        slots.add(slot);
    }

    private Optional<Long> total(String resource) {
        return slots.stream()
                .flatMap(slot -> slot.ad().amount("Total" + resource).stream())
                .findFirst();
    }

    private List<String> ids(String name) {
        return slots.stream()
                .map(slot -> slot.ad().ids(name))
                .filter(ids -> !ids.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private List<String> detected() {
        List<String> detected = ids(ListedCards.DETECTED);
        return detected.isEmpty()
                ? slots.stream().flatMap(slot -> slot.gpus(List.of()).stream()).distinct().toList()
                : detected;
    }

    /** The slots that the configuration made. */
    private List<Slot> configured() {
        return slots.stream().filter(slot -> !slot.isDynamic()).toList();
    }

    /** How many GPUs HTCondor could divide among the slots. */
    public long gpus() {
        return total("GPUs").orElseGet(() -> (long) online().size());
    }

    private List<String> online() {
        List<String> online = new ArrayList<>(detected());
        online.removeAll(ids("OfflineGPUs"));
        return online;
    }

    /** How many GPUs are in no slot. Empty if the ads do not tell, as when slots are left out. */
    public Optional<Long> lostCount() {
        List<Slot> own = configured();
        long dynamic = 0;
        long given = 0;
        long backfill = 0;
        boolean says = false;
        for (Slot slot : own) {
            dynamic += slot.ad().amount("NumDynamicSlots").orElse(0L);
            says |= slot.ad().has("TotalSlotGPUs");
            // In an excerpt, a dynamic slot looks like any other.
            if (isWhole()
                    || slot.isPartitionable()
                    || own.stream().noneMatch(Slot::isPartitionable)) {
                if (slot.isBackfill()) {
                    backfill += slot.gpuCount();
                } else {
                    given += slot.gpuCount();
                }
            }
        }
        long lost = Math.max(0, gpus() - Math.max(given, backfill));
        long seen = own.size() + Math.max(dynamic, slots.size() - own.size());
        long fewest =
                own.stream()
                        .flatMap(slot -> slot.ad().amount("TotalSlots").stream())
                        .min(Long::compare)
                        .orElse(0L);
        return lost == 0 || (says && seen >= fewest) ? Optional.of(lost) : Optional.empty();
    }

    /** Whether the ads say how many slots the host has, so that none can have been left out. */
    public boolean isWhole() {
        return slots.getFirst().ad().has("TotalSlots");
    }

    /** The ids that are detected and in no slot's ad. */
    public List<String> unassigned() {
        List<String> detected = detected();
        List<String> rest = online();
        configured().forEach(slot -> slot.gpus(detected).forEach(rest::remove));
        return rest;
    }

    /** Whether a slot has fewer GPUs than its size, as when a constraint rules cards out. */
    public boolean isConstrained() {
        return configured().stream().anyMatch(slot -> slot.gpuCount() < slot.size("GPUs"));
    }

    public List<Kind> kinds() {
        Map<Long, List<Slot>> byType = new TreeMap<>();
        for (Slot slot : configured()) {
            if (!slot.isBackfill()) {
                long type = slot.ad().amount("SlotTypeID").orElse(1L);
                byType.computeIfAbsent(type, _ -> new ArrayList<>()).add(slot);
            }
        }
        List<Kind> kinds = new ArrayList<>();
        byType.forEach(
                (type, alike) ->
                        kinds.add(
                                new Kind(
                                        type,
                                        isWhole() ? alike.size() : 1,
                                        share(alike.getFirst()))));
        return kinds;
    }

    /** Memory comes in the finest steps, so it shows the share best. */
    private String share(Slot slot) {
        long memory = total("Memory").orElse(0L);
        if (memory == 0 || slot.size("Memory") == 0 || slot.size("Memory") >= memory) {
            return "";
        }
        double part = (double) slot.size("Memory") / memory;
        return Stream.of(new Share(Math.round(part * 100), 100), new Share(1, Math.round(1 / part)))
                .filter(share -> Math.abs(share.of(memory) - slot.size("Memory")) <= 1)
                .filter(
                        share ->
                                Math.max(1, share.of(total("Cpus").orElse(0L)))
                                        == slot.size("Cpus"))
                .filter(share -> share.of(gpus()) == slot.size("GPUs"))
                .map(Share::text)
                .findFirst()
                .orElse("");
    }

    void sketch(List<String> names, Survey survey) {
        Place place = slots.getFirst().ad().start;
        HostSketch host = survey.host(names, place, Evidence.DECLARED);
        Amounts.describe(host, total("Cpus"), total("Memory"));
        host.diskMib = total("Disk").map(kib -> kib / KIB_PER_MIB).orElse(null);
        host.busyCpuCount = (int) Math.min(Hardware.MAX_CPUS, busy("Cpus"));
        host.busyMemoryMib = busy("Memory");
        host.busyDiskMib = busy("Disk") / KIB_PER_MIB;
        List<Slot> own = configured();
        if (!own.isEmpty()
                && own.stream().allMatch(one -> one.ad().text("State").equals("Drained"))) {
            host.outage = "drained in HTCondor";
        }
        List<String> detected = detected();
        Set<String> resources = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        resources.addAll(
                List.of(slots.getFirst().ad().text("MachineResources").split("[ ,]+", -1)));
        resources.removeIf(one -> one.isEmpty() || STANDARD.contains(one.toLowerCase(Locale.ROOT)));
        if (detected.isEmpty()) {
            resources.add("GPUs");
        } else {
            sketchGpus(detected, survey.host(names, place, Evidence.DETECTED), survey);
        }
        for (String resource : resources) {
            Amounts.devices(host, resource, total(resource).orElse(0L), survey).stream()
                    .limit(busy(resource))
                    .forEach(device -> device.busy = true);
        }
    }

    /** A partitionable slot's ad and its dynamic slots' ads both tell of what those hold. */
    private long busy(String resource) {
        long carved = 0;
        long dynamic = 0;
        long fixed = 0;
        for (Slot slot : slots) {
            if (slot.isPartitionable()) {
                long size = resource.equals("GPUs") ? slot.gpuCount() : slot.size(resource);
                carved += Math.max(0, size - slot.left(resource));
            } else if (slot.isDynamic()) {
                dynamic += slot.size(resource);
            } else if (slot.isClaimed()) {
                fixed += slot.size(resource);
            }
        }
        return Math.max(0, fixed + Math.max(carved, dynamic));
    }

    private void sketchGpus(List<String> detected, HostSketch host, Survey survey) {
        ListedCards cards = new ListedCards(detected, host.place);
        List<String> claimed = new ArrayList<>();
        List<String> carved = new ArrayList<>();
        for (Slot slot : slots) {
            cards.learn(slot.ad(), "GPUs_");
            carved.addAll(slot.gpusHandedOut(detected));
            if (slot.isDynamic() || slot.isClaimed()) {
                claimed.addAll(slot.gpus(detected));
            }
        }
        List<String> used = new ArrayList<>(claimed);
        claimed.forEach(carved::remove);
        used.addAll(carved);
        // Before AvailableGPUs, a partitionable slot listed only the GPUs that it had left.
        unassigned().stream()
                .filter(id -> !claimed.contains(id))
                .limit(Math.max(0, busy("GPUs") - used.size()))
                .toList()
                .forEach(used::add);
        List<String> offline = ids("OfflineGPUs");
        cards.sketch(host, survey)
                .forEach(
                        (id, device) -> {
                            device.busy = device.shards == 0 && used.contains(id);
                            device.busyShards = Collections.frequency(used, id);
                            device.outage = offline.contains(id) ? CondorPool.OFFLINE : null;
                        });
    }
}
