package dev.berth.cli.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;

import com.google.common.base.Throwables;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The production controller and agent logic under faults. {@code -Dsimulation.seed=N} runs one seed
 * and prints its trace; {@code -Dsimulation.seeds=N} runs more.
 */
final class SimulationTest {
    private final Logger log = (Logger) LoggerFactory.getLogger("dev.berth");

    /** Seeds run side by side, each on one thread. */
    private static final ThreadLocal<List<String>> ERRORS = ThreadLocal.withInitial(ArrayList::new);

    /** The daemons step around their own defects, and only log them. */
    private final AppenderBase<ILoggingEvent> errorCollector =
            new AppenderBase<>() {
                @Override
                protected void append(ILoggingEvent event) {
                    IThrowableProxy cause = event.getThrowableProxy();
                    if (cause == null
                            || !cause.getClassName().equals(MemoryStore.Refusal.class.getName())) {
                        ERRORS.get()
                                .add(
                                        event.getFormattedMessage()
                                                + " "
                                                + ThrowableProxyUtil.asString(cause));
                    }
                }
            };

    @BeforeEach
    void listen() {
        errorCollector.start();
        log.addAppender(errorCollector);
        log.setAdditive(false);
        log.setLevel(Level.ERROR);
    }

    @AfterEach
    void stopListening() {
        log.detachAppender(errorCollector);
        log.setAdditive(true);
        log.setLevel(null);
    }

    private Optional<String> failure(
            long seed, Map<String, Long> counts, Optional<Consumer<String>> trace) {
        List<String> errors = ERRORS.get();
        errors.clear();
        try {
            new Simulation(seed, counts, trace).run();
        } catch (AssertionError broken) {
            errors.add(broken.getMessage());
        } catch (RuntimeException defect) {
            errors.add(Throwables.getStackTraceAsString(defect));
        }
        return errors.stream().findFirst().map(error -> "-Dsimulation.seed=" + seed + ": " + error);
    }

    @Test
    void noJobIsLostOrRunTwiceAndNoDeviceIsGivenTwice() {
        Map<String, Long> counts = new ConcurrentSkipListMap<>();
        Long only = Long.getLong("simulation.seed");
        if (only != null) {
            assertThat(failure(only, counts, Optional.of(System.out::println))).isEmpty();
            return;
        }
        List<String> failures =
                LongStream.rangeClosed(1, Long.getLong("simulation.seeds", 1000))
                        .parallel()
                        .mapToObj(seed -> failure(seed, counts, Optional.empty()))
                        .flatMap(Optional::stream)
                        .toList();
        System.out.println("The simulation's counts: " + counts);

        assertThat(failures.stream().limit(8))
                .as("the first of %d seeds that fail", failures.size())
                .isEmpty();
        assertThat(counts)
                .containsKeys(Stream.of(Fault.values()).map(Fault::name).toArray(String[]::new))
                .containsKeys("jobs COMPLETED", "jobs HOST_FAILED", "jobs requeued");
    }

    @Test
    void aSeedAlwaysGivesTheSameTrace() {
        List<String> first = new ArrayList<>();
        List<String> second = new ArrayList<>();
        assertThat(failure(7, new HashMap<>(), Optional.of(first::add)))
                .isEqualTo(failure(7, new HashMap<>(), Optional.of(second::add)));
        assertThat(first).isNotEmpty().isEqualTo(second);
    }
}
