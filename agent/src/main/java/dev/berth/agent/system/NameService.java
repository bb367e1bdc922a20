package dev.berth.agent.system;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.berth.scheduler.job.User;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Users and groups, from whatever name service the machine uses. A call can block. */
public final class NameService {
    private static final MethodHandle USER_BY_NAME = Libc.function("getpwnam_r", 5);
    private static final MethodHandle USER_BY_UID = Libc.function("getpwuid_r", 5);
    private static final MethodHandle GROUP_BY_NAME = Libc.function("getgrnam_r", 5);
    private static final MethodHandle GROUP_LIST = Libc.function("getgrouplist", 4);

    // Struct passwd and struct group both start with two strings, the name first, and an id.
    private static final int ENTRY_SIZE = 48;
    private static final int ENTRY_ID = 16;
    private static final int PASSWD_GID = 20;
    private static final int PASSWD_HOME = 32;

    private static final int FIRST_STRINGS_SIZE = 16 << 10;
    private static final int MAX_STRINGS_SIZE = 16 << 20;
    private static final int ERANGE = 34;
    private static final int MAX_GROUPS = 65_536;

    private NameService() {}

    public static Optional<User> user(String name) {
        return find(USER_BY_NAME, arena -> arena.allocateFrom(name).address(), NameService::user);
    }

    public static Optional<User> user(long uid) {
        return find(USER_BY_UID, _ -> uid, NameService::user);
    }

    public static Optional<String> home(long uid) {
        return find(
                USER_BY_UID,
                _ -> uid,
                entry ->
                        entry.get(ADDRESS, PASSWD_HOME).reinterpret(MAX_STRINGS_SIZE).getString(0));
    }

    public static OptionalLong group(String name) {
        return find(
                        GROUP_BY_NAME,
                        arena -> arena.allocateFrom(name).address(),
                        entry -> OptionalLong.of(id(entry, ENTRY_ID)))
                .orElse(OptionalLong.empty());
    }

    /**
     * The user's group, then the others that list them. A name that is somebody else's here gives
     * none.
     */
    public static List<Long> groups(User account) {
        if (user(account.name()).filter(here -> here.uid() == account.uid()).isEmpty()) {
            return List.of(account.gid());
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment groups = arena.allocate(JAVA_INT, MAX_GROUPS);
            MemorySegment count = arena.allocateFrom(JAVA_INT, MAX_GROUPS);
            int _ =
                    (int)
                            GROUP_LIST.invokeExact(
                                    arena.allocateFrom(account.name()).address(),
                                    account.gid(),
                                    groups.address(),
                                    count.address());
            return Stream.concat(
                            Stream.of(account.gid()),
                            Arrays.stream(groups.toArray(JAVA_INT))
                                    .limit(count.get(JAVA_INT, 0))
                                    .mapToObj(Integer::toUnsignedLong))
                    .distinct()
                    .limit(MAX_GROUPS)
                    .toList();
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static User user(MemorySegment entry) {
        return new User(
                id(entry, ENTRY_ID),
                id(entry, PASSWD_GID),
                entry.get(ADDRESS, 0).reinterpret(MAX_STRINGS_SIZE).getString(0));
    }

    private static long id(MemorySegment entry, int offset) {
        return Integer.toUnsignedLong(entry.get(JAVA_INT, offset));
    }

    private static <T> Optional<T> find(
            MethodHandle lookup, ToLongFunction<Arena> key, Function<MemorySegment, T> reader) {
        for (long size = FIRST_STRINGS_SIZE; size <= MAX_STRINGS_SIZE; size *= 4) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment entry = arena.allocate(ENTRY_SIZE, Long.BYTES);
                MemorySegment found = arena.allocate(JAVA_LONG);
                int error =
                        (int)
                                lookup.invokeExact(
                                        key.applyAsLong(arena),
                                        entry.address(),
                                        arena.allocate(size).address(),
                                        size,
                                        found.address());
                if (error != ERANGE) {
                    return found.get(JAVA_LONG, 0) == 0
                            ? Optional.empty()
                            : Optional.of(reader.apply(entry));
                }
            } catch (Throwable impossible) {
                throw new AssertionError(impossible);
            }
        }
        return Optional.empty();
    }
}
