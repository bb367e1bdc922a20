package dev.berth.cli.daemon;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.StateKeeper;
import dev.berth.controller.store.Copies;
import dev.berth.controller.store.Database;
import dev.berth.controller.store.StoreException;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Backs up, restores and moves the state that a state folder holds or names. */
public final class FolderKeeper implements StateKeeper {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss.SSS").withZone(ZoneOffset.UTC);

    private interface Work {
        String on(StateFolder home, DaemonProcess daemon) throws IOException;
    }

    @Override
    public String backup(Caller caller, String file) {
        Path path = Path.of(caller.directory()).resolve(file);
        String location =
                withFolder(
                        caller,
                        "back up",
                        (home, _) -> {
                            requireState(home);
                            return home.databaseLocation();
                        });
        // Outside the folder's lock, so that a long backup keeps no daemon from starting.
        try {
            return "saved " + counts(Copies.backup(location, path, Instant.now())) + " in " + path;
        } catch (IOException | StoreException failure) {
            throw failure("write " + path, failure);
        }
    }

    @Override
    public String restore(Caller caller, String file, Optional<String> given) {
        Path path = Path.of(caller.directory()).resolve(file);
        try {
            Files.createDirectories(
                    Path.of(caller.folders().home()),
                    PosixFilePermissions.asFileAttribute(
                            PosixFilePermissions.fromString("rwx------")));
        } catch (IOException failure) {
            throw failure("make " + caller.folders().home(), failure);
        }
        return withFolder(
                caller,
                "restore " + path,
                (home, daemon) -> {
                    requireDown(daemon);
                    Optional<String> url =
                            given.isPresent()
                                    ? given
                                    : Optional.of(home.databaseLocation()).filter(Database::isUrl);
                    Instant now = Instant.now();
                    Path aside = aside(home.database(), now);
                    Copies.Summary summary = Copies.restore(path, url, home.database(), aside, now);
                    if (url.isPresent()) {
                        switchTo(home, url.get(), now);
                    }
                    return "restored "
                            + counts(summary)
                            + ", as of "
                            + summary.taken().truncatedTo(ChronoUnit.SECONDS)
                            + "."
                            + (Files.exists(aside)
                                    ? "\nThe state that was here is now " + aside + "."
                                    : "")
                            + (summary.waiting() > 0
                                    ? "\n"
                                            + "The waiting jobs are held, since they may have run;"
                                            + " `berth release` lets them go."
                                    : "")
                            + "\n"
                            + "Jobs that started after the backup will be stopped. Next: berth up";
                });
    }

    @Override
    public String move(Caller caller, String url) {
        return withFolder(
                caller,
                "move the state",
                (home, daemon) -> {
                    if (Files.exists(home.databaseUrl())) {
                        throw new CommandFailure(
                                "the state is in PostgreSQL already. For another database: berth"
                                        + " backup FILE; berth restore FILE --db URL");
                    }
                    requireState(home);
                    requireDown(daemon);
                    Instant now = Instant.now();
                    Copies.Summary summary = Copies.move(home.database(), url, now);
                    switchTo(home, url, now);
                    return "moved "
                            + counts(summary)
                            + " to PostgreSQL.\nThe old file is now "
                            + aside(home.database(), now)
                            + ". Next: berth up";
                });
    }

    /** The URL first: from then on it decides, even if a crash leaves the file in its place. */
    private static void switchTo(StateFolder home, String url, Instant now) throws IOException {
        if (Files.exists(home.databaseUrl()) && !home.databaseLocation().equals(url)) {
            StateFolder.replace(aside(home.databaseUrl(), now), home.databaseLocation() + "\n");
        }
        StateFolder.replace(home.databaseUrl(), url + "\n");
        Copies.setAside(home.database(), aside(home.database(), now));
    }

    private static Path aside(Path file, Instant now) {
        return Path.of(file + ".until-" + STAMP.format(now));
    }

    private static String withFolder(Caller caller, String action, Work work) {
        StateFolder home = new StateFolder(Path.of(caller.folders().home()));
        if (Files.notExists(home.path())) {
            throw noState(home);
        }
        try (DaemonProcess daemon = new DaemonProcess(home)) {
            if (Files.exists(home.membership())) {
                throw new CommandFailure(
                        "this host has joined a cluster, and keeps none of its state. Do this on a"
                                + " controller");
            }
            return work.on(home, daemon);
        } catch (IOException | StoreException failure) {
            throw failure(action, failure);
        }
    }

    private static void requireState(StateFolder home) {
        if (Files.notExists(home.database()) && Files.notExists(home.databaseUrl())) {
            throw noState(home);
        }
    }

    private static CommandFailure noState(StateFolder home) {
        return new CommandFailure(
                "no instance has its state in "
                        + home.path()
                        + ". BERTH_HOME names another folder");
    }

    private static void requireDown(DaemonProcess daemon) throws IOException {
        if (daemon.isUp()) {
            throw new CommandFailure(
                    "the instance is up. Stop it first with `berth down`; running jobs go on");
        }
    }

    private static String counts(Copies.Summary summary) {
        return summary.jobs()
                + (summary.jobs() == 1 ? " job (" : " jobs (")
                + summary.running()
                + " running, "
                + summary.waiting()
                + " waiting)";
    }

    private static CommandFailure failure(String action, Exception failure) {
        String reason =
                switch (failure) {
                    case AccessDeniedException _ -> "permission denied";
                    case NoSuchFileException _ -> "no such file or folder";
                    case FileSystemException other when other.getReason() != null ->
                            other.getReason();
                    default -> String.valueOf(failure.getMessage());
                };
        return new CommandFailure("cannot " + action + ": " + reason);
    }
}
