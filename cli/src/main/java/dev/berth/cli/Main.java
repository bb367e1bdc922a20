package dev.berth.cli;

import dev.berth.cli.daemon.AbsentDaemon;
import dev.berth.cli.daemon.Daemon;
import dev.berth.cli.forwarder.ForwardedCaller;
import dev.berth.cli.forwarder.Visit;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;

/** The main class of the daemon, and of the JVM that a forwarder starts for one command. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments[0].equals("daemon")) {
            Daemon.run(List.of(arguments), Dispatcher::new);
            return;
        }
        // The forwarder gives its end of a socket pair as standard input.
        SocketChannel forwarder = (SocketChannel) System.inheritedChannel();
        AbsentDaemon daemon = new AbsentDaemon();
        ForwardedCaller.serve(
                new Visit(forwarder, Duration.ofDays(1), _ -> true),
                false,
                new Dispatcher(daemon, daemon),
                () -> false);
        System.exit(0);
    }
}
