package dev.berth.cli.daemon;

import com.google.common.base.Throwables;

import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.PortalKeeper;
import dev.berth.formats.BadInputException;
import dev.berth.portal.Exposure;
import dev.berth.portal.Portal;
import dev.berth.portal.web.Backend;
import dev.berth.scheduler.job.User;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The daemon's portal, which starts when it is first asked for, and from then on with the daemon
 * and on the same port. Until then none of its classes is loaded. Thread-safe.
 */
final class PortalHolder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PortalHolder.class);

    private final StateFolder home;
    private final Supplier<Backend> backend;
    private @Nullable Running running;

    private record Running(Portal portal, Exposure exposure) {
        String origin() {
            if (!exposure.proxy().isEmpty()) {
                return exposure.proxy();
            }
            String address = Role.reachable(exposure.address());
            return (exposure.certificate().isEmpty() ? "http://" : "https://") + address;
        }
    }

    PortalHolder(StateFolder home, Supplier<Backend> backend) {
        this.home = home;
        this.backend = backend;
    }

    /** A portal that cannot start must not keep jobs from running. */
    synchronized void resume() {
        try {
            if (Files.exists(home.portal())) {
                var _ = running();
            }
        } catch (RuntimeException failure) {
            LOG.error("Cannot start the portal: {}", failure.getMessage());
        }
    }

    /** {@code mayChange} throws unless the user may choose how it is reached. */
    PortalKeeper keeperFor(User user, Runnable mayChange) {
        return new PortalKeeper() {
            @Override
            public String signIn(Optional<Reach> reach) {
                if (reach.isPresent()) {
                    mayChange.run();
                    Reach wanted = reach.get();
                    change(
                            new Exposure(
                                    wanted.listen().isEmpty()
                                            ? Exposure.LOOPBACK.address()
                                            : wanted.listen(),
                                    wanted.certificate(),
                                    wanted.key(),
                                    wanted.proxy()));
                }
                Running up = running();
                return up.origin() + up.portal().signInPath(user);
            }

            @Override
            public String origin() {
                return running().origin();
            }

            @Override
            public void stopPortal() {
                mayChange.run();
                close();
                try {
                    Files.deleteIfExists(home.portal());
                } catch (IOException failure) {
                    throw AbsentDaemon.unusable(home, failure);
                }
            }
        };
    }

    private synchronized Running running() {
        if (running != null) {
            return running;
        }
        try {
            if (Files.notExists(home.portal())) {
                return start(Exposure.LOOPBACK);
            }
            List<String> lines = Files.readAllLines(home.portal());
            return start(new Exposure(lines.get(0), lines.get(1), lines.get(2), lines.get(3)));
        } catch (IOException failure) {
            throw AbsentDaemon.unusable(home, failure);
        }
    }

    private synchronized void change(Exposure exposure) {
        close();
        try {
            var _ = start(exposure);
        } catch (RuntimeException failure) {
            resume();
            throw failure;
        }
    }

    private synchronized Running start(Exposure wanted) {
        Portal portal;
        try {
            portal = new Portal(backend.get(), wanted);
        } catch (RuntimeException failure) {
            Throwable root = Throwables.getRootCause(failure);
            throw root instanceof BadInputException bad
                    ? bad
                    : new CommandFailure(
                            "the portal cannot listen on "
                                    + wanted.address()
                                    + ": "
                                    + root.getMessage()
                                    + ". Name another address with --listen");
        }
        Exposure exposure = wanted.onPort(portal.port());
        Running started = new Running(portal, exposure);
        running = started;
        try {
            StateFolder.replace(
                    home.portal(),
                    String.join(
                                    "\n",
                                    exposure.address(),
                                    exposure.certificate(),
                                    exposure.key(),
                                    exposure.proxy())
                            + "\n");
        } catch (IOException failure) {
            LOG.warn("Cannot remember the portal's address: {}", failure.toString());
        }
        return started;
    }

    @Override
    public synchronized void close() {
        if (running != null) {
            running.portal().close();
            running = null;
        }
    }
}
