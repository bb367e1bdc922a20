package dev.berth.agent.system;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Listens on a Unix socket and serves each connection on a virtual thread of its own. */
public final class UnixListener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(UnixListener.class);
    private static final int BACKLOG = 4096;
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);

    private final Path path;
    private final ServerSocketChannel server;

    /**
     * Binds the socket, replacing one that a killed daemon left. The path must be under 108 bytes,
     * so give a relative one.
     */
    public UnixListener(Path path, Consumer<SocketChannel> handler) throws IOException {
        this.path = path;
        Files.deleteIfExists(path);
        server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        server.bind(UnixDomainSocketAddress.of(path), BACKLOG);
        Thread.ofVirtual().name("listener").start(() -> acceptAll(handler));
    }

    private void acceptAll(Consumer<SocketChannel> handler) {
        while (server.isOpen()) {
            try {
                SocketChannel connection = server.accept();
                Thread.startVirtualThread(() -> handler.accept(connection));
            } catch (IOException failure) {
                if (server.isOpen()) {
                    // Most likely out of descriptors, which passes as connections end.
                    LOG.warn("Cannot accept a connection on {}: {}", path, failure.toString());
                    LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        Files.deleteIfExists(path);
    }
}
