package dev.berth.cli.forwarder;

import com.google.protobuf.ByteString;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Child;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.Folders;
import dev.berth.cli.command.Foreground;
import dev.berth.protocol.NativeText;
import dev.berth.scheduler.job.Setup;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;

/**
 * A caller that a forwarder serves, whether the command runs in the daemon or in the caller's own
 * JVM.
 */
public final class ForwardedCaller implements Caller {
    private static final int FLUSH_AT = 64 << 10;
    private static final int USUAL_COLUMNS = 80;

    /** Runs a command line, whose first word is the name that the forwarder was called by. */
    public interface Runner {
        int run(Caller caller, List<String> commandLine);
    }

    /**
     * Unwinds a command that goes on in another process. An error, so that no command catches it.
     */
    private static final class Moved extends Error {
        Moved() {
            super(null, null, false, false);
        }
    }

    private final Hello hello;
    private final Connection connection;
    private final boolean inDaemon;
    private final StringBuilder output = new StringBuilder();

    private ForwardedCaller(Hello hello, Connection connection, boolean inDaemon) {
        this.hello = hello;
        this.connection = connection;
        this.inDaemon = inDaemon;
    }

    /**
     * Serves one forwarder to the end of its command. The socket is left open.
     *
     * @param isStopping whether the daemon is about to exit, which the forwarder then waits for
     */
    public static void serve(
            Visit visit, boolean inDaemon, Runner runner, BooleanSupplier isStopping)
            throws IOException {
        Optional<Hello> hello = Hello.read(visit.greeting().payload());
        if (hello.isEmpty()) {
            visit.send('V');
            return;
        }
        Connection connection =
                new Connection(visit, hello.get().isTerminal(0), hello.get().window());
        Thread.startVirtualThread(connection::listen);
        ForwardedCaller caller = new ForwardedCaller(hello.get(), connection, inDaemon);
        try {
            int status = runner.run(caller, hello.get().commandLine());
            caller.flush();
            connection.finish(
                    'X', new byte[] {(byte) status, (byte) (isStopping.getAsBoolean() ? 1 : 0)});
        } catch (Moved _) {
            // The forwarder has been told where to go.
        }
    }

    @Override
    public Map<String, String> environment() {
        return hello.environment();
    }

    @Override
    public String directory() {
        if (hello.directory().isEmpty()) {
            throw new CommandFailure("the current folder has been removed; change to another");
        }
        return hello.directory();
    }

    @Override
    public String hostName() {
        return hello.hostName();
    }

    @Override
    public String hostAddress() {
        return OwnAddress.get();
    }

    @Override
    public int umask() {
        return hello.umask();
    }

    @Override
    public Map<Setup.Limit, Long> limits() {
        return hello.limits();
    }

    @Override
    public ZoneId timeZone() {
        String name = hello.environment().get("TZ");
        return name == null ? ZoneId.systemDefault() : TimeZones.of(name);
    }

    @Override
    public Folders folders() {
        return hello.folders();
    }

    @Override
    public Foreground foreground() {
        flush();
        return connection;
    }

    @Override
    public Child child() {
        flush();
        return connection;
    }

    @Override
    public OptionalInt terminalColumns() {
        int columns = hello.window().columns();
        return hello.isTerminal(1)
                ? OptionalInt.of(columns > 0 ? columns : USUAL_COLUMNS)
                : OptionalInt.empty();
    }

    @Override
    public synchronized void print(String text) {
        if (output.append(text).length() >= FLUSH_AT) {
            flush();
        }
    }

    @Override
    public synchronized void printError(String text) {
        flush();
        connection.write(Foreground.Channel.ERROR, NativeText.encode(text), List.of());
    }

    @Override
    public synchronized void flush() {
        if (!output.isEmpty()) {
            connection.write(
                    Foreground.Channel.OUTPUT, NativeText.encode(output.toString()), List.of());
            output.setLength(0);
        }
    }

    @Override
    public byte[] readFile(String path, long offset, int limit) throws IOException {
        if (path.isEmpty()) {
            throw new IOException("No such file or directory");
        }
        return read(path, offset, limit);
    }

    @Override
    public byte[] readInput(int limit) throws IOException {
        return read("", 0, limit);
    }

    @Override
    public List<String> matchingPaths(String pattern) throws IOException {
        return NativeText.decodeAll(
                ByteString.copyFrom(connection.ask('G', ByteBuffer.allocate(0), pattern)));
    }

    private byte[] read(String path, long offset, int limit) throws IOException {
        return connection.ask(
                'F',
                ByteBuffer.allocate(Long.BYTES + Integer.BYTES).putLong(offset).putInt(limit),
                path);
    }

    @Override
    public void requireOwnProcess() {
        if (inDaemon) {
            connection.finish('J', new byte[0]);
            throw new Moved();
        }
    }

    @Override
    public void continueInDaemon(List<String> commandLine) {
        flush();
        connection.finish('D', NativeText.encodeAll(commandLine).toByteArray());
        throw new Moved();
    }
}
