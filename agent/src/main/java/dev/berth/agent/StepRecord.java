package dev.berth.agent;

import dev.berth.agent.system.Processes;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Report;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a shepherd wrote of itself and, at the end, of its step.
 *
 * @param startTime with the boot id, tells the shepherd from a later process with its pid
 */
record StepRecord(String bootId, long pid, long startTime, Optional<Report> report) {
    /**
     * Takes what a power cut may leave, too: a record that is empty or ends mid-line names no
     * living shepherd or has no end.
     */
    static StepRecord parse(String text) {
        String bootId = "";
        long pid = 0;
        long startTime = 0;
        List<Report.TaskFailure> failures = new ArrayList<>();
        Duration cpuTime = Duration.ZERO;
        long peakMemory = 0;
        String problem = "";
        boolean unfit = false;
        boolean outOfMemory = false;
        for (String line : text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
            String[] words = line.split(" ", -1);
            switch (words[0]) {
                case "shepherd" -> {
                    bootId = words[1];
                    pid = Long.parseLong(words[2]);
                    startTime = Long.parseLong(words[3]);
                }
                case "task" -> {
                    Exit exit = new Exit(Integer.parseInt(words[2]), Integer.parseInt(words[3]));
                    if (!exit.isSuccess()) {
                        failures.add(new Report.TaskFailure(Integer.parseInt(words[1]), exit));
                    }
                }
                case "usage" -> {
                    cpuTime = Duration.ofMillis(Long.parseLong(words[1]));
                    peakMemory = Long.parseLong(words[2]);
                }
                case "problem" -> problem = line.substring(words[0].length() + 1);
                case "unfit" -> unfit = true;
                case "out-of-memory" -> outOfMemory = true;
                case "end" -> {
                    Instant ended = Instant.ofEpochMilli(Long.parseLong(words[1]));
                    return new StepRecord(
                            bootId,
                            pid,
                            startTime,
                            Optional.of(
                                    new Report(
                                            failures,
                                            cpuTime,
                                            peakMemory,
                                            problem,
                                            unfit,
                                            unfit,
                                            outOfMemory,
                                            ended)));
                }
                default -> {
                    // A line that a newer shepherd wrote.
                }
            }
        }
        return new StepRecord(bootId, pid, startTime, Optional.empty());
    }

    boolean isShepherdAlive() {
        return Processes.isAlive(bootId, pid, startTime);
    }
}
