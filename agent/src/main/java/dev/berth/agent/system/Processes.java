package dev.berth.agent.system;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Other processes, as /proc shows them. */
public final class Processes {
    private static final Path PROC = Path.of("/proc");

    // Positions among the fields of /proc/PID/stat that follow the name.
    private static final int STATE = 0;
    private static final int PARENT = 1;
    private static final int SESSION = 3;
    private static final int START_TIME = 19;

    private Processes() {}

    /** Whether the very process that was described so is still running. */
    public static boolean isAlive(String bootId, long pid, long startTime) {
        List<String> status = status(pid);
        return status.size() > START_TIME
                && !status.get(STATE).equals("Z")
                && Long.parseLong(status.get(START_TIME)) == startTime
                && read(PROC.resolve("sys/kernel/random/boot_id")).strip().equals(bootId);
    }

    /** The process and its ancestors, nearest first; empty if it cannot be seen. */
    public static List<Long> lineage(long pid) {
        List<Long> lineage = new ArrayList<>();
        long next = pid;
        for (List<String> status = status(next);
                status.size() > PARENT && !lineage.contains(next);
                status = status(next)) {
            lineage.add(next);
            next = Long.parseLong(status.get(PARENT));
        }
        return lineage;
    }

    /** Kills what is left of a session whose leader has just died. */
    public static void killSession(long session) {
        ProcessHandle.allProcesses()
                .filter(
                        process -> {
                            List<String> status = status(process.pid());
                            return status.size() > SESSION
                                    && Long.parseLong(status.get(SESSION)) == session;
                        })
                .forEach(ProcessHandle::destroyForcibly);
    }

    private static List<String> status(long pid) {
        String text = read(PROC.resolve(pid + "/stat"));
        return List.of(text.substring(text.lastIndexOf(')') + 1).strip().split(" ", -1));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file, StandardCharsets.ISO_8859_1);
        } catch (IOException _) {
            return "";
        }
    }
}
