package dev.berth.cli.endtoend;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import javax.net.ssl.SSLContext;

/** Stands between Berth and the API server, so that a test can act at one exact request. */
final class FaultyProxy implements AutoCloseable {
    /** What becomes of a request. */
    enum Fate {
        DELIVERED,
        LOST,
        /** The server acts on it, but Berth hears nothing. */
        ANSWER_LOST
    }

    private record Trap(Pattern request, Supplier<Fate> action, AtomicBoolean sprung) {}

    private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");
    private static final Pattern UPGRADE = Pattern.compile("(?im)^upgrade: *websocket");

    private final SSLContext tls;
    private final int serverPort;
    private final ServerSocket listener;
    private final List<Trap> traps = new CopyOnWriteArrayList<>();
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
    private volatile boolean cutOff;

    FaultyProxy(SSLContext tls, int serverPort) throws IOException {
        this.tls = tls;
        this.serverPort = serverPort;
        listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        Thread.ofPlatform().daemon().start(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    /**
     * Holds the next request whose method and path match while the action runs.
     *
     * @return tells whether that has happened
     */
    BooleanSupplier at(String request, Supplier<Fate> action) {
        Trap trap = new Trap(Pattern.compile(request + "[? ]"), action, new AtomicBoolean());
        traps.add(trap);
        return trap.sprung()::get;
    }

    /** Breaks every connection, and takes no new one until {@link #mend}. */
    void cutOff() {
        cutOff = true;
        connections.forEach(FaultyProxy::hangUp);
    }

    void mend() {
        traps.clear();
        cutOff = false;
    }

    private void accept() {
        try {
            while (true) {
                Socket connection = listener.accept();
                connections.add(connection);
                Thread.ofPlatform().daemon().start(() -> serve(connection));
            }
        } catch (IOException closed) {
            cutOff();
        }
    }

    private void serve(Socket connection) {
        try (Socket client = tls.getSocketFactory().createSocket(connection, null, true);
                Socket server = tls.getSocketFactory().createSocket("127.0.0.1", serverPort)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            AtomicBoolean deaf = new AtomicBoolean();
            Thread.ofPlatform()
                    .daemon()
                    .start(
                            () -> {
                                passAnswers(server, client, deaf);
                                hangUp(connection);
                            });
            InputStream requests = new BufferedInputStream(client.getInputStream());
            while (!cutOff) {
                String head = readHead(requests);
                Matcher length = LENGTH.matcher(head);
                byte[] body =
                        requests.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
                Fate fate = fateOf(head);
                if (fate == Fate.LOST) {
                    return;
                }
                deaf.set(fate == Fate.ANSWER_LOST);
                server.getOutputStream().write(head.getBytes(ISO_8859_1));
                server.getOutputStream().write(body);
                if (UPGRADE.matcher(head).find()) {
                    requests.transferTo(server.getOutputStream());
                }
            }
        } catch (IOException ended) {
            // Either side may hang up.
        } finally {
            hangUp(connection);
            connections.remove(connection);
        }
    }

    private Fate fateOf(String head) {
        for (Trap trap : List.copyOf(traps)) {
            if (trap.request().matcher(head).lookingAt() && traps.remove(trap)) {
                Fate fate = trap.action().get();
                trap.sprung().set(true);
                return fate;
            }
        }
        return Fate.DELIVERED;
    }

    private static String readHead(InputStream requests) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = requests.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
        }
        return head.toString();
    }

    private static void passAnswers(Socket server, Socket client, AtomicBoolean deaf) {
        byte[] buffer = new byte[16384];
        try {
            int count;
            while ((count = server.getInputStream().read(buffer)) > 0 && !deaf.get()) {
                client.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException ended) {
            // Either side may hang up.
        }
    }

    private static void hangUp(Socket connection) {
        try {
            connection.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
