package dev.berth.agent.discovery;

import dev.berth.formats.amd.AmdIdentity;
import dev.berth.formats.amd.Xgmi;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Reads AMD GPUs from the compute driver's (KFD's) topology, and numbers them as ROCm does. */
record AmdReader(SystemFiles files, PciTree tree) {
    private static final String NODES = "/sys/class/kfd/kfd/topology/nodes/";
    private static final String PROCESSES = "/sys/class/kfd/kfd/proc/";
    private static final long XGMI = 11;
    private static final long WEIGHT_PER_HOP = 15;

    /** The heap types of a card's own memory, with and without the CPU's access to it. */
    private static final Set<Long> OWN_HEAPS = Set.of(1L, 2L);

    /** The graphics in a desktop processor have no more than this set aside. */
    private static final long BUILT_IN_BYTES = 2L << 30;

    private record Node(long id, Map<String, Long> properties) {
        long get(String key) {
            return properties.getOrDefault(key, 0L);
        }

        String file() {
            return "/dev/dri/renderD" + get("drm_render_minor");
        }

        /** The location is bus, device and function in 8, 5 and 3 bits. */
        PciAddress address() {
            long location = get("location_id");
            return new PciAddress(
                    get("domain") << 20
                            | (location >> 3 & 0x1f) << 4
                            | (location >> 8 & 0xff) << 12
                            | (location & 7));
        }

        /** A card's partitions differ only in function. */
        PciAddress card() {
            return address().firstFunction();
        }
    }

    List<Card> read(List<String> notes) {
        List<Node> all = gpus();
        List<Node> nodes = all.stream().filter(node -> files.isWritable(node.file())).toList();
        if (nodes.size() < all.size()) {
            notes.add(
                    "Leaving out "
                            + (all.size() - nodes.size())
                            + " of "
                            + all.size()
                            + " AMD GPUs, which Berth cannot open in /dev/dri; as a rule that takes"
                            + " the group render.");
        }
        List<Card> cards = new ArrayList<>();
        for (Node node : nodes) {
            cards.add(
                    new Card(describe(node, cards.size(), nodes), fault(node), links(node, nodes)));
        }
        return cards;
    }

    /** Each answer is under the device's identity. */
    List<CardUse> uses() {
        List<Node> nodes = gpus();
        List<CardUse> uses = new ArrayList<>();
        for (Node node : nodes) {
            String folder = node.card().folder();
            Optional<Long> used = files.number(folder + "/mem_info_vram_used");
            if (used.isEmpty()) {
                continue;
            }
            List<CardProcess> processes = processes(node);
            // The card's figures say nothing of one partition.
            boolean whole =
                    nodes.stream().filter(other -> other.card().equals(node.card())).count() == 1;
            String uuid = uuid(node, nodes);
            uses.add(
                    new CardUse(
                            uuid.isEmpty() ? node.address().toString() : uuid,
                            files.number(folder + "/gpu_busy_percent")
                                    .filter(_ -> whole)
                                    .map(load -> OptionalInt.of(load.intValue()))
                                    .orElse(OptionalInt.empty()),
                            whole
                                    ? used.get() >> 20
                                    : processes.stream().mapToLong(CardProcess::memoryMib).sum(),
                            processes));
        }
        return uses;
    }

    /** ROCm opens every card in every process, so only a process with memory on one is using it. */
    private List<CardProcess> processes(Node node) {
        String file = "/vram_" + files.text(NODES + node.id + "/gpu_id").orElse("");
        List<CardProcess> processes = new ArrayList<>();
        for (long pid : numbersIn(PROCESSES)) {
            files.number(PROCESSES + pid + file)
                    .filter(bytes -> bytes >> 20 > 0)
                    .ifPresent(bytes -> processes.add(CardProcess.of(files, pid, bytes, false)));
        }
        return processes;
    }

    /** A node that a cgroup hides cannot be read, and ROCm does not number it either. */
    private List<Node> gpus() {
        return numbersIn(NODES).stream()
                .map(id -> new Node(id, properties(NODES + id)))
                .filter(node -> node.get("simd_count") != 0)
                .toList();
    }

    private Device describe(Node node, int index, List<Node> nodes) {
        String folder = node.card().folder();
        String model = tree.model(node.card(), files.text(folder + "/product_name").orElse(""));
        long bytes = 0;
        for (Map<String, Long> bank : entries(node, "mem_banks")) {
            if (OWN_HEAPS.contains(bank.getOrDefault("heap_type", 0L))) {
                bytes += bank.getOrDefault("size_in_bytes", 0L);
            }
        }
        long setAside = files.number(folder + "/mem_info_vram_total").orElse(0L);
        return Device.builder(Device.GPU + index, Device.GPU)
                .index(index)
                .model(model.contains("AMD") ? model : ("AMD " + model).strip())
                .uuid(uuid(node, nodes))
                .pciAddress(node.address().toString())
                .file(node.file())
                .memoryMib(bytes >>> 20 > Hardware.MAX_MIB ? 0 : bytes >>> 20)
                .shards(Card.shards(bytes))
                .cpus(tree.localCpus(node.card()))
                .onlyByType(setAside > 0 && setAside <= BUILT_IN_BYTES)
                .build();
    }

    /** Older drivers give all of a card's partitions one id, which then stands for the first. */
    private static String uuid(Node node, List<Node> nodes) {
        long id = node.get("unique_id");
        boolean repeated =
                nodes.stream()
                        .anyMatch(other -> other.id < node.id && other.get("unique_id") == id);
        return repeated ? "" : AmdIdentity.uuid(Long.toHexString(id));
    }

    private Optional<String> fault(Node node) {
        String folder = node.card().folder();
        if (!files.exists(folder)) {
            return Optional.of("it is no longer on the PCI bus");
        }
        for (String block : List.of("umc", "gfx")) {
            if (files.field(folder + "/ras/" + block + "_err_count", "ue")
                            .flatMap(SystemFiles::parseNumber)
                            .orElse(0L)
                    > 0) {
                return Optional.of(
                        "it has had uncorrectable errors (" + block + "), and needs a reset");
            }
        }
        return Optional.empty();
    }

    private Map<String, Link> links(Node node, List<Node> nodes) {
        Map<Long, Link> byNode = new HashMap<>();
        for (Map<String, Long> link : entries(node, "io_links")) {
            if (link.getOrDefault("type", 0L) == XGMI) {
                // The least bandwidth is that of one link, and the most that of all that are
                // bonded.
                long one = link.getOrDefault("min_bandwidth", 0L);
                long bonded = one == 0 ? 1 : link.getOrDefault("max_bandwidth", 0L) / one;
                byNode.put(
                        link.getOrDefault("node_to", -1L),
                        Xgmi.link(
                                link.getOrDefault("weight", 0L) / WEIGHT_PER_HOP,
                                Math.clamp(bonded, 1, Integer.MAX_VALUE)));
            }
        }
        Map<String, Link> links = new HashMap<>();
        for (int index = 0; nodes.get(index).id != node.id; index++) {
            Node other = nodes.get(index);
            Link link = other.card().equals(node.card()) ? Xgmi.ONE_CARD : byNode.get(other.id);
            if (link != null) {
                links.put(Device.GPU + index, link);
            }
        }
        return links;
    }

    private List<Map<String, Long>> entries(Node node, String kind) {
        String folder = NODES + node.id + "/" + kind + "/";
        return numbersIn(folder).stream().map(entry -> properties(folder + entry)).toList();
    }

    private List<Long> numbersIn(String folder) {
        return files.children(folder).stream()
                .flatMap(name -> SystemFiles.parseNumber(name).stream())
                .sorted()
                .toList();
    }

    private Map<String, Long> properties(String folder) {
        Map<String, Long> properties = new HashMap<>();
        for (String line : files.lines(folder + "/properties")) {
            int gap = line.indexOf(' ');
            try {
                properties.put(
                        line.substring(0, Math.max(0, gap)),
                        Long.parseUnsignedLong(line.substring(gap + 1).strip()));
            } catch (NumberFormatException _) {
                // What cannot be understood is absent.
            }
        }
        return properties;
    }
}
