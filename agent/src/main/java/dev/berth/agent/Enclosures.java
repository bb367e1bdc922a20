package dev.berth.agent;

import dev.berth.agent.cgroup.Confinement;
import dev.berth.agent.cgroup.Enclosure;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.Resources;
import dev.berth.protocol.Enforcement;
import dev.berth.scheduler.job.StepId;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/**
 * What steps have on this machine besides their records: their scripts and their cgroups.
 * Thread-safe.
 */
final class Enclosures {
    private static final Logger LOG = LoggerFactory.getLogger(Enclosures.class);

    private final Path scripts;
    private final Confinement confinement;

    /**
     * @param claimed the steps that an earlier agent left, whose cgroups are to be found again
     */
    Enclosures(Agent.Settings settings, List<StepPart> claimed) throws IOException {
        // Each script belongs to its user, who can reach it but cannot list the others.
        scripts =
                Files.createDirectories(settings.spool().resolveSibling("scripts"))
                        .toAbsolutePath();
        Files.setPosixFilePermissions(
                scripts,
                PosixFilePermissions.fromString(settings.multiUser() ? "rwx--x--x" : "rwx------"));
        Files.setPosixFilePermissions(
                settings.spool(), PosixFilePermissions.fromString("rwx------"));
        confinement =
                settings.pinsTasks()
                        ? Confinement.start(
                                settings.spool(), claimed.stream().map(StepPart::step).toList())
                        : Confinement.none("the hardware is emulated");
    }

    Enforcement enforcement() {
        return confinement.enforcement();
    }

    Path script(StepPart part) {
        return scripts.resolve(part.name() + ".script");
    }

    Enclosure enter(StepId step, Resources booked, Hardware hardware) throws IOException {
        return confinement.enter(step, booked, hardware);
    }

    List<Path> cgroups(StepPart part) {
        return confinement.folders(part.step());
    }

    /** Ends and removes whatever is left of a step. Returns false while a process will not die. */
    boolean clear(StepPart part) {
        try {
            // The shepherd removes it, unless it was killed.
            Files.deleteIfExists(script(part));
        } catch (IOException failure) {
            LOG.warn("Cannot remove the script of {}: {}", part, failure.toString());
        }
        return confinement.leave(part.step());
    }
}
