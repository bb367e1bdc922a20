package dev.berth.formats.hwloc;

import dev.berth.formats.amd.AmdIdentity;
import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.PciModels;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The GPUs and NICs of a topology. */
final class Peripherals {
    private static final long KIB_PER_MIB = 1024;

    /** The Rage XL and the ES1000, which drive the consoles of older servers. */
    private static final Set<String> CONSOLES = Set.of("1002:4752", "1002:515e");

    /** The runtimes that name GPUs, with the best informed first. */
    private static final List<String> RUNTIMES = List.of("nvml", "rsmi", "cuda", "ze", "opencl");

    private static final List<String> MEMORY_KEYS =
            List.of(
                    "RSMIVRAMSize",
                    "CUDAGlobalMemorySize",
                    "LevelZeroHBMSize",
                    "OpenCLGlobalMemorySize");

    private record Gpu(Part anchor, List<Part> handles, @Nullable Integer index, boolean first) {}

    private Peripherals() {}

    static List<Found> read(List<Part> parts, IdSet cpus, HostSketch host, Consumer<String> notes) {
        List<Part> functions =
                Part.ofType(parts, "PCIDev").stream()
                        .sorted(Comparator.comparing(part -> part.attribute("pci_busid")))
                        .toList();
        List<Found> found = new ArrayList<>();
        List<Gpu> gpus = functions.isEmpty() ? withoutPciTree(parts) : gpus(functions);
        gpus.forEach(gpu -> found.add(gpu(gpu, host)));
        dropSharedUuids(found);
        List<Part> nics = functions.stream().filter(Peripherals::isNic).toList();
        boolean anyFast = nics.stream().anyMatch(Peripherals::isFast);
        nics.stream()
                .sorted(Comparator.comparing(nic -> !isFast(nic)))
                .forEach(nic -> found.add(nic(nic, anyFast && !isFast(nic), host)));
        found.forEach(each -> each.device().cpus = localCpus(each.anchor(), cpus));
        if (functions.isEmpty()) {
            notes.accept(
                    "has no PCI devices, so GPUs and NICs may be missing; lstopo --whole-io shows"
                            + " them.");
        }
        if (gpus.stream().anyMatch(gpu -> !gpu.first())) {
            notes.accept("has partitioned GPUs; each partition is a GPU here, as it is to ROCm.");
        }
        return found;
    }

    private static List<Gpu> gpus(List<Part> functions) {
        List<Gpu> gpus = new ArrayList<>();
        for (Part function : functions) {
            if (!isGpu(function)) {
                continue;
            }
            List<Part> partitions = function.named("rsmi");
            if (partitions.size() > 1) {
                for (Part partition : partitions) {
                    List<Part> own = List.of(partition);
                    gpus.add(
                            new Gpu(function, own, index(own), partition == partitions.getFirst()));
                }
            } else {
                List<Part> handles =
                        RUNTIMES.stream().flatMap(name -> function.named(name).stream()).toList();
                gpus.add(new Gpu(function, handles, index(handles), true));
            }
        }
        return inToolOrder(gpus);
    }

    /** Nothing says which runtimes' devices are one card, so only one runtime is heard. */
    private static List<Gpu> withoutPciTree(List<Part> parts) {
        for (String runtime : RUNTIMES.subList(0, RUNTIMES.indexOf("opencl"))) {
            List<Gpu> gpus =
                    parts.stream()
                            .filter(part -> part.isNamed(runtime))
                            .map(part -> new Gpu(part, List.of(part), index(List.of(part)), true))
                            .toList();
            if (!gpus.isEmpty()) {
                return inToolOrder(gpus);
            }
        }
        return List.of();
    }

    private static List<Gpu> inToolOrder(List<Gpu> gpus) {
        long numbered = gpus.stream().map(Gpu::index).filter(Objects::nonNull).distinct().count();
        return numbered < gpus.size()
                ? gpus
                : gpus.stream()
                        .sorted(Comparator.comparingInt(gpu -> Objects.requireNonNull(gpu.index())))
                        .toList();
    }

    /** The number that nvidia-smi or rocm-smi shows. CUDA's own order may differ. */
    private static @Nullable Integer index(List<Part> handles) {
        for (Part handle : handles) {
            String name = handle.attribute("name");
            if (name.matches("(nvml|rsmi)\\d+")) {
                return Integer.valueOf(name.substring("nvml".length()));
            }
        }
        return null;
    }

    private static boolean isGpu(Part function) {
        String id = function.pciId();
        String kind = function.pciClass();
        boolean display = kind.startsWith("03");
        if (id.startsWith("8086")) {
            // On bus 0 it is the processor's own graphics.
            return display && !function.attribute("pci_busid").startsWith("0000:00:");
        }
        return (id.startsWith("10de") || id.startsWith("1002"))
                && (display || kind.equals("1200"))
                && !CONSOLES.contains(id);
    }

    private static boolean isNic(Part function) {
        return function.pciClass().startsWith("02") || function.pciClass().equals("0c06");
    }

    /** InfiniBand, Omni-Path, Slingshot, or anything else with an RDMA device. */
    private static boolean isFast(Part function) {
        return Set.of("0207", "0208", "0c06").contains(function.pciClass())
                || function.pciId().startsWith("17db")
                || function.pciId().startsWith("15b3")
                || rdmaDevice(function).isPresent();
    }

    private static Optional<Part> rdmaDevice(Part function) {
        return function.children().stream()
                .filter(child -> !child.info("NodeGUID").isEmpty())
                .findFirst();
    }

    private static Found gpu(Gpu gpu, HostSketch host) {
        Part anchor = gpu.anchor();
        DeviceSketch device = host.device(Device.GPU, anchor.place());
        String reported = info(anchor.is("PCIDev") ? anchor.children() : gpu.handles(), "GPUModel");
        device.model =
                PciModels.name(
                        anchor.pciId(), reported.isEmpty() ? anchor.info("PCIDevice") : reported);
        device.index = gpu.index();
        if (gpu.first()) {
            device.pciAddress = anchor.attribute("pci_busid");
        }
        device.uuid = info(gpu.handles(), "NVIDIAUUID");
        if (device.uuid.isEmpty()) {
            device.uuid = AmdIdentity.uuid(info(gpu.handles(), "AMDUUID"));
        }
        for (String key : MEMORY_KEYS) {
            if (device.memoryMib == 0) {
                device.memoryMib =
                        anchor.mib(info(gpu.handles(), key).replace("KiB", ""), KIB_PER_MIB);
            }
        }
        return new Found(device, anchor, gpu.handles());
    }

    private static void dropSharedUuids(List<Found> gpus) {
        Set<String> seen = new HashSet<>();
        for (Found gpu : gpus) {
            if (!seen.add(gpu.device().uuid)) {
                gpu.device().uuid = "";
            }
        }
    }

    private static Found nic(Part function, boolean managementPort, HostSketch host) {
        DeviceSketch device = host.device(Device.NIC, function.place());
        device.model = PciModels.name(function.pciId(), function.info("PCIDevice"));
        device.pciAddress = function.attribute("pci_busid");
        device.systemName =
                rdmaDevice(function)
                        .or(() -> function.children().stream().findFirst())
                        .map(handle -> handle.attribute("name"))
                        .orElse("");
        device.onlyByType = managementPort;
        return new Found(device, function, List.of());
    }

    private static String info(List<Part> handles, String name) {
        return handles.stream()
                .map(handle -> handle.info(name))
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
    }

    private static IdSet localCpus(Part anchor, IdSet all) {
        return anchor.ancestors()
                .map(holder -> holder.mask("cpuset").intersection(all))
                .filter(cpus -> !cpus.isEmpty())
                .findFirst()
                .orElse(IdSet.EMPTY);
    }
}
