package dev.berth.controller.notify;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Takes posts on the loopback address. */
public final class FakeWebServer implements AutoCloseable {
    /** In place of a status: no answer until the server closes. */
    public static final int STALL = 0;

    public record Post(Headers headers, String body) {}

    private final BlockingQueue<Post> posts = new LinkedBlockingQueue<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final HttpServer server;

    /** Answers with these in turn, and then with the last. */
    public FakeWebServer(int... statuses) throws IOException {
        AtomicInteger turn = new AtomicInteger();
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(Thread::startVirtualThread);
        server.createContext(
                "/",
                exchange -> {
                    try (exchange) {
                        int status =
                                statuses[Math.min(turn.getAndIncrement(), statuses.length - 1)];
                        posts.add(
                                new Post(
                                        exchange.getRequestHeaders(),
                                        new String(
                                                exchange.getRequestBody().readAllBytes(),
                                                StandardCharsets.UTF_8)));
                        if (status == STALL) {
                            Uninterruptibles.awaitUninterruptibly(closed);
                        } else {
                            exchange.getResponseHeaders().add("Location", address() + "/moved");
                            exchange.sendResponseHeaders(status, -1);
                        }
                    }
                });
        server.start();
    }

    public String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook";
    }

    public Post next() throws InterruptedException {
        return Objects.requireNonNull(posts.poll(1, TimeUnit.MINUTES));
    }

    public int unread() {
        return posts.size();
    }

    @Override
    public void close() {
        closed.countDown();
        server.stop(0);
    }
}
