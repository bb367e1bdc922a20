package dev.berth.agent.discovery;

import java.util.List;
import java.util.OptionalInt;

/**
 * What a GPU or a MIG slice is doing now.
 *
 * @param loadPercent empty where the driver cannot say, as for a slice
 */
public record CardUse(
        String device, OptionalInt loadPercent, long memoryUsedMib, List<CardProcess> processes) {
    public CardUse {
        processes = List.copyOf(processes);
    }

    CardUse named(String name) {
        return new CardUse(name, loadPercent, memoryUsedMib, processes);
    }
}
