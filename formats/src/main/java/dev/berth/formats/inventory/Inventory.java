package dev.berth.formats.inventory;

import dev.berth.placement.view.ClusterView;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A cluster as its files describe it.
 *
 * @param notes what was assumed or left out, for the user
 * @param accounts by host name, for the hosts that imported files speak of; hosts that share all
 *     their sketches share one instance
 */
public record Inventory(ClusterView view, List<String> notes, Map<String, Account> accounts) {
    public Inventory {
        notes = List.copyOf(notes);
        accounts = Collections.unmodifiableMap(new LinkedHashMap<>(accounts));
    }

    /** A cluster that nothing was imported into. */
    public static Inventory of(ClusterView view) {
        return new Inventory(view, List.of(), Map.of());
    }

    /** What each file said of one host, and which of their devices were taken for the same. */
    public record Account(List<HostSketch> sketches, List<Identity> devices) {
        public Account {
            sketches = List.copyOf(sketches);
            devices = List.copyOf(devices);
        }
    }

    /**
     * One device in every file that has it.
     *
     * @param name its name on the merged host; empty for a card that is there only as its slices
     */
    public record Identity(String name, List<DeviceSketch> sketches) {
        public Identity {
            sketches = List.copyOf(sketches);
        }

        public List<DeviceSketch> from(Evidence evidence) {
            return sketches.stream().filter(sketch -> sketch.evidence == evidence).toList();
        }
    }
}
