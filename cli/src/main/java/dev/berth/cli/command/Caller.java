package dev.berth.cli.command;

import dev.berth.formats.text.Screen;
import dev.berth.scheduler.job.Setup;

import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * The process that typed the command. Commands usually run inside the daemon, so this is their only
 * way to files, the environment and the terminal, and all of it happens with the caller's own
 * rights.
 */
public interface Caller {
    Map<String, String> environment();

    /** The working directory, as an absolute path. */
    String directory();

    int umask();

    /** Its soft resource limits. */
    Map<Setup.Limit, Long> limits();

    /** The short name of the machine that the caller is on. */
    String hostName();

    /** An address at which other hosts can reach that machine. */
    String hostAddress();

    ZoneId timeZone();

    /** Where the caller's Berth is installed and keeps its state. */
    Folders folders();

    /** The caller's streams and signals, for a command that stands in for a job. */
    Foreground foreground();

    /** The one process that the caller can run as its own child. */
    Child child();

    /** The width of the terminal, or empty when standard output is not one. */
    OptionalInt terminalColumns();

    /** Standard output's width and colour. */
    default Screen screen() {
        return Screen.of(terminalColumns(), environment());
    }

    /** Prints words for a person, with long lines broken to fit a terminal. */
    default void show(String text) {
        print(screen().fit(text));
    }

    /** Writes to standard output. Text is gathered until {@link #flush} or the command's end. */
    void print(String text);

    /** Writes to standard error at once, after any output gathered so far. */
    void printError(String text);

    void flush();

    /**
     * Reads up to {@code limit} bytes of a file or pipe, starting at {@code offset}. A relative
     * path starts from the caller's directory.
     *
     * @throws IOException whose message is the system's reason alone, such as "Permission denied"
     */
    byte[] readFile(String path, long offset, int limit) throws IOException;

    /**
     * The paths that match a shell pattern, in the order of their bytes. Folders end in a slash.
     */
    List<String> matchingPaths(String pattern) throws IOException;

    /** Reads standard input to its end, or to {@code limit} bytes. */
    byte[] readInput(int limit) throws IOException;

    /**
     * Moves the command out of the daemon, which must not parse users' cluster files or do their
     * long computations. In the daemon this does not return: the command starts again in a JVM of
     * the caller's own. Call it before any output or input.
     */
    void requireOwnProcess();

    /**
     * The reverse: once the daemon is up, leaves this JVM and runs this command line there. It does
     * not return.
     */
    void continueInDaemon(List<String> commandLine);
}
