package dev.berth.agent.cgroup;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.berth.agent.discovery.DeviceNodes.Node;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Denies devices to a cgroup v2, which takes a BPF program. The program lives as long as the
 * cgroup, and those that others attached above it still apply.
 */
final class DeviceFilter {
    private static final Map<String, Long> BPF_CALL =
            Map.of("amd64", 321L, "aarch64", 280L, "riscv64", 280L, "ppc64le", 361L);
    private static final int LOAD = 5;
    private static final int ATTACH = 8;
    private static final int DEVICE_PROGRAM = 15;
    private static final int DEVICE_HOOK = 6;
    private static final int ALLOW_OTHERS = 2;
    private static final int CHARACTER_DEVICE = 2;
    private static final int ATTRIBUTES_SIZE = 64;
    private static final long READ_AND_CLOSE_ON_EXEC = 0x80000;

    private static final int READ_WORD = 0x61;
    private static final int AND = 0x57;
    private static final int SKIP_UNLESS = 0x55;
    private static final int SET = 0xb7;
    private static final int EXIT = 0x95;

    private static final MethodHandle SYSTEM_CALL = function("syscall", 1, 4);
    private static final MethodHandle OPEN = function("open", 2, 2);
    private static final MethodHandle CLOSE = function("close", 1, 1);

    private DeviceFilter() {}

    private static MethodHandle function(String name, int fixedWords, int words) {
        MemoryLayout[] arguments = new MemoryLayout[words];
        Arrays.fill(arguments, JAVA_LONG);
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name),
                FunctionDescriptor.of(JAVA_INT, arguments),
                Linker.Option.captureCallState("errno"),
                Linker.Option.firstVariadicArg(fixedWords));
    }

    static void deny(Cgroup cgroup, Set<Node> nodes) throws IOException {
        Long bpf = BPF_CALL.get(System.getProperty("os.arch"));
        if (bpf == null) {
            throw new IOException("Berth cannot load BPF on this kind of processor");
        }
        long[] instructions = program(nodes);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment load = arena.allocate(ATTRIBUTES_SIZE, Long.BYTES);
            load.set(JAVA_INT, 0, DEVICE_PROGRAM);
            load.set(JAVA_INT, 4, instructions.length);
            load.set(JAVA_LONG, 8, arena.allocateFrom(JAVA_LONG, instructions).address());
            load.set(JAVA_LONG, 16, arena.allocateFrom("").address());
            int program =
                    call(
                            arena,
                            "load a BPF program",
                            SYSTEM_CALL,
                            bpf,
                            LOAD,
                            load.address(),
                            ATTRIBUTES_SIZE);
            try {
                int folder =
                        call(
                                arena,
                                "open " + cgroup.folder(),
                                OPEN,
                                arena.allocateFrom(cgroup.folder().toString()).address(),
                                READ_AND_CLOSE_ON_EXEC);
                try {
                    MemorySegment attach =
                            arena.allocateFrom(
                                    JAVA_INT, folder, program, DEVICE_HOOK, ALLOW_OTHERS);
                    call(
                            arena,
                            "attach a BPF program",
                            SYSTEM_CALL,
                            bpf,
                            ATTACH,
                            attach.address(),
                            attach.byteSize());
                } finally {
                    call(arena, "close a cgroup", CLOSE, folder);
                }
            } finally {
                call(arena, "close a BPF program", CLOSE, program);
            }
        }
    }

    /** It is given the kind of access, the major and the minor, and answers 1 to allow. */
    private static long[] program(Set<Node> nodes) {
        LongStream.Builder code = LongStream.builder();
        for (int field = 0; field < 3; field++) {
            code.add(instruction(READ_WORD, 2 + field, 1, Integer.BYTES * field, 0));
        }
        code.add(instruction(AND, 2, 0, 0, 0xffff));
        code.add(instruction(SET, 0, 0, 0, 0));
        for (Node node : nodes) {

            code.add(instruction(SKIP_UNLESS, 2, 0, 3, CHARACTER_DEVICE))
                    .add(instruction(SKIP_UNLESS, 3, 0, 2, node.major()))
                    .add(instruction(SKIP_UNLESS, 4, 0, 1, node.minor()))
                    .add(instruction(EXIT, 0, 0, 0, 0));
        }
        return code.add(instruction(SET, 0, 0, 0, 1))
                .add(instruction(EXIT, 0, 0, 0, 0))
                .build()
                .toArray();
    }

    private static long instruction(
            int operation, int target, int source, int offset, int constant) {
        return (long) constant << 32
                | (long) offset << 16
                | (long) source << 12
                | (long) target << 8
                | operation;
    }

    private static int call(Arena arena, String action, MethodHandle function, long... words)
            throws IOException {
        MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
        List<Object> arguments = new ArrayList<>(List.of(state));
        Arrays.stream(words).forEach(arguments::add);
        int result;
        try {
            result = (int) function.invokeWithArguments(arguments);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
        if (result < 0) {
            int error = state.get(JAVA_INT, 0);
            throw new IOException(
                    error == 1
                            ? "only the machine's root may " + action
                            : "the kernel would not " + action + " (errno " + error + ")");
        }
        return result;
    }
}
