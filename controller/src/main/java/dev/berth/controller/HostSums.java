package dev.berth.controller;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.wire.HostSumsMessage;
import dev.berth.protocol.wire.SurveyResult;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Adds up what the sites, and the whole cluster, have and have free. */
final class HostSums {
    private static final int MOST_SITES = 100;
    private static final int MOST_MODELS = 200;

    private HostSums() {}

    static void addTo(SurveyResult.Builder result, List<HostView> hosts, List<HostView> matching) {
        Map<String, HostSumsMessage.Builder> sites = new TreeMap<>();
        Set<String> gpuModels = new HashSet<>();
        Set<String> nicModels = new HashSet<>();
        for (HostView host : hosts) {
            add(
                    host,
                    List.of(
                            result.getWholeBuilder(),
                            sites.computeIfAbsent(
                                    host.host().site(),
                                    site -> HostSumsMessage.newBuilder().setSite(site))));
            for (Device device : host.host().hardware().devices()) {
                if (device.isGpu() || device.isNic()) {
                    (device.isGpu() ? gpuModels : nicModels)
                            .add(
                                    device.onlyByType() && !device.type().isEmpty()
                                            ? device.type()
                                            : device.label());
                }
            }
        }
        for (HostView host : matching) {
            HostSumsMessage.Builder site = Objects.requireNonNull(sites.get(host.host().site()));
            site.setMatching(site.getMatching() + 1);
        }
        sites.values().stream()
                .sorted(Comparator.comparing(site -> site.getMatching() == 0))
                .limit(MOST_SITES)
                .forEach(result::addSites);
        result.setSiteCount(sites.size())
                .addAllGpuModels(listed(gpuModels))
                .addAllNicModels(listed(nicModels));
    }

    private static List<String> listed(Set<String> models) {
        return models.stream()
                .filter(model -> !model.isEmpty())
                .sorted()
                .limit(MOST_MODELS)
                .toList();
    }

    private static void add(HostView host, List<HostSumsMessage.Builder> sums) {
        int gpus = 0;
        int freeGpus = 0;
        int gpusOut = 0;
        int nics = 0;
        int freeNics = 0;
        for (Device device : host.host().hardware().devices()) {
            int free = host.freeUnits(device) == device.shareUnits() ? 1 : 0;
            if (device.isGpu()) {
                gpus++;
                freeGpus += free;
                gpusOut += host.isInService(device.name()) ? 0 : 1;
            } else if (device.isNic()) {
                nics++;
                freeNics += free;
            }
        }
        IdSet cpus = host.capacity().cpus();
        int freeCpus = host.isInService() ? cpus.minus(host.taken().cpus()).size() : 0;
        for (HostSumsMessage.Builder sum : sums) {
            sum.setHosts(sum.getHosts() + 1)
                    .setHostsOut(sum.getHostsOut() + (host.isInService() ? 0 : 1))
                    .setGpus(sum.getGpus() + gpus)
                    .setFreeGpus(sum.getFreeGpus() + freeGpus)
                    .setGpusOut(sum.getGpusOut() + gpusOut)
                    .setMostFreeGpus(
                            Math.max(
                                    sum.getMostFreeGpus(),
                                    freeCpus > 0 || cpus.isEmpty() ? freeGpus : 0))
                    .setNics(sum.getNics() + nics)
                    .setFreeNics(sum.getFreeNics() + freeNics)
                    .setCpus(sum.getCpus() + cpus.size())
                    .setFreeCpus(sum.getFreeCpus() + freeCpus);
        }
    }
}
