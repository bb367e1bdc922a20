package dev.berth.controller.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Speaks just enough SMTP, on the loopback address. It offers STARTTLS and then declines it,
 * refuses "nobody" for good, and "busy" for now.
 */
public final class FakeMailServer implements AutoCloseable {
    public record Letter(List<String> recipients, MimeMessage message) {}

    private final ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final BlockingQueue<Letter> letters = new LinkedBlockingQueue<>();
    final List<String> commands = new CopyOnWriteArrayList<>();

    /** A stalled one lets callers connect and never greets them. */
    public FakeMailServer(boolean stalled) throws IOException {
        if (!stalled) {
            Thread.startVirtualThread(this::serve);
        }
    }

    public String address() {
        return "127.0.0.1:" + socket.getLocalPort();
    }

    public Letter next() throws InterruptedException {
        return Objects.requireNonNull(letters.poll(1, TimeUnit.MINUTES));
    }

    public int unread() {
        return letters.size();
    }

    private void serve() {
        while (!socket.isClosed()) {
            try (Socket caller = socket.accept()) {
                converse(
                        new BufferedReader(new InputStreamReader(caller.getInputStream(), UTF_8)),
                        caller.getOutputStream());
            } catch (IOException | MessagingException _) {
                // The caller hung up, or the server is closing.
            }
        }
    }

    private void converse(BufferedReader in, OutputStream out)
            throws IOException, MessagingException {
        List<String> recipients = new ArrayList<>();
        out.write("220 ready\r\n".getBytes(UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            commands.add(line);
            String reply = "250 fine";
            if (line.startsWith("EHLO")) {
                reply = "250-hello\r\n250 STARTTLS";
            } else if (line.equals("STARTTLS")) {
                reply = "454 not now";
            } else if (line.startsWith("RCPT TO:")) {
                recipients.add(line.substring("RCPT TO:".length()));
                reply =
                        line.contains("nobody")
                                ? "550 no such user"
                                : line.contains("busy") ? "450 later" : reply;
            } else if (line.equals("DATA")) {
                out.write("354 go on\r\n".getBytes(UTF_8));
                String text =
                        in.lines()
                                .takeWhile(each -> !each.equals("."))
                                .collect(Collectors.joining("\r\n"));
                letters.add(
                        new Letter(
                                recipients,
                                new MimeMessage(
                                        null, new ByteArrayInputStream(text.getBytes(UTF_8)))));
            }
            out.write((reply + "\r\n").getBytes(UTF_8));
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
