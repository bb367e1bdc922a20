package dev.berth.formats.condor;

import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Expression;
import dev.berth.formats.condor.classad.Value;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A host as HTCondor's slots: a partitionable one that holds what is free, and a dynamic one for
 * each job. An amount that the cluster's files leave unsaid is undefined.
 */
public final class SlotAds {
    /** Every host sees the same files, so there is one domain. */
    public static final String FILE_SYSTEM_DOMAIN = "berth";

    private static final long KIB_PER_MIB = 1024;
    private static final Pattern NOT_IN_A_NAME = Pattern.compile("\\W");

    private final HostView host;
    private final ClassAd.Builder ad = ClassAd.builder();

    /** The properties of the host's GPUs, by their names in Berth. */
    private final Map<String, ClassAd> cards = new LinkedHashMap<>();

    private SlotAds(HostView host) {
        this.host = host;
        for (Device device : host.host().hardware().devices()) {
            if (device.isGpu()) {
                cards.put(device.name(), CardAds.of(device));
            }
        }
    }

    /** The partitionable slot. */
    public static ClassAd of(HostView host) {
        SlotAds slot = new SlotAds(host);
        slot.describe("slot1", host.capacity(), host.free());
        slot.ad.put("SlotType", "Partitionable");
        slot.ad.put("PartitionableSlot", true);
        slot.ad.put("State", host.isInService() ? "Unclaimed" : "Drained");
        slot.ad.put("Activity", "Idle");
        slot.ad.put("Start", host.isInService());
        for (Outage outage : host.outages()) {
            if (outage.isWholeHost()) {
                slot.ad.put("DrainReason", outage.reason());
            }
        }
        return slot.ad.build();
    }

    /** The dynamic slot of a job that holds this part of the host, numbered from 1. */
    public static ClassAd claimed(HostView host, int number, Resources held) {
        SlotAds slot = new SlotAds(host);
        Set<String> devices = new LinkedHashSet<>(held.deviceNames());
        Resources part =
                new Resources(held.cpus(), held.memoryByNode(), held.diskMib(), devices, Map.of());
        slot.describe("slot1_" + number, part, part);
        slot.ad.put("SlotType", "Dynamic");
        slot.ad.put("DynamicSlot", true);
        slot.ad.put("DSlotId", (long) number);
        slot.ad.put("State", "Claimed");
        slot.ad.put("Activity", "Busy");
        return slot.ad.build();
    }

    private void describe(String slot, Resources own, Resources free) {
        // Features go first, so that one named like a standard attribute cannot replace it.
        host.host().features().forEach(feature -> ad.put(attributeName(feature), true));
        ad.put("MyType", "Machine");
        ad.put("Name", slot + "@" + host.name());
        ad.put("Machine", host.name());
        ad.put("SlotID", 1L);
        ad.put("OpSys", "LINUX");
        ad.put("Arch", architecture());
        ad.put("HasFileTransfer", true);
        ad.put("FileSystemDomain", FILE_SYSTEM_DOMAIN);
        ad.put("UidDomain", FILE_SYSTEM_DOMAIN);
        Hardware hardware = host.host().hardware();
        if (!hardware.cores().isEmpty()) {
            ad.put("Cpus", (long) free.cpus().size());
            ad.put("TotalSlotCpus", (long) own.cpus().size());
            ad.put("TotalCpus", (double) host.capacity().cpus().size());
            ad.put("DetectedCpus", (long) hardware.cpus().size());
        }
        if (hardware.memoryMib().isPresent()) {
            ad.put("Memory", free.memoryMib());
            ad.put("TotalSlotMemory", own.memoryMib());
            ad.put("TotalMemory", host.capacity().memoryMib());
            ad.put("DetectedMemory", hardware.memoryMib().getAsLong());
        }
        if (hardware.diskMib().isPresent()) {
            ad.put("Disk", free.diskMib() * KIB_PER_MIB);
            ad.put("TotalSlotDisk", (double) (own.diskMib() * KIB_PER_MIB));
            ad.put("TotalDisk", host.capacity().diskMib() * KIB_PER_MIB);
        }
        describeGpus(among(own), among(free));
    }

    /** Berth does not record the processor's kind, so a site says it with a feature. */
    private String architecture() {
        return Stream.of("aarch64", "ppc64le")
                .filter(host.host().features()::contains)
                .findFirst()
                .orElse("X86_64");
    }

    private List<String> among(Resources resources) {
        return cards.keySet().stream().filter(resources.devices()::contains).toList();
    }

    private void describeGpus(List<String> own, List<String> free) {
        ad.put("GPUs", (long) free.size());
        ad.put("TotalSlotGPUs", (long) own.size());
        ad.put("TotalGPUs", (long) cards.size());
        if (cards.isEmpty()) {
            return;
        }
        ad.put("DetectedGPUs", ids(cards.keySet(), ", "));
        ad.put("AssignedGPUs", ids(own, ","));
        List<String> offline =
                cards.keySet().stream().filter(card -> !host.isInService(card)).toList();
        if (host.isInService() && !offline.isEmpty()) {
            ad.put("OfflineGPUs", ids(offline, ","));
        }
        Set<String> used = new HashSet<>();
        List<String> available = new ArrayList<>();
        for (String card : own) {
            String name = attributeName("GPUs_" + id(card));
            if (!used.add(name)) {
                name = attributeName(name + "_" + card);
            }
            ad.put(name, new Value.Ad(card(card)));
            if (free.contains(card)) {
                available.add(name);
            }
        }
        ad.put("AvailableGPUs", Expression.parse("{" + String.join(",", available) + "}"));
        putCommon("GPUs_", own);
        putCommon("CUDA", cards.keySet());
    }

    /** Puts the properties on which all these cards agree. */
    private void putCommon(String prefix, Collection<String> some) {
        if (some.isEmpty()) {
            return;
        }
        ClassAd first = card(some.iterator().next());
        for (String name : first.names()) {
            Value value = first.value(name);
            if (!name.equalsIgnoreCase("Id")
                    && some.stream().allMatch(other -> card(other).value(name).equals(value))) {
                ad.put(prefix + name, value);
            }
        }
    }

    private ClassAd card(String name) {
        return cards.getOrDefault(name, ClassAd.EMPTY);
    }

    private String id(String card) {
        return card(card).value("Id") instanceof Value.Text(String id) ? id : card;
    }

    private String ids(Collection<String> some, String separator) {
        return some.stream().map(this::id).collect(Collectors.joining(separator));
    }

    /** The name under which HTCondor keeps a card's properties: GPU-1a2b becomes GPU_1a2b. */
    public static String attributeName(String text) {
        return NOT_IN_A_NAME.matcher(text).replaceAll("_");
    }
}
