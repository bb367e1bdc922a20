package dev.berth.agent.cgroup;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/** One cgroup's folder. */
record Cgroup(Path folder) {
    static final String PROCESSES = "cgroup.procs";
    static final String SUBTREE_CONTROL = "cgroup.subtree_control";

    String name() {
        return folder.getFileName().toString();
    }

    Cgroup child(String name) {
        return new Cgroup(folder.resolve(name));
    }

    Cgroup create() throws IOException {
        try {
            Files.createDirectory(folder);
        } catch (FileAlreadyExistsException _) {
            // An earlier agent made it.
        }
        return this;
    }

    boolean has(String file) {
        return Files.exists(folder.resolve(file));
    }

    String read(String file) throws IOException {
        return Files.readString(folder.resolve(file)).strip();
    }

    void write(String file, String value) throws IOException {
        try {
            Files.writeString(folder.resolve(file), value, StandardOpenOption.WRITE);
        } catch (IOException failure) {
            throw failure instanceof FileSystemException
                    ? failure
                    : new FileSystemException(
                            folder.resolve(file).toString(), null, failure.getMessage());
        }
    }

    /** For what only some kernels have. */
    void writeIfPresent(String file, String value) throws IOException {
        if (has(file)) {
            write(file, value);
        }
    }

    List<Long> processes() throws IOException {
        return read(PROCESSES).lines().map(Long::valueOf).toList();
    }

    List<Cgroup> children() throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(Files::isDirectory).map(Cgroup::new).toList();
        }
    }

    /**
     * Kills all that is in or below it. Returns false if it is not gone yet, as dying takes a
     * moment.
     */
    boolean remove() {
        if (delete()) {
            return true;
        }
        try {
            writeIfPresent("cgroup.kill", "1");
            // So that no process can fork between being listed and being killed.
            freeze(true);
            try {
                processes()
                        .forEach(
                                pid ->
                                        ProcessHandle.of(pid)
                                                .ifPresent(ProcessHandle::destroyForcibly));
                children().forEach(Cgroup::remove);
            } finally {
                freeze(false);
            }
        } catch (IOException _) {
            // It went meanwhile, or the next try will tell.
        }
        return delete();
    }

    private void freeze(boolean frozen) throws IOException {
        writeIfPresent("freezer.state", frozen ? "FROZEN" : "THAWED");
        writeIfPresent("cgroup.freeze", frozen ? "1" : "0");
    }

    private boolean delete() {
        try {
            Files.deleteIfExists(folder);
            return true;
        } catch (IOException _) {
            return false;
        }
    }
}
