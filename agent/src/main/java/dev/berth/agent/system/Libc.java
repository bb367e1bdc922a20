package dev.berth.agent.system;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;

/** The few C library calls that Java has no equal for, or only a much slower one. */
public final class Libc {
    private static final MethodHandle SPAWN = function("posix_spawn", 6);
    private static final MethodHandle WAIT = function("waitpid", 3);

    private static final MethodHandle NEW_SESSION = function("setsid", 0);

    private Libc() {}

    /** On 64-bit Linux every pointer and integer argument travels as one word. */
    static MethodHandle function(String name, int words) {
        MemoryLayout[] arguments = new MemoryLayout[words];
        Arrays.fill(arguments, JAVA_LONG);
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name),
                FunctionDescriptor.of(JAVA_INT, arguments));
    }

    /**
     * Starts a program with an empty environment and returns its pid. {@link ProcessBuilder} would
     * run a helper program first, at twice the cost. The child inherits descriptors that the JVM
     * has not marked, and must close them.
     */
    public static int spawn(List<String> command) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment arguments = arena.allocate(ADDRESS, command.size() + 1L);
            for (int i = 0; i < command.size(); i++) {
                arguments.setAtIndex(ADDRESS, i, arena.allocateFrom(command.get(i)));
            }
            MemorySegment pid = arena.allocate(JAVA_INT);
            long program = arguments.getAtIndex(ADDRESS, 0).address();
            long environment = arena.allocate(ADDRESS).address();
            int error =
                    (int)
                            SPAWN.invokeExact(
                                    pid.address(),
                                    program,
                                    0L,
                                    0L,
                                    arguments.address(),
                                    environment);
            if (error != 0) {
                throw new IOException(
                        "cannot run " + command.getFirst() + " (errno " + error + ")");
            }
            return pid.get(JAVA_INT, 0);
        } catch (IOException | RuntimeException | Error failure) {
            throw failure;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** Blocks the platform thread until a child ends, and reaps it. */
    public static void awaitChild(int pid) {
        try {
            // The JVM's handlers restart system calls, so there is no EINTR to retry.
            int _ = (int) WAIT.invokeExact((long) pid, 0L, 0L);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** Leaves the terminal's session, so that closing the terminal does not end this process. */
    public static void detach() {
        try {
            int _ = (int) NEW_SESSION.invokeExact();
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }
}
