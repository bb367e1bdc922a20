package dev.berth.agent;

import dev.berth.agent.discovery.Discovery;
import dev.berth.agent.system.DurableFiles;
import dev.berth.formats.text.Links;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.DeviceLink;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.Outage;
import dev.berth.protocol.HardwareWire;
import dev.berth.protocol.wire.HardwareMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Remembers a machine's GPUs from one daemon to the next. Each keeps its name, by which jobs hold
 * it and administrators drain it, even if an earlier card has dropped out; and the card that
 * dropped out is listed with that reason.
 */
final class KnownCards {
    static final String MISSING =
            "it was here before and is no longer found; if it was removed on purpose, run: berth"
                    + " down; berth up --forget-cards";

    private final Path file;
    private final boolean listsMissing;
    private List<Device> known = List.of();

    /** A machine that was told to use only some of its cards is not missing the others. */
    KnownCards(Path file, boolean listsMissing) throws IOException {
        this.file = file;
        this.listsMissing = listsMissing;
        if (Files.exists(file)) {
            known =
                    HardwareMessage.parseFrom(Files.readAllBytes(file)).getDevicesList().stream()
                            .map(HardwareWire::decode)
                            .toList();
        }
    }

    /**
     * The discovery under the known names, with what is missing from it. Its devices stay in their
     * order.
     */
    Discovery reconcile(Discovery found) throws IOException {
        Hardware hardware = found.host().hardware();
        List<Device> missing = new ArrayList<>(known);
        Map<String, String> names = new HashMap<>();
        List<Device> cards = hardware.devices().stream().filter(KnownCards::isCard).toList();
        // A new card in an old one's slot replaces it.
        for (Function<Device, String> identity :
                List.<Function<Device, String>>of(Device::uuid, Device::pciAddress)) {
            for (Device card : cards) {
                String id = identity.apply(card);
                Optional<Device> old =
                        missing.stream()
                                .filter(each -> !id.isEmpty() && identity.apply(each).equals(id))
                                .findFirst();
                if (old.isPresent() && names.putIfAbsent(card.name(), old.get().name()) == null) {
                    missing.remove(old.get());
                }
            }
        }
        Set<String> taken =
                known.stream().map(Device::name).collect(Collectors.toCollection(HashSet::new));
        for (Device card : cards) {
            String name = card.name();
            for (int number = 0; !names.containsKey(card.name()); name = Device.GPU + number++) {
                if (taken.add(name)) {
                    names.put(card.name(), name);
                }
            }
        }

        UnaryOperator<String> renamed = name -> names.getOrDefault(name, name);
        List<Device> devices =
                new ArrayList<>(
                        hardware.devices().stream()
                                .map(
                                        device ->
                                                device.toBuilder()
                                                        .name(renamed.apply(device.name()))
                                                        .build())
                                .toList());
        List<Outage> outages =
                new ArrayList<>(
                        found.outages().stream()
                                .map(
                                        outage ->
                                                new Outage(
                                                        renamed.apply(outage.device()),
                                                        outage.reason()))
                                .toList());
        remember(
                Stream.concat(devices.stream().filter(KnownCards::isCard), missing.stream())
                        .toList());
        for (Device card : listsMissing ? missing : List.<Device>of()) {
            devices.add(
                    Device.builder(card.name(), card.kind())
                            .model(card.model())
                            .uuid(card.uuid())
                            .pciAddress(card.pciAddress())
                            .memoryMib(card.memoryMib())
                            .shards(card.shards())
                            .build());
            outages.add(new Outage(card.name(), MISSING));
        }
        List<DeviceLink> links = Links.renamed(hardware.links(), renamed);
        return new Discovery(
                found.host()
                        .withHardware(hardware.toBuilder().devices(devices).links(links).build()),
                outages,
                found.notes());
    }

    /** Slices come and go by design. */
    private static boolean isCard(Device device) {
        return device.isGpu()
                && !device.onlyByType()
                && !(device.uuid().isEmpty() && device.pciAddress().isEmpty());
    }

    private void remember(List<Device> cards) throws IOException {
        if (!cards.equals(known)) {
            DurableFiles.replace(
                    file,
                    HardwareMessage.newBuilder()
                            .addAllDevices(cards.stream().map(HardwareWire::encode).toList())
                            .build()
                            .toByteArray());
            known = cards;
        }
    }
}
