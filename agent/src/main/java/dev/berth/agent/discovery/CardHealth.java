package dev.berth.agent.discovery;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Judges whether an NVIDIA card that answers is fit for jobs. For NVML's thread. */
final class CardHealth {
    private static final int MAX_EVENTS = 1024;

    /** Those that mean a broken card. Most others are a program's own faults, such as 13 and 31. */
    private static final Map<Long, String> FATAL_XIDS =
            Map.of(
                    48L, "an uncorrectable memory error",
                    62L, "its microcontroller halted",
                    64L, "bad memory could not be remapped",
                    74L, "an NVLink error",
                    79L, "it fell off the bus",
                    95L, "a memory error that was not contained",
                    119L, "its firmware did not answer",
                    120L, "its firmware failed",
                    140L, "a memory error that was not recovered");

    /**
     * @param confirmed whether the card has also shown a lasting fault, whose end means a reset
     */
    private record Alarm(String cause, long nanoTime, boolean confirmed) {}

    private final Duration quiet;
    private final Map<Long, String> watched = new HashMap<>();
    private final Map<String, Alarm> alarms = new HashMap<>();

    /**
     * @param quiet how long a fatal Xid stands against a card that shows nothing else wrong
     */
    CardHealth(Duration quiet) {
        this.quiet = quiet;
    }

    void readEvents(Nvml nvml) {
        for (int count = 0; count < MAX_EVENTS; count++) {
            Optional<Nvml.Xid> xid = nvml.nextXid();
            if (xid.isEmpty()) {
                return;
            }
            String card = watched.get(xid.get().card().pointer().address());
            String meaning = FATAL_XIDS.get(xid.get().number());
            if (card != null && meaning != null) {
                alarms.put(
                        card,
                        new Alarm(
                                "Xid " + xid.get().number() + ", " + meaning,
                                System.nanoTime(),
                                false));
            }
        }
    }

    /** Handles do not outlive the library. */
    void forgetHandles() {
        watched.clear();
    }

    /** Notes that a card shows a lasting fault, so that the end of it ends an Xid's alarm too. */
    void confirm(String identity) {
        alarms.computeIfPresent(
                identity, (_, alarm) -> new Alarm(alarm.cause, alarm.nanoTime, true));
    }

    Optional<String> check(Nvml nvml, Nvml.Handle card, String identity) {
        if (watched.put(card.pointer().address(), identity) == null) {
            try {
                nvml.watchXids(card);
            } catch (NvmlException _) {
                // Some cards and sandboxes send no events. The other checks still hold.
            }
        }
        Optional<String> fault = lastingFault(nvml, card);
        Alarm alarm = alarms.get(identity);
        if (alarm == null) {
            return fault;
        }
        if (fault.isPresent()) {
            confirm(identity);
            return Optional.of(alarm.cause + "; " + fault.get());
        }
        if (alarm.confirmed || System.nanoTime() - alarm.nanoTime >= quiet.toNanos()) {
            alarms.remove(identity);
            return Optional.empty();
        }
        return Optional.of(alarm.cause);
    }

    private static Optional<String> lastingFault(Nvml nvml, Nvml.Handle card) {
        try {
            Nvml.Remapping rows = ask(nvml::remapping, card, new Nvml.Remapping(false, false));
            if (rows.failed()) {
                return Optional.of("it failed to remap bad memory, and needs repair");
            }
            if (ask(nvml::uncorrectableErrors, card, 0L) > 0) {
                return Optional.of("it has had uncorrectable ECC errors, and needs a reset");
            }
            if (rows.pending() || ask(nvml::hasPagesToRetire, card, false)) {
                return Optional.of("it needs a reset to remap bad memory");
            }
            return switch (ask(nvml::recoveryAction, card, 0)) {
                case 1, 3, 4 -> Optional.of("the driver says that it needs a reset");
                case 2 -> Optional.of("the driver says that the host needs a reboot");
                default -> Optional.empty();
            };
        } catch (NvmlException failure) {
            return Optional.of("NVML cannot read its health: " + failure.getMessage());
        }
    }

    /** Healthy cards refuse these questions in many ways, so only two refusals are faults. */
    private static <T> T ask(Nvml.Query<T> query, Nvml.Handle card, T otherwise)
            throws NvmlException {
        try {
            return query.ask(card);
        } catch (NvmlException failure) {
            if (failure.code() == NvmlException.GPU_IS_LOST
                    || failure.code() == NvmlException.RESET_REQUIRED) {
                throw failure;
            }
            return otherwise;
        }
    }
}
