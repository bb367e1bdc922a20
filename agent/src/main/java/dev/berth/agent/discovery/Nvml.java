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
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The calls that Berth makes to NVIDIA's management library, on 64-bit Linux. Sizes and constants
 * are those of nvml.h, API version 13. For one thread; closing unloads the library.
 */
final class Nvml implements AutoCloseable {
    /** An nvmlDevice_t. */
    record Handle(MemorySegment pointer) {}

    /** A question about a card. */
    interface Query<T> {
        T ask(Handle card) throws NvmlException;

        /** For what a healthy card may be unable to tell. */
        static <T> Optional<T> attempt(Query<T> query, Handle card) {
            try {
                return Optional.of(query.ask(card));
            } catch (NvmlException _) {
                return Optional.empty();
            }
        }
    }

    record Xid(Handle card, long number) {}

    /**
     * @param bytes 0 if the driver cannot say
     */
    record Client(long pid, long bytes) {}

    record Remapping(boolean pending, boolean failed) {}

    /** NVML_DEVICE_NAME_V2_BUFFER_SIZE and NVML_DEVICE_UUID_V2_BUFFER_SIZE. */
    private static final int TEXT_BYTES = 96;

    /** nvmlPciInfo_t is char[16], five unsigned ints, and the address as char[32]. */
    private static final int PCI_INFO_BYTES = 68;

    private static final int PCI_INFO_ADDRESS_OFFSET = 36;

    /** NVML_FEATURE_ENABLED and NVML_DEVICE_MIG_ENABLE. */
    private static final int ENABLED = 1;

    private static final int NVLINK_DEVICE_TYPE_SWITCH = 2;

    /** The first field of nvmlMemory_v2_t: its size and version. */
    private static final int MEMORY_VERSION = 40 | 2 << 24;

    private static final int PROCESS_BYTES = 24;
    private static final int MAX_PROCESSES = 4096;
    private static final int MAX_SLICES = 64;
    private static final int UNCORRECTED = 1;
    private static final int SINCE_RESET = 0;
    private static final int FIELD_RECOVERY_ACTION = 230;
    private static final long EVENT_XID = 8;

    private final Arena arena = Arena.ofConfined();
    private final Map<FunctionDescriptor, MethodHandle> callers = new HashMap<>();
    private final SymbolLookup library;
    private final MemorySegment processes =
            arena.allocate((long) PROCESS_BYTES * MAX_PROCESSES, Long.BYTES);
    private Arena scratch = Arena.ofAuto();
    private MemorySegment events = MemorySegment.NULL;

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

    /** Lets go of what earlier calls were given to write in. Handles stay good. */
    void sweep() {
        scratch = Arena.ofAuto();
    }

    int count() throws NvmlException {
        MemorySegment count = scratch.allocate(JAVA_INT);
        call("nvmlDeviceGetCount_v2", count);
        return count.get(JAVA_INT, 0);
    }

    Handle handle(int position) throws NvmlException {
        return handle("nvmlDeviceGetHandleByIndex_v2", position);
    }

    Handle handle(PciAddress address) throws NvmlException {
        return handle("nvmlDeviceGetHandleByPciBusId_v2", scratch.allocateFrom(address.toString()));
    }

    private Handle handle(String function, Object key) throws NvmlException {
        MemorySegment handle = scratch.allocate(ADDRESS);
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
        MemorySegment info = scratch.allocate(PCI_INFO_BYTES, Integer.BYTES);
        call("nvmlDeviceGetPciInfo_v3", card.pointer(), info);
        return addressIn(info);
    }

    int minorNumber(Handle card) throws NvmlException {
        return number("nvmlDeviceGetMinorNumber", card);
    }

    long memoryBytes(Handle card) throws NvmlException {
        MemorySegment totalFreeUsed = scratch.allocate(JAVA_LONG, 3);
        call("nvmlDeviceGetMemoryInfo", card.pointer(), totalFreeUsed);
        return totalFreeUsed.get(JAVA_LONG, 0);
    }

    /** The compute capability, as in 8.6. */
    double capability(Handle card) throws NvmlException {
        MemorySegment major = scratch.allocate(JAVA_INT);
        MemorySegment minor = scratch.allocate(JAVA_INT);
        call("nvmlDeviceGetCudaComputeCapability", card.pointer(), major, minor);
        return (10 * major.get(JAVA_INT, 0) + minor.get(JAVA_INT, 0)) / 10.0;
    }

    /** The newest CUDA that the driver supports, as in 12040 for 12.4. */
    int cudaVersion() throws NvmlException {
        MemorySegment version = scratch.allocate(JAVA_INT);
        call("nvmlSystemGetCudaDriverVersion", version);
        return version.get(JAVA_INT, 0);
    }

    /** False too for a card that has no such memory. */
    boolean correctsErrors(Handle card) throws NvmlException {
        MemorySegment current = scratch.allocate(JAVA_INT);
        int code =
                (Integer)
                        invoke(
                                "nvmlDeviceGetEccMode",
                                JAVA_INT,
                                card.pointer(),
                                current,
                                scratch.allocate(JAVA_INT));
        check(code == NvmlException.NOT_SUPPORTED ? 0 : code);
        return current.get(JAVA_INT, 0) == ENABLED;
    }

    boolean isInMigMode(Handle card) throws NvmlException {
        MemorySegment current = scratch.allocate(JAVA_INT);
        call("nvmlDeviceGetMigMode", card.pointer(), current, scratch.allocate(JAVA_INT));
        return current.get(JAVA_INT, 0) == ENABLED;
    }

    BitSet localCpus(Handle card) throws NvmlException {
        int words = Hardware.MAX_CPUS / Long.SIZE;
        MemorySegment mask = scratch.allocate(JAVA_LONG, words);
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
        MemorySegment info = scratch.allocate(PCI_INFO_BYTES, Integer.BYTES);
        call("nvmlDeviceGetNvLinkRemotePciInfo_v2", card.pointer(), link, info);
        return addressIn(info);
    }

    /** The MIG slices of a card that this process may open. */
    List<Handle> slices(Handle card) throws NvmlException {
        List<Handle> slices = new ArrayList<>();
        int places = Math.min(number("nvmlDeviceGetMaxMigDeviceCount", card), MAX_SLICES);
        for (int place = 0; place < places; place++) {
            MemorySegment slice = scratch.allocate(ADDRESS);
            try {
                call("nvmlDeviceGetMigDeviceHandleByIndex", card.pointer(), place, slice);
                slices.add(new Handle(slice.get(ADDRESS, 0)));
            } catch (NvmlException failure) {
                if (failure.code() != NvmlException.NOT_FOUND && !failure.isDenied()) {
                    throw failure;
                }
            }
        }
        return slices;
    }

    int gpuInstance(Handle slice) throws NvmlException {
        return number("nvmlDeviceGetGpuInstanceId", slice);
    }

    int computeInstance(Handle slice) throws NvmlException {
        return number("nvmlDeviceGetComputeInstanceId", slice);
    }

    int loadPercent(Handle card) throws NvmlException {
        MemorySegment coresAndMemory = scratch.allocate(JAVA_INT, 2);
        call("nvmlDeviceGetUtilizationRates", card.pointer(), coresAndMemory);
        return coresAndMemory.get(JAVA_INT, 0);
    }

    /** Leaves out what the driver keeps for itself, where the driver can tell that apart. */
    long usedBytes(Handle card) throws NvmlException {
        MemorySegment memory = scratch.allocate(JAVA_LONG, 5);
        memory.set(JAVA_INT, 0, MEMORY_VERSION);
        try {
            call("nvmlDeviceGetMemoryInfo_v2", card.pointer(), memory);
            return memory.getAtIndex(JAVA_LONG, 4);
        } catch (NvmlException _) {
            call("nvmlDeviceGetMemoryInfo", card.pointer(), memory);
            return memory.getAtIndex(JAVA_LONG, 2);
        }
    }

    List<Client> computeClients(Handle card) throws NvmlException {
        return clients("nvmlDeviceGetComputeRunningProcesses", card);
    }

    List<Client> graphicsClients(Handle card) throws NvmlException {
        return clients("nvmlDeviceGetGraphicsRunningProcesses", card);
    }

    /** Versions 2 and 3 fill in the same structure. */
    private List<Client> clients(String function, Handle card) throws NvmlException {
        String version = library.find(function + "_v3").isPresent() ? "_v3" : "_v2";
        MemorySegment count = scratch.allocateFrom(JAVA_INT, MAX_PROCESSES);
        call(function + version, card.pointer(), count, processes);
        List<Client> clients = new ArrayList<>();
        for (long at = 0; at < count.get(JAVA_INT, 0); at++) {
            clients.add(
                    new Client(
                            Integer.toUnsignedLong(processes.get(JAVA_INT, at * PROCESS_BYTES)),
                            Math.max(
                                    0, processes.get(JAVA_LONG, at * PROCESS_BYTES + Long.BYTES))));
        }
        return clients;
    }

    long uncorrectableErrors(Handle card) throws NvmlException {
        MemorySegment count = scratch.allocate(JAVA_LONG);
        call("nvmlDeviceGetTotalEccErrors", card.pointer(), UNCORRECTED, SINCE_RESET, count);
        return count.get(JAVA_LONG, 0);
    }

    Remapping remapping(Handle card) throws NvmlException {
        MemorySegment rows = scratch.allocate(JAVA_INT, 4);
        call(
                "nvmlDeviceGetRemappedRows",
                card.pointer(),
                rows,
                rows.asSlice(4),
                rows.asSlice(8),
                rows.asSlice(12));
        return new Remapping(rows.get(JAVA_INT, 8) != 0, rows.get(JAVA_INT, 12) != 0);
    }

    boolean hasPagesToRetire(Handle card) throws NvmlException {
        return number("nvmlDeviceGetRetiredPagesPendingStatus", card) == ENABLED;
    }

    /** An nvmlDeviceGpuRecoveryAction_t, out of an nvmlFieldValue_t. */
    int recoveryAction(Handle card) throws NvmlException {
        MemorySegment field = scratch.allocate(JAVA_LONG, 5);
        field.set(JAVA_INT, 0, FIELD_RECOVERY_ACTION);
        call("nvmlDeviceGetFieldValues", card.pointer(), 1, field);
        check(field.get(JAVA_INT, 28));
        return field.get(JAVA_INT, 32);
    }

    void watchXids(Handle card) throws NvmlException {
        if (events.address() == 0) {
            MemorySegment set = scratch.allocate(ADDRESS);
            call("nvmlEventSetCreate", set);
            events = set.get(ADDRESS, 0);
        }
        call("nvmlDeviceRegisterEvents", card.pointer(), EVENT_XID, events);
    }

    /** The oldest unread Xid of the watched cards. Does not wait. */
    Optional<Xid> nextXid() {
        if (events.address() == 0) {
            return Optional.empty();
        }
        MemorySegment event = scratch.allocate(JAVA_LONG, 4);
        try {
            call("nvmlEventSetWait_v2", events, event, 0);
            return Optional.of(
                    new Xid(new Handle(event.get(ADDRESS, 0)), event.getAtIndex(JAVA_LONG, 2)));
        } catch (NvmlException _) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        try (arena) {
            if (events.address() != 0) {
                invoke("nvmlEventSetFree", JAVA_INT, events);
            }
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
        MemorySegment text = scratch.allocate(TEXT_BYTES + 1);
        call(function, card.pointer(), text, TEXT_BYTES);
        return text.getString(0);
    }

    private int number(String function, Handle card) throws NvmlException {
        MemorySegment number = scratch.allocate(JAVA_INT);
        call(function, card.pointer(), number);
        return number.get(JAVA_INT, 0);
    }

    private int number(String function, Handle card, Object argument) throws NvmlException {
        MemorySegment number = scratch.allocate(JAVA_INT);
        call(function, card.pointer(), argument, number);
        return number.get(JAVA_INT, 0);
    }

    private void call(String function, Object... arguments) throws NvmlException {
        check((Integer) invoke(function, JAVA_INT, arguments));
    }

    private void check(int code) throws NvmlException {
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

    /** Every argument that NVML takes here is an int, a long or a pointer. */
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
            layouts[i] =
                    switch (arguments[i]) {
                        case Integer _ -> JAVA_INT;
                        case Long _ -> JAVA_LONG;
                        default -> ADDRESS;
                    };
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
