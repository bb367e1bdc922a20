package dev.berth.agent.system;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.berth.scheduler.job.User;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The few C library calls that Java has no equal for, or only a much slower one. */
public final class Libc {
    private static final MethodHandle SPAWN = function("posix_spawn", 6);
    private static final MethodHandle WAIT = function("waitpid", 3);

    private static final MethodHandle NEW_SESSION = function("setsid", 0);
    private static final MethodHandle USER_BY_NAME = function("getpwnam_r", 5);

    private static final MethodHandle GROUP_LIST = function("getgrouplist", 4);
    private static final int MAX_GROUPS = 65_536;

    // The layout of struct passwd, and room for the strings that it points to.
    private static final int PASSWD_SIZE = 48;
    private static final int PASSWD_UID = 16;
    private static final int PASSWD_GID = 20;
    private static final int PASSWD_STRINGS_SIZE = 64 << 10;

    private Libc() {}

    /** On 64-bit Linux every pointer and integer argument travels as one word. */
    private static MethodHandle function(String name, int words) {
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

    /** The account of this name, from whatever name service the machine uses. */
    public static Optional<User> user(String name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment entry = arena.allocate(PASSWD_SIZE, Long.BYTES);
            MemorySegment found = arena.allocate(JAVA_LONG);
            long strings = arena.allocate(PASSWD_STRINGS_SIZE).address();
            int _ =
                    (int)
                            USER_BY_NAME.invokeExact(
                                    arena.allocateFrom(name).address(),
                                    entry.address(),
                                    strings,
                                    (long) PASSWD_STRINGS_SIZE,
                                    found.address());
            return found.get(JAVA_LONG, 0) == 0
                    ? Optional.empty()
                    : Optional.of(
                            new User(
                                    Integer.toUnsignedLong(entry.get(JAVA_INT, PASSWD_UID)),
                                    Integer.toUnsignedLong(entry.get(JAVA_INT, PASSWD_GID)),
                                    name));
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    /**
     * The user's group, then the others that this machine's name service gives. A name that is
     * somebody else's here gives none.
     */
    public static List<Long> groups(User user) {
        Set<Long> groups = new LinkedHashSet<>(List.of(user.gid()));
        if (user(user.name()).filter(here -> here.uid() == user.uid()).isPresent()) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment found = arena.allocate(JAVA_INT, MAX_GROUPS);
                MemorySegment count = arena.allocateFrom(JAVA_INT, MAX_GROUPS);
                int _ =
                        (int)
                                GROUP_LIST.invokeExact(
                                        arena.allocateFrom(user.name()).address(),
                                        user.gid(),
                                        found.address(),
                                        count.address());
                for (int i = 0; i < Math.min(count.get(JAVA_INT, 0), MAX_GROUPS - 1); i++) {
                    groups.add(Integer.toUnsignedLong(found.getAtIndex(JAVA_INT, i)));
                }
            } catch (Throwable impossible) {
                throw new AssertionError(impossible);
            }
        }
        return List.copyOf(groups);
    }
}
