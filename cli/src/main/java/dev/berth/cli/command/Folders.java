package dev.berth.cli.command;

/**
 * Where a caller's Berth is, as absolute paths.
 *
 * @param home the state folder of the instance that its commands go to
 * @param systemHome that of the machine's system instance; empty if there is none
 */
public record Folders(String installation, String home, String systemHome) {
    /** The folder that has every command by its own name, Slurm's and HTCondor's too. */
    public String commands() {
        return commandsOf(installation);
    }

    public static String commandsOf(String installation) {
        return installation + "/compat/bin";
    }

    /** The man pages and completion of those commands. Only a package has this folder. */
    public String manuals() {
        return installation + "/compat/share";
    }
}
