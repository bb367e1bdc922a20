package dev.berth.formats.traces;

import java.util.List;

/**
 * The jobs of a trace.
 *
 * @param notes what was assumed or left out, in whole sentences
 */
public record Workload(String name, List<Arrival> arrivals, List<String> notes) {
    public Workload {
        arrivals = List.copyOf(arrivals);
        notes = List.copyOf(notes);
    }
}
