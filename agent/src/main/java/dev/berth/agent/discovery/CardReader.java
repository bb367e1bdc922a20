package dev.berth.agent.discovery;

import dev.berth.formats.condor.CardAds;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads every card from NVML and numbers them as CUDA does: by PCI address. */
final class CardReader {
    private static final String DRIVER_FOLDER = "/proc/driver/nvidia/gpus/";

    /** One card, as it is being read. Its first failure is its fault and ends the questions. */
    private static final class Reading {
        Optional<Nvml.Handle> handle = Optional.empty();
        Optional<PciAddress> address = Optional.empty();
        Optional<String> fault = Optional.empty();

        <T> Optional<T> ask(String what, Nvml.Query<T> query) {
            if (handle.isEmpty() || fault.isPresent()) {
                return Optional.empty();
            }
            try {
                return Optional.of(query.ask(handle.get()));
            } catch (NvmlException failure) {
                if (!failure.isUnsupported()) {
                    fault =
                            Optional.of(
                                    "NVML cannot read its " + what + ": " + failure.getMessage());
                }
                return Optional.empty();
            }
        }
    }

    private final Nvml nvml;
    private final SystemFiles files;
    private final CardHealth health;

    CardReader(Nvml nvml, SystemFiles files, CardHealth health) {
        this.health = health;
        this.nvml = nvml;
        this.files = files;
    }

    List<Card> read(List<String> notes) throws NvmlException {
        List<Reading> readings = open(notes);
        recoverAddresses(readings);
        List<Card> cards = new ArrayList<>();
        Map<String, CardWiring> earlier = new LinkedHashMap<>();
        health.readEvents(nvml);
        int index = 0;
        for (Reading reading : inBusOrder(readings)) {
            Device device = describe(reading, index++);
            boolean sliced = reading.ask("MIG mode", nvml::isInMigMode).orElse(false);
            List<Card> slices = sliced ? slices(reading, device) : List.of();
            Map<String, Link> links = new HashMap<>();
            if (!sliced && reading.fault.isEmpty() && reading.handle.isPresent()) {
                CardWiring wiring = new CardWiring(nvml, reading.handle.get(), reading.address);
                earlier.forEach(
                        (name, other) ->
                                wiring.linkTo(other).ifPresent(link -> links.put(name, link)));
                earlier.put(device.name(), wiring);
            }
            reading.fault.ifPresent(_ -> health.confirm(Card.identity(device)));
            Optional<String> fault =
                    reading.fault.or(
                            () ->
                                    reading.handle.flatMap(
                                            handle ->
                                                    health.check(
                                                            nvml, handle, Card.identity(device))));
            if (fault.isEmpty() && sliced) {
                cards.add(new Card(device, Optional.of(Card.IN_MIG_MODE), links));
                cards.addAll(slices);
            } else {
                cards.add(new Card(device, fault, links));
                slices.forEach(slice -> cards.add(new Card(slice.device(), fault, Map.of())));
            }
        }
        return cards;
    }

    /** The cards that this process may open, in NVML's order. */
    private List<Reading> open(List<String> notes) throws NvmlException {
        List<Reading> readings = new ArrayList<>();
        int count = Math.min(nvml.count(), Hardware.MAX_DEVICES);
        for (int position = 0; position < count; position++) {
            Reading reading = new Reading();
            try {
                reading.handle = Optional.of(nvml.handle(position));
                reading.address = reading.ask("PCI address", nvml::address);
            } catch (NvmlException failure) {
                if (failure.isDenied()) {
                    continue;
                }
                reading.fault = Optional.of("NVML cannot open it: " + failure.getMessage());
            }
            readings.add(reading);
        }
        if (readings.size() < count) {
            notes.add(
                    "Leaving out "
                            + (count - readings.size())
                            + " of "
                            + count
                            + " NVIDIA GPUs, which Berth has no permission to open.");
        }
        return readings;
    }

    /** The kernel driver still lists a card that no longer answers. */
    private void recoverAddresses(List<Reading> readings) {
        List<Reading> silent = readings.stream().filter(card -> card.address.isEmpty()).toList();
        if (silent.isEmpty()) {
            return;
        }
        List<PciAddress> unclaimed =
                files.children(DRIVER_FOLDER).stream()
                        .flatMap(name -> PciAddress.parse(name).stream())
                        .filter(
                                address ->
                                        readings.stream()
                                                .noneMatch(
                                                        card ->
                                                                card.address.equals(
                                                                        Optional.of(address))))
                        .filter(this::isOurs)
                        .sorted()
                        .toList();
        if (unclaimed.size() == silent.size()) {
            for (int i = 0; i < silent.size(); i++) {
                silent.get(i).address = Optional.of(unclaimed.get(i));
            }
        }
    }

    /** The kernel driver's list also has the cards that a container or cgroup hides. */
    private boolean isOurs(PciAddress address) {
        try {
            nvml.handle(address);
            return true;
        } catch (NvmlException failure) {
            return !failure.isDenied() && failure.code() != NvmlException.NOT_FOUND;
        }
    }

    /** A card with no address keeps its place in NVML's order, which is as a rule the bus's too. */
    private static List<Reading> inBusOrder(List<Reading> readings) {
        List<Reading> ordered = new ArrayList<>(readings);
        ordered.removeIf(card -> card.address.isEmpty());
        ordered.sort(Comparator.comparing(card -> card.address.orElseThrow()));
        for (int position = 0; position < readings.size(); position++) {
            if (readings.get(position).address.isEmpty()) {
                ordered.add(position, readings.get(position));
            }
        }
        return ordered;
    }

    private Device describe(Reading card, int index) {
        Device.Builder device = Device.builder(Device.GPU + index, Device.GPU).index(index);
        card.address.map(PciAddress::toString).ifPresent(device::pciAddress);
        card.ask("name", nvml::name).or(() -> remembered(card, "Model")).ifPresent(device::model);
        card.ask("UUID", nvml::uuid).or(() -> remembered(card, "GPU UUID")).ifPresent(device::uuid);
        card.ask("minor number", nvml::minorNumber)
                .map(String::valueOf)
                .or(() -> remembered(card, "Device Minor"))
                .ifPresent(minor -> device.file("/dev/nvidia" + minor));
        card.ask("memory", nvml::memoryBytes)
                .ifPresent(bytes -> device.memoryMib(bytes >> 20).shards(Card.shards(bytes)));
        card.ask("capability", nvml::capability)
                .map(Attribute.Decimal::new)
                .ifPresent(capability -> device.attribute(Device.CAPABILITY, capability));
        card.handle
                .flatMap(handle -> Nvml.Query.attempt(_ -> nvml.cudaVersion(), handle))
                .ifPresent(
                        version ->
                                CardAds.cudaVersion(version / 1000, version % 1000 / 10)
                                        .forEach(device::attribute));
        card.handle
                .flatMap(handle -> Nvml.Query.attempt(nvml::correctsErrors, handle))
                .ifPresent(ecc -> device.attribute(CardAds.ECC_ENABLED, new Attribute.Truth(ecc)));
        // Sandboxes and virtual machines fail this call on healthy cards, so failing is no fault.
        card.handle
                .flatMap(handle -> Nvml.Query.attempt(nvml::localCpus, handle))
                .filter(cpus -> !cpus.isEmpty())
                .or(
                        () ->
                                card.address.flatMap(
                                        address ->
                                                files.idList(address.folder() + "/local_cpulist")))
                .map(IdSet::copyOf)
                .ifPresent(device::cpus);
        return device.build();
    }

    /** A slice is where its card is, and is named for the numbers that nvidia-smi gives it. */
    private List<Card> slices(Reading card, Device whole) {
        List<Card> slices = new ArrayList<>();
        for (Nvml.Handle handle : card.ask("MIG slices", nvml::slices).orElse(List.of())) {
            try {
                // Without the card's model, so that a request for that is not given a slice.
                String full = nvml.name(handle);
                String profile = full.substring(full.lastIndexOf(' ') + 1);
                int part = nvml.computeInstance(handle);
                String name =
                        whole.name()
                                + Card.SLICE
                                + nvml.gpuInstance(handle)
                                + (part == 0 ? "" : "." + part);
                Device slice =
                        whole.toBuilder()
                                .name(name)
                                .model("MIG " + profile)
                                .type(profile)
                                .uuid(nvml.uuid(handle))
                                .memoryMib(nvml.memoryBytes(handle) >> 20)
                                .shards(0)
                                .onlyByType(true)
                                .build();
                slices.add(new Card(slice, Optional.empty(), Map.of()));
            } catch (NvmlException _) {
                // It was destroyed while it was being read.
            }
        }
        return slices;
    }

    /** What the kernel driver has on file. It writes question marks for what it never learnt. */
    private Optional<String> remembered(Reading card, String key) {
        return card.address
                .flatMap(address -> files.field(DRIVER_FOLDER + address + "/information", key))
                .filter(value -> !value.contains("?"));
    }
}
