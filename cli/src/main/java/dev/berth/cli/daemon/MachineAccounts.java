package dev.berth.cli.daemon;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;

import dev.berth.agent.system.NameService;
import dev.berth.agent.system.ThreadRights;
import dev.berth.controller.users.Accounts;
import dev.berth.scheduler.job.User;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** This machine's accounts. Answers are kept for a minute, since each may cross a network. */
final class MachineAccounts implements Accounts {
    private static final Duration FRESH = Duration.ofMinutes(1);
    private static final int MOST_KEPT = 10_000;

    private final LoadingCache<Long, Optional<User>> byUid =
            kept(CacheLoader.from((Long uid) -> NameService.user(uid)));
    private final LoadingCache<String, Optional<User>> byName =
            kept(CacheLoader.from((String name) -> NameService.user(name)));
    private final LoadingCache<String, OptionalLong> groups =
            kept(CacheLoader.from(NameService::group));
    private final LoadingCache<User, Set<Long>> memberships =
            kept(CacheLoader.from((User user) -> Set.copyOf(NameService.groups(user))));

    private static <K, V> LoadingCache<K, V> kept(CacheLoader<K, V> lookup) {
        return CacheBuilder.newBuilder()
                .expireAfterWrite(FRESH)
                .maximumSize(MOST_KEPT)
                .build(lookup);
    }

    @Override
    public Optional<User> withUid(long uid) {
        return byUid.getUnchecked(uid);
    }

    @Override
    public Optional<User> named(String name) {
        return byName.getUnchecked(name);
    }

    @Override
    public OptionalLong group(String name) {
        return groups.getUnchecked(name);
    }

    @Override
    public Set<Long> groupsOf(long uid) {
        return withUid(uid).map(memberships::getUnchecked).orElse(Set.of());
    }

    @Override
    public <T> T as(User user, FileWork<T> work) throws IOException {
        try (var _ = ThreadRights.assume(user.uid(), user.gid(), groupsOf(user.uid()))) {
            return work.run();
        }
    }
}
