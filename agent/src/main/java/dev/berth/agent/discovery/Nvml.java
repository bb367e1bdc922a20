package dev.berth.agent.discovery;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.berth.placement.hardware.Hardware;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The calls that Berth makes to NVIDIA's management library, on 64-bit Linux. Sizes and constants
 * are those of nvml.h, API version 13. For one thread; closing unloads the library.
 */
final class Nvml implements AutoCloseable {
    /** An nvmlDevice_t. */
    record Handle(MemorySegment pointer) {}

    /** NVML_DEVICE_NAME_V2_BUFFER_SIZE and NVML_DEVICE_UUID_V2_BUFFER_SIZE. */
    private static final int TEXT_BYTES = 96;

    /** nvmlPciInfo_t is char[16], five unsigned ints, and the address as char[32]. */
    private static final int PCI_INFO_BYTES = 68;

    private static final int PCI_INFO_ADDRESS_OFFSET = 36;

    /** NVML_FEATURE_ENABLED and NVML_DEVICE_MIG_ENABLE. */
    private static final int ENABLED = 1;

    private static final int NVLINK_DEVICE_TYPE_SWITCH = 2;

    private final Arena arena = Arena.ofConfined();
    private final Map<FunctionDescriptor, MethodHandle> callers = new HashMap<>();
    private final SymbolLookup library;

    /** Loads and starts the library at a path, or by a name that the system's loader knows. */
    Nvml(String name) throws NvmlException {
        try {
            library = load(name, arena);
            call("nvmlInit_v2");
        } catch (NvmlException failure) {
            arena.close();
            throw failure;
        }
    }

    private static SymbolLookup load(String name, Arena arena) throws NvmlException {
        try {
            return SymbolLookup.libraryLookup(name, arena);
        } catch (IllegalArgumentException _) {
            throw new NvmlException(NvmlException.LIBRARY_NOT_FOUND, "cannot load " + name);
        }
    }

    int count() throws NvmlException {
        MemorySegment count = arena.allocate(JAVA_INT);
        call("nvmlDeviceGetCount_v2", count);
        return count.get(JAVA_INT, 0);
    }

    Handle handle(int position) throws NvmlException {
        return handle("nvmlDeviceGetHandleByIndex_v2", position);
    }

    Handle handle(PciAddress address) throws NvmlException {
        return handle("nvmlDeviceGetHandleByPciBusId_v2", arena.allocateFrom(address.toString()));
    }

    private Handle handle(String function, Object key) throws NvmlException {
        MemorySegment handle = arena.allocate(ADDRESS);
        call(function, key, handle);
        return new Handle(handle.get(ADDRESS, 0));
    }

    String name(Handle card) throws NvmlException {
        return text("nvmlDeviceGetName", card);
    }

    String uuid(Handle card) throws NvmlException {
        return text("nvmlDeviceGetUUID", card);
    }

    PciAddress address(Handle card) throws NvmlException {
        MemorySegment info = arena.allocate(PCI_INFO_BYTES, Integer.BYTES);
        call("nvmlDeviceGetPciInfo_v3", card.pointer(), info);
        return addressIn(info);
    }

    int minorNumber(Handle card) throws NvmlException {
        MemorySegment minor = arena.allocate(JAVA_INT);
        call("nvmlDeviceGetMinorNumber", card.pointer(), minor);
        return minor.get(JAVA_INT, 0);
    }

    long memoryBytes(Handle card) throws NvmlException {
        MemorySegment totalFreeUsed = arena.allocate(JAVA_LONG, 3);
        call("nvmlDeviceGetMemoryInfo", card.pointer(), totalFreeUsed);
        return totalFreeUsed.get(JAVA_LONG, 0);
    }

    /** The compute capability, as in 8.6. */
    double capability(Handle card) throws NvmlException {
        MemorySegment major = arena.allocate(JAVA_INT);
        MemorySegment minor = arena.allocate(JAVA_INT);
        call("nvmlDeviceGetCudaComputeCapability", card.pointer(), major, minor);
        return (10 * major.get(JAVA_INT, 0) + minor.get(JAVA_INT, 0)) / 10.0;
    }

    boolean isInMigMode(Handle card) throws NvmlException {
        MemorySegment current = arena.allocate(JAVA_INT);
        call("nvmlDeviceGetMigMode", card.pointer(), current, arena.allocate(JAVA_INT));
        return current.get(JAVA_INT, 0) == ENABLED;
    }

    BitSet localCpus(Handle card) throws NvmlException {
        int words = Hardware.MAX_CPUS / Long.SIZE;
        MemorySegment mask = arena.allocate(JAVA_LONG, words);
        call("nvmlDeviceGetCpuAffinity", card.pointer(), words, mask);
        return BitSet.valueOf(mask.toArray(JAVA_LONG));
    }

    /** An nvmlGpuTopologyLevel_t. */
    int commonAncestor(Handle first, Handle second) throws NvmlException {
        return number("nvmlDeviceGetTopologyCommonAncestor", first, second.pointer());
    }

    boolean isNvLinkActive(Handle card, int link) throws NvmlException {
        return number("nvmlDeviceGetNvLinkState", card, link) == ENABLED;
    }

    boolean leadsToSwitch(Handle card, int link) throws NvmlException {
        return number("nvmlDeviceGetNvLinkRemoteDeviceType", card, link)
                == NVLINK_DEVICE_TYPE_SWITCH;
    }

    PciAddress nvLinkPeer(Handle card, int link) throws NvmlException {
        MemorySegment info = arena.allocate(PCI_INFO_BYTES, Integer.BYTES);
        call("nvmlDeviceGetNvLinkRemotePciInfo_v2", card.pointer(), link, info);
        return addressIn(info);
    }

    @Override
    public void close() {
        try (arena) {
            call("nvmlShutdown");
        } catch (NvmlException _) {
            // What was read stands, and there is nothing else to try.
        }
    }

    private static PciAddress addressIn(MemorySegment info) throws NvmlException {
        return PciAddress.parse(info.getString(PCI_INFO_ADDRESS_OFFSET))
                .orElseThrow(() -> new NvmlException(NvmlException.NOT_SUPPORTED, "no address"));
    }

    private String text(String function, Handle card) throws NvmlException {
        MemorySegment text = arena.allocate(TEXT_BYTES + 1);
        call(function, card.pointer(), text, TEXT_BYTES);
        return text.getString(0);
    }

    private int number(String function, Handle card, Object argument) throws NvmlException {
        MemorySegment number = arena.allocate(JAVA_INT);
        call(function, card.pointer(), argument, number);
        return number.get(JAVA_INT, 0);
    }

    private void call(String function, Object... arguments) throws NvmlException {
        int code = (Integer) invoke(function, JAVA_INT, arguments);
        if (code != 0) {
            throw new NvmlException(code, describe(code));
        }
    }

    private String describe(int code) throws NvmlException {
        MemorySegment words = (MemorySegment) invoke("nvmlErrorString", ADDRESS, code);
        return words.address() == 0
                ? "NVML error " + code
                : words.reinterpret(Long.MAX_VALUE).getString(0).strip();
    }

    /** Every argument that NVML takes here is an int or a pointer. */
    private Object invoke(String function, MemoryLayout result, Object... arguments)
            throws NvmlException {
        Optional<MemorySegment> symbol = library.find(function);
        if (symbol.isEmpty()) {
            throw new NvmlException(
                    NvmlException.FUNCTION_NOT_FOUND, "the library has no " + function);
        }
        MemoryLayout[] layouts = new MemoryLayout[arguments.length];
        Object[] all = new Object[arguments.length + 1];
        all[0] = symbol.get();
        for (int i = 0; i < arguments.length; i++) {
            layouts[i] = arguments[i] instanceof Integer ? JAVA_INT : ADDRESS;
            all[i + 1] = arguments[i];
        }
        MethodHandle caller =
                callers.computeIfAbsent(
                        FunctionDescriptor.of(result, layouts),
                        shape -> Linker.nativeLinker().downcallHandle(shape));
        try {
            return caller.invokeWithArguments(all);
        } catch (Throwable failure) {
            throw new IllegalStateException("cannot call " + function, failure);
        }
    }
}
