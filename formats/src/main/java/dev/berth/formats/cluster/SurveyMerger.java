package dev.berth.formats.cluster;

import dev.berth.formats.BadInputException;
import dev.berth.formats.cluster.ClusterDraft.Entry;
import dev.berth.formats.cluster.HostMerger.Merged;
import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Inventory;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.NetworkSwitch;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.Hardware;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Puts what the imported files say into a draft, for cluster files to be laid over. */
final class SurveyMerger {
    private static final int MAX_NOTES = 30;

    private final Survey survey;
    private final ClusterDraft draft;
    private final HostMerger merger = new HostMerger();
    private final Map<String, Merged> merged = new LinkedHashMap<>();

    /** The only host, when no imported file names it and a cluster file still may. */
    private @Nullable Merged unnamed;

    SurveyMerger(Survey survey, ClusterDraft draft) {
        this.survey = survey;
        this.draft = draft;
    }

    void fill() {
        Map<String, List<HostSketch>> byHost = new LinkedHashMap<>();
        List<HostSketch> nameless = new ArrayList<>();
        for (HostSketch sketch : survey.hosts()) {
            if (sketch.names.isEmpty()) {
                nameless.add(sketch);
            }
            sketch.names.forEach(name -> add(byHost, name, sketch));
        }
        noteHostsThatNoFileNames(byHost);
        List<String> suggested =
                nameless.stream()
                        .map(sketch -> sketch.suggestedName)
                        .filter(Values::isName)
                        .distinct()
                        .toList();
        if (byHost.isEmpty() && suggested.size() < 2 && !nameless.isEmpty()) {
            unnamed = merger.merge(nameless);
            draft.blank =
                    suggested.isEmpty() ? unnamed.entry() : named(unnamed, suggested.getFirst());
        } else {
            if (suggested.size() > 1 && byHost.isEmpty()) {
                suggested.forEach(name -> byHost.put(name, new ArrayList<>()));
            }
            nameless.forEach(sketch -> add(byHost, hostOf(sketch, byHost.keySet()), sketch));
        }
        Map<List<HostSketch>, Merged> alike = new HashMap<>();
        byHost.forEach(
                (name, sketches) -> {
                    Merged host = alike.computeIfAbsent(sketches, merger::merge);
                    merged.put(name, host);
                    draft.hosts.put(name, named(host, name));
                });
        checkNames("partition", survey.partitions.keySet());
        checkNames("switch", survey.switches.keySet());
        draft.partitions.putAll(survey.partitions);
        draft.switches.putAll(survey.switches);
        draft.settings = survey.settings;
    }

    private static void checkNames(String what, Set<String> names) {
        for (String name : names) {
            if (!Values.isName(name)) {
                throw new BadInputException(
                        "%s cannot be a %s's name; use A-Z, a-z, 0-9 and . _ + -"
                                .formatted(Texts.quote(name), what));
            }
        }
    }

    private static void add(Map<String, List<HostSketch>> byHost, String name, HostSketch sketch) {
        if (!Values.isName(name)) {
            throw sketch.place.fault(
                    Texts.quote(name) + " cannot be a host's name; use A-Z, a-z, 0-9 and . _ + -");
        }
        List<HostSketch> sketches = byHost.computeIfAbsent(name, _ -> new ArrayList<>(2));
        if (sketches.isEmpty() || !sketches.getLast().equals(sketch)) {
            sketches.add(sketch);
        }
        if (byHost.size() > Cluster.MAX_HOSTS) {
            throw sketch.place.fault("too many hosts; the limit is " + Cluster.MAX_HOSTS);
        }
    }

    private static String hostOf(HostSketch sketch, Set<String> hosts) {
        if (hosts.size() == 1) {
            return hosts.iterator().next();
        }
        return Stream.of(sketch.suggestedName, sketch.suggestedName.replaceFirst("\\..*", ""))
                .filter(hosts::contains)
                .findFirst()
                .orElseThrow(() -> ambiguous(sketch));
    }

    private static BadInputException ambiguous(HostSketch sketch) {
        return new Place(sketch.place.file(), 0)
                .fault(
                        "this file does not say which of the cluster's hosts it describes; give it"
                                + " as HOSTLIST=FILE");
    }

    /** A slip in HOSTLIST= would otherwise add a host without a word. */
    private void noteHostsThatNoFileNames(Map<String, List<HostSketch>> byHost) {
        List<String> strangers = new ArrayList<>();
        for (Source source : survey.given()) {
            for (String name : source.hosts()) {
                List<HostSketch> sketches = byHost.getOrDefault(name, List.of());
                if (!sketches.isEmpty()
                        && sketches.stream().allMatch(one -> one.evidence == Evidence.DETECTED)) {
                    strangers.add(name);
                }
            }
        }
        if (!strangers.isEmpty()
                && survey.hosts().stream().anyMatch(one -> one.evidence == Evidence.DECLARED)) {
            survey.note(
                    "The other files do not declare "
                            + hostList(strangers)
                            + ", named in HOSTLIST=, which is added to their hosts.");
        }
    }

    private static Entry named(Merged host, String name) {
        Entry entry = host.entry();
        return new Entry(entry.host().withName(name), entry.busy(), entry.outages());
    }

    /** The result, once the cluster files have been read too. */
    Inventory finish() {
        draft.describeUnnamedHosts();
        if (unnamed != null) {
            if (draft.hosts.size() > 1) {
                throw ambiguous(unnamed.account().sketches().getFirst());
            }
            if (draft.hosts.isEmpty()) {
                draft.hosts.put(draft.blank.host().name(), draft.blank);
            }
            merged.put(draft.hosts.keySet().iterator().next(), unnamed);
        }
        if (!draft.hosts.isEmpty()) {
            dropUnknownMembers();
        }
        Map<String, Inventory.Account> accounts = new LinkedHashMap<>();
        merged.forEach((name, host) -> accounts.put(name, host.account()));
        return new Inventory(draft.finish(), notes(), accounts);
    }

    /** A cluster file may only name hosts that it has, and the result must be one. */
    private void dropUnknownMembers() {
        Set<String> unknown = new TreeSet<>();
        for (Partition partition : survey.partitions.values()) {
            List<String> known = known(partition.hosts(), draft.hosts.keySet(), unknown);
            if (known.size() < partition.hosts().size()
                    && partition.equals(draft.partitions.get(partition.name()))) {
                draft.partitions.put(
                        partition.name(),
                        new Partition(
                                partition.name(),
                                new LinkedHashSet<>(known),
                                partition.isDefault(),
                                partition.defaultTime(),
                                partition.maxTime(),
                                partition.defaults(),
                                partition.limits()));
                if (known.isEmpty()) {
                    draft.partitions.remove(partition.name());
                    survey.note("Partition " + partition.name() + " has no hosts and is left out.");
                }
            }
        }
        for (NetworkSwitch one : survey.switches.values()) {
            draft.switches.replace(
                    one.name(),
                    one,
                    new NetworkSwitch(
                            one.name(),
                            known(one.hosts(), draft.hosts.keySet(), unknown),
                            known(one.switches(), draft.switches.keySet(), unknown)));
        }
        if (!unknown.isEmpty()) {
            survey.note(
                    "Partitions or switches list "
                            + hostList(unknown)
                            + ", which no file describes.");
        }
    }

    private static List<String> known(
            Collection<String> names, Set<String> all, Set<String> unknown) {
        List<String> known = new ArrayList<>();
        names.forEach(name -> (all.contains(name) ? known : unknown).add(name));
        return known;
    }

    private List<String> notes() {
        Map<String, List<String>> hostsByNote = new LinkedHashMap<>();
        merged.forEach(
                (name, host) -> {
                    Hardware before = host.entry().host().hardware();
                    Hardware after = draft.hosts.getOrDefault(name, host.entry()).host().hardware();
                    List<String> notes = new ArrayList<>(host.notes());
                    if (!before.cores().equals(after.cores())) {
                        notes.removeAll(CoreLayout.NOTES);
                    }
                    if (!before.devices().isEmpty() && !before.devices().equals(after.devices())) {
                        notes.add("The cluster file's devices replace those of the other files.");
                    }
                    for (String note : notes) {
                        hostsByNote.computeIfAbsent(note, _ -> new ArrayList<>()).add(name);
                    }
                });
        hostsByNote.forEach(
                (note, hosts) ->
                        survey.note(
                                hosts.size() == draft.hosts.size()
                                        ? note
                                        : hostList(hosts) + ": " + note));
        List<String> notes = survey.notes();
        if (notes.size() <= MAX_NOTES) {
            return notes;
        }
        List<String> shown = new ArrayList<>(notes.subList(0, MAX_NOTES - 1));
        shown.add((notes.size() - shown.size()) + " more notes are left out.");
        return shown;
    }

    private static String hostList(Collection<String> names) {
        return Texts.shorten(HostLists.compress(names));
    }
}
