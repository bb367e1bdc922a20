package dev.berth.cli.daemon;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;

import dev.berth.agent.system.NameService;
import dev.berth.cli.command.Folders;
import dev.berth.controller.Audience;
import dev.berth.formats.slurm.job.Submitter;
import dev.berth.portal.web.Backend;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.link.LeaderChannel;
import dev.berth.scheduler.job.User;

import io.grpc.Channel;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;

/** The instance and this machine's files, as the portal may use them. */
final class PortalBackend implements Backend {
    private static final Duration TIME_TO_READ = Duration.ofSeconds(3);

    private static final int USUAL_UMASK = 0b000_010_010;

    private final LeaderChannel channel;
    private final Audience audience;
    private final boolean usesTickets;

    /** Those whose read has not returned. A hung file system costs each user one thread. */
    private final Set<Long> stuck = ConcurrentHashMap.newKeySet();

    PortalBackend(LeaderChannel channel, Audience audience, boolean usesTickets) {
        this.channel = channel;
        this.audience = audience;
        this.usesTickets = usesTickets;
    }

    @Override
    public Channel channel() {
        return channel;
    }

    @Override
    public ControllerClient as(User user) {
        return new ControllerClient(channel, user, usesTickets);
    }

    @Override
    public Submitter submitter(User user, ZoneId zone) {
        return new Submitter(
                NameService.home(user.uid()).orElse("/"),
                USUAL_UMASK,
                Map.of(),
                hostName(),
                Folders.commandsOf(System.getProperty("berth.installation")),
                zone);
    }

    private static String hostName() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname"))
                    .strip()
                    .replaceFirst("\\..*", "");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public Optional<String> absence() {
        return channel.absence();
    }

    @Override
    public byte[] tail(User user, String path, int limit) throws IOException {
        if (stuck.contains(user.uid())) {
            throw new IOException("its file system does not answer");
        }
        FutureTask<byte[]> read =
                new FutureTask<>(
                        () ->
                                audience.multiUser() && user.uid() != audience.ownerUid()
                                        ? audience.accounts()
                                                .as(user, () -> tail(Path.of(path), limit))
                                        : tail(Path.of(path), limit));
        Thread reader = Thread.ofPlatform().name("log").daemon().start(read);
        try {
            return Uninterruptibles.getUninterruptibly(read, TIME_TO_READ);
        } catch (ExecutionException failure) {
            throw new IOException(
                    switch (failure.getCause()) {
                        case NoSuchFileException _ ->
                                "there is no such file on the portal's machine";
                        case AccessDeniedException _ -> "permission denied";
                        case null, default -> Throwables.getRootCause(failure).getMessage();
                    },
                    failure);
        } catch (TimeoutException failure) {
            stuck.add(user.uid());
            Thread.startVirtualThread(
                    () -> {
                        Uninterruptibles.joinUninterruptibly(reader);
                        stuck.remove(user.uid());
                    });
            throw new IOException("its file system does not answer", failure);
        }
    }

    private static byte[] tail(Path file, int limit) throws IOException {
        // Under /proc, "self" would be the daemon, whose own files the kernel opens for any of its
        // threads.
        Path real = file.toRealPath();
        if (!Files.isRegularFile(real) || real.startsWith("/proc")) {
            throw new IOException("it is not a regular file");
        }
        try (FileChannel open = FileChannel.open(real, LinkOption.NOFOLLOW_LINKS)) {

            long size = open.size();
            // Files under /proc have no size, so none is read even if a link was changed meanwhile.
            return Channels.newInputStream(open.position(Math.max(0, size - limit)))
                    .readNBytes((int) Math.min(size, limit));
        }
    }
}
