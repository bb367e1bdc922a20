package dev.berth.placement.proof;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.proof.Terms.Load;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Tries every set of devices on a host, and every way to split a job over hosts. */
final class BruteForce {
    private BruteForce() {}

    static boolean fits(Part part, Form form) {
        return ranks(part, form).findAny().isPresent();
    }

    /** The rank of each set of GPUs that can serve, with the best NICs and cores for it. */
    static Stream<Rank> ranks(Part part, Form form) {
        if (!part.hostCanServe() || DeviceRules.choices(part, RandomHardware.FPGA).isEmpty()) {
            return Stream.empty();
        }
        List<List<Device>> nicSets = DeviceRules.choices(part, Device.NIC);
        Map<List<Integer>, OptionalInt> bindings = new HashMap<>();
        return DeviceRules.choices(part, Device.GPU).stream()
                .filter(gpus -> DeviceRules.gpusGoTogether(part, gpus))
                .flatMap(
                        gpus -> {
                            Optional<List<Integer>> nicLinks =
                                    nicSets.stream()
                                            .flatMap(
                                                    nics ->
                                                            DeviceRules.nicLinks(part, gpus, nics)
                                                                    .stream())
                                            .min(Rank::compare);
                            return nicLinks.stream()
                                    .flatMap(
                                            links ->
                                                    bindings
                                                            .computeIfAbsent(
                                                                    CoreDealer.localities(
                                                                            part, gpus),
                                                                    local ->
                                                                            CoreDealer.best(
                                                                                    part, local,
                                                                                    form))
                                                            .stream()
                                                            .mapToObj(
                                                                    binding ->
                                                                            Rank.of(
                                                                                    part, gpus,
                                                                                    links,
                                                                                    binding)));
                        });
    }

    static boolean splits(HostRules rules, Map<Host, List<Load>> offers, int size) {
        for (List<Host> hosts : DeviceRules.subsets(List.copyOf(offers.keySet()), size)) {
            if (rules.goTogether(hosts)
                    && addsUp(rules, hosts.stream().map(offers::get).toList(), 0, 0)) {
                return true;
            }
        }
        return false;
    }

    private static boolean addsUp(HostRules rules, List<List<Load>> offers, int tasks, int gpus) {
        if (offers.isEmpty()) {
            return rules.isWhole(tasks, gpus);
        }
        return offers.getFirst().stream()
                .anyMatch(
                        load ->
                                addsUp(
                                        rules,
                                        offers.subList(1, offers.size()),
                                        tasks + load.tasks(),
                                        gpus + load.gpus()));
    }
}
