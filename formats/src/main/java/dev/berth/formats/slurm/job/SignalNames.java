package dev.berth.formats.slurm.job;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.job.Signals;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Signals by name, as on Linux for x86 and Arm. */
public final class SignalNames {
    /** In order of number, from 1. */
    private static final List<String> NAMES =
            List.of(
                    "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1",
                    "SEGV", "USR2", "PIPE", "ALRM", "TERM", "STKFLT", "CHLD", "CONT", "STOP",
                    "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ", "VTALRM", "PROF", "WINCH", "IO",
                    "PWR", "SYS");

    private static final Map<String, String> DESCRIPTIONS =
            Map.of(
                    "HUP",
                    "Hangup",
                    "INT",
                    "Interrupt",
                    "ILL",
                    "Illegal instruction",
                    "ABRT",
                    "Aborted",
                    "BUS",
                    "Bus error",
                    "FPE",
                    "Floating point exception",
                    "KILL",
                    "Killed",
                    "SEGV",
                    "Segmentation fault",
                    "PIPE",
                    "Broken pipe",
                    "TERM",
                    "Terminated");

    private SignalNames() {}

    /** Reads {@code 10}, {@code USR1} or {@code SIGUSR1}. */
    public static int parse(String text) {
        String name = text.toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
        if (NAMES.contains(name)) {
            return NAMES.indexOf(name) + 1;
        }
        if (name.matches("\\d+")) {
            return Numbers.parse(name, 0, Signals.MAX);
        }
        throw new BadInputException(
                "Unknown job signal: "
                        + Texts.shorten(text)
                        + ". Give a number or a name such as USR1");
    }

    /** What a shell says of a process that the signal ended, such as "Killed". */
    public static String describe(int signal) {
        if (signal < 1 || signal > NAMES.size()) {
            return "Signal " + signal;
        }
        String name = NAMES.get(signal - 1);
        return DESCRIPTIONS.getOrDefault(name, "Ended by SIG" + name);
    }
}
