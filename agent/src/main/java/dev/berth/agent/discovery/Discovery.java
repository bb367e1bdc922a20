package dev.berth.agent.discovery;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.Outage;

import java.util.List;

/**
 * This machine, as far as this process may use it.
 *
 * @param outages the host's devices that cannot be given to jobs, each with its reason
 * @param notes sentences for the user about what was left out or assumed
 */
public record Discovery(Host host, List<Outage> outages, List<String> notes) {
    public Discovery {
        outages = List.copyOf(outages);
        notes = List.copyOf(notes);
    }

    /** Looks at this machine. What cannot be found out becomes a note, not a failure. */
    public static Discovery ofThisMachine() {
        try (Machine machine = Machine.ofThisProcess()) {
            return machine.discover();
        }
    }
}
