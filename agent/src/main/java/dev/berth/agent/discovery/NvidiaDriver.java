package dev.berth.agent.discovery;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * Keeps NVML open and asks it about its cards. A wedged driver blocks its callers for ever, so
 * another thread makes the calls, and none is made while an earlier one is unanswered.
 */
final class NvidiaDriver implements AutoCloseable {
    /**
     * @param absence why a card that is not among these is not
     */
    record Reply(List<Card> cards, List<String> notes, String absence) {
        static Reply none(String why) {
            return new Reply(List.of(), List.of("No NVIDIA GPUs: " + why + "."), why);
        }
    }

    static final String NOT_INSTALLED = "the driver is not installed";

    private static final String VANISHED = "it has vanished from the driver's list";

    /** NVML lists cards when it starts, so only a new start shows one that has come back. */
    private static final Duration RESTART_INTERVAL = Duration.ofMinutes(1);

    private final SystemFiles files;
    private final Map<String, String> environment;
    private final Duration patience;
    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(Thread.ofPlatform().name("nvml").daemon().factory());
    private Optional<String> library = Optional.empty();
    private boolean released;
    private Future<?> latest = CompletableFuture.completedFuture(true);

    // These belong to the other thread.
    private final CardHealth health;
    private @Nullable Nvml nvml;
    private long startedAt;

    NvidiaDriver(
            SystemFiles files, Map<String, String> environment, Duration patience, Duration quiet) {
        this.files = files;
        this.environment = environment;
        this.patience = patience;
        this.health = new CardHealth(quiet);
    }

    /**
     * The cards in CUDA's order under CUDA_DEVICE_ORDER=PCI_BUS_ID.
     *
     * @param missing whether the last look found a card unwell or gone
     */
    Reply cards(boolean missing) {
        locate();
        if (library.isEmpty()) {
            return Reply.none(
                    files.exists("/proc/driver/nvidia")
                            ? "the driver is loaded but "
                                    + NvmlLocation.NAME
                                    + " was not found; set "
                                    + NvmlLocation.VARIABLE
                                    + " to its path"
                            : NOT_INSTALLED);
        }
        String name = library.get();
        return ask(() -> read(name, missing), Reply::none);
    }

    List<CardUse> uses() {
        if (released) {
            locate();
        }
        return library.map(
                        name ->
                                ask(
                                        () -> new UseReader(open(name), files).read(),
                                        _ -> List.<CardUse>of()))
                .orElse(List.of());
    }

    void release() {
        if (library.isEmpty()) {
            return;
        }
        if (latest.isDone()) {
            ask(this::unload, _ -> false);
        } else {
            latest = thread.submit(this::unload);
        }
        // An upgrade may move the library.
        library = Optional.empty();
        released = true;
    }

    private void locate() {
        library = library.or(() -> NvmlLocation.find(files, environment));
        released = false;
    }

    @Override
    public void close() {
        release();
        thread.shutdown();
    }

    private <T> T ask(Callable<T> question, Function<String, T> failed) {
        String silence = "the driver did not answer in " + patience.toSeconds() + " s";
        if (!latest.isDone()) {
            return failed.apply(silence);
        }
        Future<T> answer =
                thread.submit(
                        () -> {
                            try {
                                return question.call();
                            } catch (NvmlException failure) {
                                unload();
                                throw failure;
                            }
                        });
        latest = answer;
        try {
            return answer.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException _) {
            return failed.apply(silence);
        } catch (ExecutionException failure) {
            return failed.apply(
                    failure.getCause() instanceof NvmlException refusal
                            ? explain(refusal)
                            : "reading them failed (" + failure.getCause() + ")");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return failed.apply("the search for them was interrupted");
        }
    }

    private Reply read(String name, boolean missing) throws NvmlException {
        if (nvml != null && missing && System.nanoTime() - startedAt > RESTART_INTERVAL.toNanos()) {
            health.readEvents(nvml);
            unload();
        }
        List<String> notes = new ArrayList<>();
        List<Card> cards = new CardReader(open(name), files, health).read(notes);
        if (cards.isEmpty() && notes.isEmpty()) {
            unload();
            notes.addAll(Reply.none("the driver found none").notes());
        }
        return new Reply(cards, notes, VANISHED);
    }

    private Nvml open(String name) throws NvmlException {
        if (nvml == null) {
            nvml = new Nvml(name);
            startedAt = System.nanoTime();
        }
        nvml.sweep();
        return nvml;
    }

    /** Whether there was anything to unload. */
    private boolean unload() {
        Nvml loaded = nvml;
        nvml = null;
        health.forgetHandles();
        if (loaded != null) {
            loaded.close();
        }
        return loaded != null;
    }

    private String explain(NvmlException failure) {
        return switch (failure.code()) {
            case NvmlException.LIBRARY_NOT_FOUND ->
                    library.orElse(NvmlLocation.NAME)
                            + " cannot be loaded; set "
                            + NvmlLocation.VARIABLE
                            + " to the path of NVIDIA's library";
            case NvmlException.DRIVER_NOT_LOADED -> "the driver is not loaded";
            case NvmlException.VERSION_MISMATCH ->
                    "the driver and its library differ in version, as after an upgrade;"
                            + " a reboot mends that";
            default -> "NVML failed (" + failure.getMessage() + ")";
        };
    }
}
