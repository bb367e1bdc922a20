package dev.berth.agent.discovery;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;

/** Asks NVIDIA's driver for its cards. Every way in which that can fail ends in a note. */
final class NvidiaDriver {
    private record Reply(List<Card> cards, List<String> notes) {
        static Reply none(String why) {
            return new Reply(List.of(), List.of("No NVIDIA GPUs: " + why + "."));
        }
    }

    private NvidiaDriver() {}

    /** The cards in CUDA's order under CUDA_DEVICE_ORDER=PCI_BUS_ID. */
    static List<Card> cards(
            SystemFiles files,
            Map<String, String> environment,
            Duration patience,
            List<String> notes) {
        Optional<String> library = NvmlLocation.find(files, environment);
        Reply reply =
                library.isPresent()
                        ? askWithin(patience, library.get(), files)
                        : withoutLibrary(files);
        notes.addAll(reply.notes());
        return reply.cards();
    }

    private static Reply withoutLibrary(SystemFiles files) {
        return Reply.none(
                files.exists("/proc/driver/nvidia")
                        ? "the driver is loaded but "
                                + NvmlLocation.NAME
                                + " was not found; set "
                                + NvmlLocation.VARIABLE
                                + " to its path"
                        : "the driver is not installed");
    }

    /** A wedged driver blocks its callers for ever, so another thread makes the calls. */
    private static Reply askWithin(Duration patience, String library, SystemFiles files) {
        FutureTask<Reply> asking = new FutureTask<>(() -> ask(library, files));
        Thread.ofPlatform().name("nvml").daemon().start(asking);
        try {
            return asking.get(patience.toMillis(), MILLISECONDS);
        } catch (TimeoutException _) {
            return Reply.none("the driver did not answer in " + patience.toSeconds() + " s");
        } catch (ExecutionException failure) {
            return Reply.none("reading them failed (" + failure.getCause() + ")");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return Reply.none("the search for them was interrupted");
        }
    }

    private static Reply ask(String library, SystemFiles files) {
        try (Nvml nvml = new Nvml(library)) {
            List<String> notes = new ArrayList<>();
            List<Card> cards = new CardReader(nvml, files).read(notes);
            return cards.isEmpty() && notes.isEmpty()
                    ? Reply.none("the driver found none")
                    : new Reply(cards, notes);
        } catch (NvmlException failure) {
            return Reply.none(
                    switch (failure.code()) {
                        case NvmlException.LIBRARY_NOT_FOUND ->
                                library
                                        + " cannot be loaded; set "
                                        + NvmlLocation.VARIABLE
                                        + " to the path of NVIDIA's library";
                        case NvmlException.DRIVER_NOT_LOADED -> "the driver is not loaded";
                        case NvmlException.VERSION_MISMATCH ->
                                "the driver and its library differ in version, as after an upgrade;"
                                        + " a reboot mends that";
                        default -> "NVML failed (" + failure.getMessage() + ")";
                    });
        }
    }
}
