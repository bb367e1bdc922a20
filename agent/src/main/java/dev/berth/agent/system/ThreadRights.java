package dev.berth.agent.system;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Collection;

/**
 * Gives one platform thread of a root process a user's rights, until it is closed. The kernel keeps
 * ids for each thread; the C library would set them for all, so the calls go past it. They set the
 * effective ids, since with only the file system's a thread could still write to /proc/sys.
 */
public final class ThreadRights implements AutoCloseable {
    private record Numbers(long setGroups, long setUids, long setGids) {}

    private static final MethodHandle SYSTEM_CALL = Libc.function("syscall", 4);
    private static final MethodHandle GET_GROUPS = Libc.function("getgroups", 2);
    private static final MethodHandle GET_GID = Libc.function("getegid", 0);
    private static final long UNCHANGED = -1;

    private final Numbers calls;
    private final long ownGid;
    private final int[] ownGroups;

    private ThreadRights(Numbers calls) {
        this.calls = calls;
        try (Arena arena = Arena.ofConfined()) {
            ownGid = Integer.toUnsignedLong((int) GET_GID.invokeExact());
            int count = (int) GET_GROUPS.invokeExact(0L, 0L);
            MemorySegment groups = arena.allocate(JAVA_INT, count);
            int _ = (int) GET_GROUPS.invokeExact((long) count, groups.address());
            ownGroups = groups.toArray(JAVA_INT);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** Throws, with nothing changed, unless this is root. */
    public static ThreadRights assume(long uid, long gid, Collection<Long> groups)
            throws IOException {
        if (Thread.currentThread().isVirtual()) {
            throw new IllegalStateException("a virtual thread would lend the rights to others");
        }
        ThreadRights rights = new ThreadRights(numbers());
        if (!rights.setGroups(groups.stream().mapToInt(Long::intValue).toArray())) {
            throw new IOException("only a daemon that runs as root can act as uid " + uid);
        }
        if (!set(rights.calls.setGids(), gid) || !set(rights.calls.setUids(), uid)) {
            rights.close();
            throw new IOException("cannot act as uid " + uid + " in group " + gid);
        }
        return rights;
    }

    private static Numbers numbers() throws IOException {
        String machine = System.getProperty("os.arch");
        return switch (machine) {
            case "amd64" -> new Numbers(116, 117, 119);
            case "aarch64", "riscv64" -> new Numbers(159, 147, 149);
            case "ppc64le" -> new Numbers(81, 164, 169);
            default -> throw new IOException("cannot act as another user on " + machine);
        };
    }

    private boolean setGroups(int[] groups) {
        try (Arena arena = Arena.ofConfined()) {
            return call(
                    calls.setGroups(),
                    groups.length,
                    arena.allocateFrom(JAVA_INT, groups).address(),
                    0);
        }
    }

    private static boolean set(long number, long effective) {
        return call(number, UNCHANGED, effective, UNCHANGED);
    }

    private static boolean call(long number, long first, long second, long third) {
        try {
            return (int) SYSTEM_CALL.invokeExact(number, first, second, third) == 0;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    @Override
    public void close() {
        if (!set(calls.setUids(), 0) || !set(calls.setGids(), ownGid) || !setGroups(ownGroups)) {
            // An error, so that the thread ends rather than serving someone else.
            throw new AssertionError("cannot take back root's rights");
        }
    }
}
