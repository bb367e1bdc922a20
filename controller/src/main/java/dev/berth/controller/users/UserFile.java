package dev.berth.controller.users;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A file that a user has named. Use it only with that user's rights. */
public record UserFile(Path path) {
    /** The only place that opens one. */
    public FileChannel open(OpenOption... options) throws IOException {
        // Opening a FIFO can block for ever, and opening a device can act on it.
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new IOException("it is not a regular file");
        }
        return FileChannel.open(path, options);
    }

    /** A new file gets the mode, since the daemon's umask would hide it from everybody else. */
    public void append(byte[] content, int mode) throws IOException {
        boolean isNew = Files.notExists(path);
        try (FileChannel file = open(StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            ByteBuffer bytes = ByteBuffer.wrap(content);
            while (bytes.hasRemaining()) {
                file.write(bytes);
            }
        }
        if (isNew) {
            Files.setAttribute(path, "unix:mode", mode);
        }
    }
}
