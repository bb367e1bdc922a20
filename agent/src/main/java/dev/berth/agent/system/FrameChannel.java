package dev.berth.agent.system;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The Java end of {@code frames.h}: a type byte, a length and a payload. One thread may receive
 * while any number send.
 */
public final class FrameChannel implements AutoCloseable {
    private static final int HEADER_SIZE = 5;

    /** One received message. */
    public record Frame(char type, ByteBuffer payload) {}

    private final SocketChannel socket;
    private final ReentrantLock sending = new ReentrantLock();

    public FrameChannel(SocketChannel socket) {
        this.socket = socket;
    }

    public void send(char type, byte[]... parts) throws IOException {
        int size = 0;
        for (byte[] part : parts) {
            size += part.length;
        }
        ByteBuffer frame = ByteBuffer.allocate(HEADER_SIZE + size).put((byte) type).putInt(size);
        for (byte[] part : parts) {
            frame.put(part);
        }
        frame.flip();
        sending.lock();
        try {
            while (frame.hasRemaining()) {
                socket.write(frame);
            }
        } finally {
            sending.unlock();
        }
    }

    /**
     * Waits for the next frame.
     *
     * @throws EOFException once the peer has gone
     * @throws IOException if the payload is larger than {@code limit} bytes
     */
    public Frame receive(int limit) throws IOException {
        return receive(limit, _ -> {});
    }

    /** Is asked before a payload is given memory, and throws to refuse it. */
    public interface Room {
        void make(int bytes) throws IOException;
    }

    public Frame receive(int limit, Room room) throws IOException {
        ByteBuffer header = read(HEADER_SIZE);
        char type = (char) header.get();
        int size = header.getInt();
        if (size < 0 || size > limit) {
            throw new IOException("a frame is larger than " + limit + " bytes");
        }
        room.make(size);
        return new Frame(type, read(size));
    }

    private ByteBuffer read(int size) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(size);
        while (buffer.hasRemaining()) {
            if (socket.read(buffer) < 0) {
                throw new EOFException();
            }
        }
        return buffer.flip();
    }

    /** The bytes of a payload that have not been read yet. */
    public static byte[] remainder(ByteBuffer payload) {
        byte[] bytes = new byte[payload.remaining()];
        payload.get(bytes);
        return bytes;
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException _) {
            // The descriptor is released whatever close reports.
        }
    }
}
