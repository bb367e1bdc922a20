package dev.berth.agent.discovery;

import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the RDMA and Ethernet NICs, one for each PCI function. */
record NicReader(SystemFiles files, PciTree tree) {
    private static final String RDMA = "/sys/class/infiniband/";
    private static final String INTERFACES = "/sys/class/net/";
    private static final long ETHERNET = 1;

    /** Those with RDMA come first. Beside them, the others are taken for management ports. */
    List<Card> read() {
        SortedMap<PciAddress, List<String>> rdma = byFunction(RDMA);
        SortedMap<PciAddress, List<String>> interfaces = byFunction(INTERFACES);
        List<Card> cards = new ArrayList<>();
        rdma.forEach(
                (address, names) -> {
                    Device.Builder nic =
                            describe(
                                            cards.size(),
                                            address,
                                            interfaces.getOrDefault(address, List.of()))
                                    .attribute("rdma_device", new Attribute.Text(names.getFirst()));
                    cards.add(card(nic, names.stream().allMatch(this::hasOnlyIdlePorts)));
                });
        interfaces.forEach(
                (address, names) -> {
                    if (!rdma.containsKey(address) && names.stream().anyMatch(this::isEthernet)) {
                        cards.add(
                                card(
                                        describe(cards.size(), address, names)
                                                .onlyByType(!rdma.isEmpty()),
                                        names.stream().allMatch(this::isDown)));
                    }
                });
        return cards;
    }

    /** Bridges, tunnels and virtio have no PCI function; an SR-IOV function is its parent's. */
    private SortedMap<PciAddress, List<String>> byFunction(String folder) {
        SortedMap<PciAddress, List<String>> names = new TreeMap<>();
        for (String name : files.children(folder)) {
            List<String> path = files.realPath(folder + name + "/device");
            if (!path.isEmpty()) {
                PciAddress.parse(path.getLast())
                        .filter(address -> !files.exists(address.folder() + "/physfn"))
                        .ifPresent(
                                address ->
                                        names.computeIfAbsent(address, _ -> new ArrayList<>())
                                                .add(name));
            }
        }
        return names;
    }

    private Device.Builder describe(int number, PciAddress address, List<String> interfaces) {
        Device.Builder nic =
                Device.builder(Device.NIC + number, Device.NIC)
                        .model(tree.model(address, ""))
                        .pciAddress(address.toString())
                        .cpus(tree.localCpus(address));
        return interfaces.isEmpty()
                ? nic
                : nic.attribute("interface", new Attribute.Text(interfaces.getFirst()));
    }

    private static Card card(Device.Builder nic, boolean down) {
        return new Card(
                nic.build(), down ? Optional.of("its link is down") : Optional.empty(), Map.of());
    }

    private boolean isEthernet(String name) {
        return files.number(INTERFACES + name + "/type").orElse(0L) == ETHERNET
                && !files.exists(INTERFACES + name + "/phy80211")
                && !files.exists(INTERFACES + name + "/wireless");
    }

    /** Some drivers always say "unknown". */
    private boolean isDown(String name) {
        return files.text(INTERFACES + name + "/operstate").orElse("").endsWith("down");
    }

    private boolean hasOnlyIdlePorts(String name) {
        String folder = RDMA + name + "/ports/";
        List<String> states =
                files.children(folder).stream()
                        .flatMap(port -> files.text(folder + port + "/state").stream())
                        .toList();
        return !states.isEmpty() && states.stream().noneMatch(state -> state.contains("ACTIVE"));
    }
}
