package dev.berth.formats.condor.config;

import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What HTCondor's files say of a pool. An empty list of hosts stands for the only one, or all. */
public final class CondorPool {
    /** Why a device that the site took offline is out of service. */
    public static final String OFFLINE = "set offline in HTCondor";

    private static final Pattern JSON = Pattern.compile("\"\\w++\"\\s*+:");
    private static final Pattern LONG_FORM = Pattern.compile("(?m)^\\h*+\\w++ = ");

    private final Map<List<String>, Machine> machines = new LinkedHashMap<>();
    private final List<Source> discoveries = new ArrayList<>();
    private final List<Source> configurationFiles = new ArrayList<>();
    private final Map<List<Source>, Configuration> configurations = new HashMap<>();
    private final Map<String, Machine> machinesByHost = new HashMap<>();

    private CondorPool() {}

    /** Passes over the files that are not HTCondor's. The files have been cleaned. */
    public static CondorPool read(List<Source> sources) {
        CondorPool pool = new CondorPool();
        for (Source source : sources) {
            if (source.isClusterFile()) {
                continue;
            }
            if (CondorImporter.SLOTS.recognises(source.text())) {
                pool.addSlots(source);
            } else if (CondorImporter.DISCOVERY.recognises(source.text())) {
                pool.discoveries.add(source);
            }
            if (CondorImporter.CONFIGURATION.recognises(source.text())) {
                pool.configurationFiles.add(source);
            }
        }
        pool.machines.forEach(
                (names, machine) -> names.forEach(name -> pool.machinesByHost.put(name, machine)));
        return pool;
    }

    private void addSlots(Source source) {
        boolean isJson =
                !LONG_FORM.matcher(source.text()).find() && JSON.matcher(source.text()).find();
        List<ListedAd> ads = new ArrayList<>(isJson ? JsonAds.read(source) : AdLines.read(source));
        // With -any, the daemons' own ads stand among the slots'.
        ads.removeIf(
                ad ->
                        ad.has("MyType")
                                && !ad.has("SlotType")
                                && !ad.text("MyType").matches("(?i)Machine|Slot"));
        if (ads.isEmpty()) {
            throw source.at(0)
                    .fault("there is no slot's ad here; save the output of condor_status -long");
        }
        long hosts = ads.stream().map(CondorPool::hostOf).distinct().count();
        for (ListedAd ad : ads) {
            String host = hostOf(ad);
            boolean beganWhole = ad.has("AddressV1") || ad.has("HasFileTransfer");
            if ((beganWhole && !ad.reaches("TotalSlots")) || (host.isEmpty() && hosts > 1)) {
                throw AdLines.cutShort(ad.end, "the slot's ad stops here");
            }
            List<String> names =
                    host.isEmpty() || (hosts == 1 && !source.hosts().isEmpty())
                            ? source.hosts()
                            : List.of(host);
            machines.computeIfAbsent(names, _ -> new Machine()).add(ad);
        }
    }

    private static String hostOf(ListedAd ad) {
        String name = ad.has("Machine") ? ad.text("Machine") : ad.text("Name");
        return name.substring(name.lastIndexOf('@') + 1);
    }

    /** The host's slots, if condor_status listed any. */
    public Optional<Machine> machine(String host) {
        return Optional.ofNullable(
                machinesByHost.getOrDefault(host, machines.get(List.<String>of())));
    }

    /** The settings of the files that are given for this host, or for none in particular. */
    public Optional<Configuration> configuration(String host) {
        List<Source> files =
                configurationFiles.stream()
                        .filter(file -> file.hosts().isEmpty() || file.hosts().contains(host))
                        .toList();
        return files.isEmpty()
                ? Optional.empty()
                : Optional.of(configurations.computeIfAbsent(files, Configuration::new));
    }

    void sketch(Survey survey) {
        machines.forEach((names, machine) -> machine.sketch(names, survey));
        for (Source source : discoveries) {
            ListedCards.discovered(source)
                    .sketch(survey.host(source.hosts(), source.at(0), Evidence.DETECTED), survey);
        }
        survey.afterAll(
                () -> {
                    ListedCards.completeUuids(survey.hosts());
                    if (!configurationFiles.isEmpty()) {
                        configure(survey);
                    }
                });
    }

    /** A pool's hosts often share their files, so one that names no host applies to each. */
    private void configure(Survey survey) {
        Map<String, List<HostSketch>> byHost = new LinkedHashMap<>();
        List<HostSketch> nameless = new ArrayList<>();
        for (HostSketch sketch : survey.hosts()) {
            sketch.names.forEach(
                    name -> byHost.computeIfAbsent(name, _ -> new ArrayList<>()).add(sketch));
            if (sketch.names.isEmpty()) {
                nameless.add(sketch);
            }
        }
        configurationFiles.forEach(
                file -> file.hosts().forEach(name -> byHost.putIfAbsent(name, new ArrayList<>())));
        if (byHost.isEmpty()) {
            byHost.put("", new ArrayList<>());
        }
        byHost.forEach(
                (name, others) ->
                        configuration(name)
                                .ifPresent(
                                        configuration -> {
                                            others.addAll(nameless);
                                            List<String> names =
                                                    name.isEmpty() ? List.of() : List.of(name);
                                            configuration.sketch(
                                                    survey.host(
                                                            names,
                                                            configuration.place(),
                                                            Evidence.DECLARED),
                                                    others,
                                                    survey);
                                        }));
    }
}
