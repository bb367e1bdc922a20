package dev.berth.cli.command;

import java.io.IOException;

/** Words for a file that could not be read or written. */
public final class FileFaults {
    private FileFaults() {}

    /** The system's reason, and what to do about it. */
    public static String explain(IOException failure) {
        String reason = String.valueOf(failure.getMessage());
        return reason
                + switch (reason) {
                    case "No such file or directory", "Not a directory" -> "; check the path";
                    case "Permission denied" -> "; `namei -l` on the path shows who may";
                    case "Is a directory" -> "; name a file in it";
                    case "No space left on device",
                            "Disk quota exceeded",
                            "Read-only file system" ->
                            "; choose another folder";
                    default -> "";
                };
    }
}
