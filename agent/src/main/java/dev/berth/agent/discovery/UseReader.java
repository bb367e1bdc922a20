package dev.berth.agent.discovery;

import static dev.berth.agent.discovery.Nvml.Query.attempt;

import dev.berth.placement.hardware.Hardware;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/** Reads what NVIDIA's cards and slices are doing. Each answer is under the device's identity. */
record UseReader(Nvml nvml, SystemFiles files) {
    List<CardUse> read() throws NvmlException {
        List<CardUse> uses = new ArrayList<>();
        int count = Math.min(nvml.count(), Hardware.MAX_DEVICES);
        for (int position = 0; position < count; position++) {
            try {
                Nvml.Handle card = nvml.handle(position);
                boolean sliced = attempt(nvml::isInMigMode, card).orElse(false);
                for (Nvml.Handle each : sliced ? nvml.slices(card) : List.of(card)) {
                    attempt(this::use, each).ifPresent(uses::add);
                }
            } catch (NvmlException _) {
                // Discovery says why a card does not answer.
            }
        }
        return uses;
    }

    private CardUse use(Nvml.Handle card) throws NvmlException {
        String identity = nvml.uuid(card);
        Map<Long, CardProcess> processes = new TreeMap<>();
        for (Nvml.Client client : attempt(nvml::graphicsClients, card).orElse(List.of())) {
            processes.put(client.pid(), CardProcess.of(files, client.pid(), client.bytes(), true));
        }
        // A process that both draws and computes is in both lists, with all its memory in each.
        for (Nvml.Client client : attempt(nvml::computeClients, card).orElse(List.of())) {
            processes.put(client.pid(), CardProcess.of(files, client.pid(), client.bytes(), false));
        }
        return new CardUse(
                identity,
                attempt(nvml::loadPercent, card).map(OptionalInt::of).orElse(OptionalInt.empty()),
                attempt(nvml::usedBytes, card)
                        .map(bytes -> bytes >> 20)
                        .orElse(
                                processes.values().stream()
                                        .mapToLong(CardProcess::memoryMib)
                                        .sum()),
                List.copyOf(processes.values()));
    }
}
