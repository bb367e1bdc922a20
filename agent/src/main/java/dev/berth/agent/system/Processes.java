package dev.berth.agent.system;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Other processes, as /proc shows them. */
public final class Processes {
    private static final Path PROC = Path.of("/proc");

    // Positions among the fields of /proc/PID/stat that follow the name.
    private static final int STATE = 0;
    private static final int PARENT = 1;
    private static final int SESSION = 3;
    private static final int FIRST_CPU_TIME = 11;
    private static final int CPU_TIMES = 4;
    private static final int START_TIME = 19;

    private static final int MILLIS_PER_TICK = 10;
    private static final Pattern COUNTER = Pattern.compile("(?m)^(\\w+):\\s+(\\d{1,18})(?: kB)?$");

    private Processes() {}

    /** Whether the very process that was described so is still running. */
    public static boolean isAlive(String bootId, long pid, long startTime) {
        List<String> status = status(pid);
        return status.size() > START_TIME
                && !status.get(STATE).equals("Z")
                && Long.parseLong(status.get(START_TIME)) == startTime
                && bootId().equals(bootId);
    }

    /** Differs each time that the machine starts. */
    public static String bootId() {
        return read(PROC.resolve("sys/kernel/random/boot_id")).strip();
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

    /** User and system time, with that of the children that it has waited for. */
    public static long cpuMillis(long pid) {
        return MILLIS_PER_TICK
                * status(pid).stream()
                        .skip(FIRST_CPU_TIME)
                        .limit(CPU_TIMES)
                        .mapToLong(Long::parseLong)
                        .sum();
    }

    /** The numbers in its status and io files, by name. Empty if it has gone. */
    public static Map<String, Long> counters(long pid) {
        Map<String, Long> counters = new HashMap<>();
        COUNTER.matcher(read(PROC.resolve(pid + "/status")) + read(PROC.resolve(pid + "/io")))
                .results()
                .forEach(line -> counters.put(line.group(1), Long.valueOf(line.group(2))));
        return counters;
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
