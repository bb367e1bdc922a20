package dev.berth.cli.daemon;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.Properties;

/**
 * What a state folder's daemon is, kept from one start to the next.
 *
 * @param multiUser whether it serves all of the machine's users
 * @param listen where it takes other hosts, as HOST:PORT; empty for nowhere
 * @param runsJobs false on a login host, and on a controller that keeps its hardware to itself
 * @param name this host's name in the cluster; empty for the machine's own
 */
record Role(boolean multiUser, String listen, boolean runsJobs, String name) {
    static final Role PERSONAL = new Role(false, "", true, "");

    static Role read(StateFolder home) throws IOException {
        if (Files.notExists(home.role())) {
            return PERSONAL;
        }
        Properties stored = new Properties();
        stored.load(new StringReader(Files.readString(home.role())));
        return new Role(
                Boolean.parseBoolean(stored.getProperty("system")),
                stored.getProperty("listen", ""),
                Boolean.parseBoolean(stored.getProperty("jobs", "true")),
                stored.getProperty("name", ""));
    }

    void write(StateFolder home) throws IOException {
        StateFolder.replace(
                home.role(),
                "system="
                        + multiUser
                        + "\nlisten="
                        + listen
                        + "\njobs="
                        + runsJobs
                        + "\nname="
                        + name
                        + "\n");
    }
}
