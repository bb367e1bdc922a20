package dev.berth.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.agent.system.DurableFiles;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The agent's folder: a record for each step that is claimed here, and the newest epoch seen. */
final class Spool {
    private static final Logger LOG = LoggerFactory.getLogger(Spool.class);

    private final Path folder;
    private long epoch;

    Spool(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        Path file = folder.resolve("epoch");
        epoch = Files.exists(file) ? Long.parseLong(Files.readString(file).strip()) : 0;
    }

    /** Tells this folder from one that has replaced it, and so knows nothing of earlier steps. */
    String id() throws IOException {
        Path file = folder.resolve("id");
        if (!Files.exists(file)) {
            DurableFiles.replace(file, (UUID.randomUUID() + "\n").getBytes(UTF_8));
        }
        return Files.readString(file).strip();
    }

    Path folder() {
        return folder;
    }

    /** Whether an order of this epoch may be obeyed. Once one has been, no older one ever is. */
    boolean admit(long orderEpoch) {
        if (orderEpoch > epoch) {
            try {
                DurableFiles.replace(folder.resolve("epoch"), (orderEpoch + "\n").getBytes(UTF_8));
            } catch (IOException failure) {
                // On a full disk the host must still be able to report ends, and to stop steps.
                LOG.warn("Cannot record the controller's epoch: {}", failure.toString());
            }
            epoch = orderEpoch;
        }
        return orderEpoch == epoch;
    }

    List<StepPart> claimed() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.flatMap(file -> StepPart.named(file.getFileName().toString()).stream())
                    .toList();
        }
    }

    /** Empty if the step has not been claimed. */
    Optional<StepRecord> record(StepPart part) throws IOException {
        try {
            return Optional.of(
                    StepRecord.parse(
                            new String(Files.readAllBytes(folder.resolve(part.name())), UTF_8)));
        } catch (NoSuchFileException _) {
            return Optional.empty();
        }
    }

    void forget(StepPart part) {
        try {

            Files.deleteIfExists(folder.resolve(part.name()));
        } catch (IOException failure) {
            LOG.warn("Cannot remove the record of {}: {}", part, failure.toString());
        }
    }
}
