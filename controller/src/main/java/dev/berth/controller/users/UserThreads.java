package dev.berth.controller.users;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * A few threads for each user, so that work which is long or hangs delays only its own user's. They
 * are platform threads: the kernel preempts those, whereas a virtual thread keeps its carrier.
 */
public final class UserThreads {
    private static final Duration IDLE = Duration.ofSeconds(10);

    private final LoadingCache<Long, Executor> byUid;

    /** A user has so many threads, and work past {@code mostWaiting} is rejected. */
    public UserThreads(String name, int threads, int mostWaiting) {
        // A pool's threads keep it alive, so it is forgotten only once they have all gone.
        byUid =
                CacheBuilder.newBuilder()
                        .weakValues()
                        .build(
                                CacheLoader.from(
                                        () -> {
                                            ThreadPoolExecutor pool =
                                                    new ThreadPoolExecutor(
                                                            threads,
                                                            threads,
                                                            IDLE.toSeconds(),
                                                            TimeUnit.SECONDS,
                                                            new LinkedBlockingQueue<>(mostWaiting),
                                                            Thread.ofPlatform()
                                                                    .name(name)
                                                                    .daemon()
                                                                    .factory());
                                            pool.allowCoreThreadTimeOut(true);
                                            return pool;
                                        }));
    }

    public Executor of(long uid) {
        return byUid.getUnchecked(uid);
    }
}
