package dev.berth.kubernetes;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** One kind of object, as a watch last showed it. Its objects must not be changed. Thread-safe. */
final class Watched<T extends HasMetadata> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watched.class);
    private static final long PAGE = 500;
    private static final Duration TIME_TO_CATCH_UP = Duration.ofSeconds(10);
    private static final Duration LONGEST_POLL = Duration.ofMillis(50);

    private final SharedIndexInformer<T> informer;
    private volatile String lastTrouble = "";

    /** An index gives the texts that an object is found by. */
    Watched(
            Informable<T> source,
            Map<String, Function<T, List<String>>> indexes,
            Consumer<T> whenRemoved) {
        // A list in pages is also one that no stale cache of the server's may answer.
        informer =
                source.withLimit(PAGE)
                        .runnableInformer(0)
                        .removeNamespaceIndex()
                        .itemStore(
                                new BasicItemStore<T>(Cache::metaNamespaceKeyFunc) {
                                    @Override
                                    public @Nullable T remove(String key) {
                                        Optional.ofNullable(get(key)).ifPresent(whenRemoved);
                                        return super.remove(key);
                                    }
                                })
                        .addIndexers(indexes);
        informer.exceptionHandler(
                (_, failure) -> {
                    String trouble = Failures.words(failure);
                    if (!trouble.equals(lastTrouble)) {
                        LOG.warn(
                                "Cannot watch each {}, and trying again: {}",
                                informer.getApiTypeClass().getSimpleName(),
                                trouble);
                    }
                    lastTrouble = trouble;
                    return true;
                });
    }

    Watched(Informable<T> source, Map<String, Function<T, List<String>>> indexes) {
        this(source, indexes, _ -> {});
    }

    /** Of a change, the listener hears both the old object and the new. */
    void listen(Consumer<T> listener) {
        informer.addEventHandler(
                new ResourceEventHandler<T>() {
                    @Override
                    public void onAdd(T object) {
                        listener.accept(object);
                    }

                    @Override
                    public void onUpdate(T old, T object) {
                        listener.accept(old);
                        listener.accept(object);
                    }

                    @Override
                    public void onDelete(T object, boolean unseen) {
                        listener.accept(object);
                    }
                });
    }

    /** Completes once all that there is has been listed. */
    CompletableFuture<Void> start() {
        return informer.start().toCompletableFuture();
    }

    boolean isWatching() {
        return informer.isWatching();
    }

    /** By namespace/name, or by name for a kind that has no namespaces. */
    Optional<T> get(String key) {
        return Optional.ofNullable(informer.getStore().getByKey(key));
    }

    List<T> all() {
        return informer.getStore().list();
    }

    List<T> by(String index, String text) {
        return informer.getIndexer().byIndex(index, text);
    }

    /** Waits until the watch has shown this write, and so every earlier one of the kind. */
    void catchUp(T written) throws InterruptedException {
        BigInteger version = new BigInteger(written.getMetadata().getResourceVersion());
        await(() -> new BigInteger(informer.lastSyncResourceVersion()).compareTo(version) >= 0);
    }

    /** Waits until the watch shows that the object has changed or gone. */
    void awaitChange(T old) throws InterruptedException {
        String version = old.getMetadata().getResourceVersion();
        await(
                () ->
                        get(Cache.metaNamespaceKeyFunc(old))
                                .filter(
                                        now ->
                                                now.getMetadata()
                                                        .getResourceVersion()
                                                        .equals(version))
                                .isEmpty());
    }

    void awaitPresence(String key) throws InterruptedException {
        await(() -> get(key).isPresent());
    }

    private static void await(BooleanSupplier isShown) throws InterruptedException {
        long deadline = System.nanoTime() + TIME_TO_CATCH_UP.toNanos();
        for (long pause = 2;
                !isShown.getAsBoolean();
                pause = Math.min(2 * pause, LONGEST_POLL.toMillis())) {
            if (System.nanoTime() - deadline > 0) {
                throw new KubernetesClientException("the watch is behind");
            }
            Thread.sleep(pause);
        }
    }

    @Override
    public void close() {
        informer.close();
    }
}
