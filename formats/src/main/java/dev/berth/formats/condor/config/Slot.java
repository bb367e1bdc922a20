package dev.berth.formats.condor.config;

import dev.berth.formats.condor.SlotAds;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** One slot's ad, whole or with only the lines that someone picked out. */
record Slot(ListedAd ad) {
    private static final Set<String> IN_USE = Set.of("Claimed", "Matched", "Preempting");
    private static final Pattern WORD = Pattern.compile("\\w++");

    boolean isDynamic() {
        return ad.isTrue("DynamicSlot") || ad.text("SlotType").equals("Dynamic");
    }

    /** Only a partitionable slot can have fewer GPUs left than it was given. */
    boolean isPartitionable() {
        return ad.isTrue("PartitionableSlot")
                || ad.text("SlotType").equals("Partitionable")
                || left("GPUs") < size("GPUs");
    }

    /** A backfill slot is made of the same hardware as the others. */
    boolean isBackfill() {
        return ad.isTrue("BackfillSlot");
    }

    boolean isClaimed() {
        return !isPartitionable() && IN_USE.contains(ad.text("State"));
    }

    long size(String resource) {
        return ad.amount("TotalSlot" + resource).or(() -> ad.amount(resource)).orElse(0L);
    }

    long left(String resource) {
        return ad.amount(resource).orElseGet(() -> size(resource));
    }

    /** Where a constraint rules cards out, TotalSlotGPUs still counts them. */
    long gpuCount() {
        return ad.has("AvailableGPUs") && ad.has("AssignedGPUs")
                ? Math.min(size("GPUs"), ad.ids("AssignedGPUs").size())
                : size("GPUs");
    }

    /** The ids of its GPUs. An excerpt may show them only by their nested ads. */
    List<String> gpus(List<String> detected) {
        return ad.has("AssignedGPUs")
                ? ad.ids("AssignedGPUs")
                : detected.stream().distinct().filter(id -> ad.has(nestedName(id))).toList();
    }

    /** Those of a partitionable slot's GPUs that its ad shows to be in dynamic slots. */
    List<String> gpusHandedOut(List<String> detected) {
        Optional<ListedAd.Entry> available = ad.entry("AvailableGPUs");
        if (!isPartitionable() || available.isEmpty()) {
            return List.of();
        }
        List<String> free = new ArrayList<>();
        WORD.matcher(available.get().text().replace(" ", ""))
                .results()
                .forEach(word -> free.add(word.group()));
        List<String> given = new ArrayList<>();
        for (String id : gpus(detected)) {
            if (!free.remove(nestedName(id))) {
                given.add(id);
            }
        }
        // A card that is listed several times may be named once among the available.
        long count = Math.max(0, gpuCount() - left("GPUs"));
        return given.subList(0, (int) Math.min(given.size(), count));
    }

    private static String nestedName(String id) {
        return "GPUs_" + SlotAds.attributeName(id);
    }
}
