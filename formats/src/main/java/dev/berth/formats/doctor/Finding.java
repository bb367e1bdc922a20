package dev.berth.formats.doctor;

import java.util.List;
import java.util.Locale;

/**
 * One fault, on however many hosts.
 *
 * @param hosts empty if it is of no host in particular
 * @param message what is wrong, and its effect
 * @param fixes what to change, each starting with its file and line where there is one
 */
public record Finding(Severity severity, List<String> hosts, String message, List<String> fixes) {
    public enum Severity {
        /** Hardware is lost, or jobs get the wrong hardware. */
        ERROR,
        /** Jobs run, but worse than they could; or the state may be meant. */
        WARNING;

        static Severity errorIf(boolean isError) {
            return isError ? ERROR : WARNING;
        }

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Finding {
        hosts = List.copyOf(hosts);
        fixes = List.copyOf(fixes);
    }
}
