package dev.berth.cli.command;

/**
 * Where a caller's Berth is, as absolute paths.
 *
 * @param home the state folder of the instance that its commands go to
 * @param systemHome that of the machine's system instance; empty if there is none
 */
public record Folders(String installation, String home, String systemHome) {
    /** The folder that has every command by its own name. */
    public String commands() {
        return installation + "/bin";
    }
}
