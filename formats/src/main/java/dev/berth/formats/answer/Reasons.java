package dev.berth.formats.answer;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Texts;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Explanation.OutOfService;
import dev.berth.placement.answer.Explanation.UnknownName;
import dev.berth.placement.answer.HostGroup;
import dev.berth.placement.answer.HostGroup.Obstacle;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Agreement;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Features;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.scheduler.Allocator.Assessment;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The sentences of one explanation. However large the cluster, there are only a few. */
final class Reasons {
    private static final int MAX_GROUPS = 4;
    private static final int MAX_OUTAGES = 3;
    private static final int MAX_KNOWN = 6;

    private final ClusterView view;
    private final Explanation explanation;
    private final boolean later;
    private final boolean planned;
    private final Holders holders;

    /** The user's clauses and the site's that fail together. */
    private final Request conflict;

    Reasons(Assessment assessment, Explanation explanation, ZoneId zone) {
        planned = assessment.plan().isPresent();
        this.explanation = explanation;
        view = assessment.view();
        later = assessment.answer().verdict() == Verdict.LATER;
        holders = new Holders(assessment, explanation.wanted(), zone);
        conflict = Causes.of(assessment.request(), explanation, view.cluster());
    }

    /** What is wrong, in one sentence. */
    String headline() {
        for (UnknownName unknown : explanation.unknownNames()) {
            if (isSoleCause(unknown)) {
                return unknown(unknown);
            }
        }
        Needs needs = new Needs(conflict.clauses());
        if (!later
                && !needs.places().isEmpty()
                && (explanation.groups().isEmpty() || noneMatch())) {
            return "There is no host" + needs.places() + ".";
        }
        if (isOnlyOutages()) {
            return "Every host"
                    + needs.places()
                    + " that could take it is "
                    + (explanation.outOfService().stream()
                                    .anyMatch(out -> Remarks.isDenial(out.outage()))
                            ? "closed to its project or out of service."
                            : "out of service.");
        }
        if (later
                && leastHosts() < 2
                && conflict.has(Option.Kind.EXCLUSIVE)
                && needs.things().size() == 1) {
            return "No host" + needs.places() + " is idle.";
        }
        if (needs.things().isEmpty()
                && !conflict.all(Features.class).isEmpty()
                && !later
                && leastHosts() < 2) {
            return "There are not enough hosts" + needs.places() + ".";
        }
        List<String> things = needs.things();
        String wanted =
                (things.isEmpty() ? "a CPU" : Words.list(things, "and")) + needs.terms() + ".";
        if (leastHosts() > 1) {
            return tooFewHosts(needs, wanted);
        }
        if (maySpanHosts()) {
            return "Even together, the hosts"
                    + needs.places()
                    + (later ? " cannot spare " : " do not have ")
                    + wanted;
        }
        String both = things.size() == 2 ? "both " : "";
        List<String> named = conflict.names(Names.Selector.REQUIRED_HOSTS);
        if (named.size() == 1
                && conflict.all(Names.class).size() == 1
                && conflict.all(Features.class).isEmpty()) {
            return "Host "
                    + Words.hosts(named)
                    + (later ? " cannot spare " : " does not have ")
                    + both
                    + wanted;
        }
        return "No host" + needs.places() + (later ? " can spare " : " has ") + both + wanted;
    }

    private String tooFewHosts(Needs needs, String wanted) {
        int able =
                explanation.groups().stream()
                        .filter(group -> group.obstacle() == Obstacle.TOO_FEW)
                        .mapToInt(group -> group.hosts().size())
                        .sum();
        if (Causes.hasTotals(conflict) || able >= leastHosts()) {
            return "No "
                    + leastHosts()
                    + " hosts"
                    + needs.places()
                    + (later ? " can spare " : " together have ")
                    + wanted;
        }
        String opening =
                "The job needs "
                        + leastHosts()
                        + " hosts"
                        + needs.places()
                        + ", and "
                        + (able == 0 ? "none" : "only " + able);
        if (!later && needs.things().isEmpty() && needs.terms().isEmpty()) {
            return opening + (able > 1 ? " exist." : " exists.");
        }
        return opening + (later ? " can spare " : able > 1 ? " have " : " has ") + wanted;
    }

    private boolean isOnlyOutages() {
        List<Obstacle> obstacles =
                explanation.groups().stream()
                        .map(HostGroup::obstacle)
                        .filter(obstacle -> obstacle != Obstacle.LACKS)
                        .distinct()
                        .toList();
        return obstacles.equals(List.of(Obstacle.OUT_OF_SERVICE));
    }

    private int leastHosts() {
        return conflict.all(HostCount.class).stream()
                .mapToInt(HostCount::min)
                .max()
                .orElse(conflict.names(Names.Selector.REQUIRED_HOSTS).size());
    }

    private boolean maySpanHosts() {
        List<HostCount> counts = conflict.all(HostCount.class);
        boolean forTheJob =
                conflict.count(Quantity.TASKS).orElse(1) > 1
                        || explanation.groups().stream()
                                .anyMatch(group -> group.obstacle() == Obstacle.TOO_FEW);
        return leastHosts() > 1 || (forTheJob && (counts.isEmpty() || counts.getLast().max() > 1));
    }

    /** The facts behind the headline, a sentence each. */
    List<String> details() {
        List<String> sentences = new ArrayList<>();
        explanation.unknownNames().forEach(unknown -> sentences.add(unknown(unknown)));
        if (!sentences.remove(headline())) {
            sentences.addAll(new CardFilters(conflict).sentences(explanation.groups(), view));
            addGroups(sentences);
        }
        List<OutOfService> outages = explanation.outOfService();
        outages.stream().limit(MAX_OUTAGES).forEach(outage -> sentences.add(outage(outage)));
        if (outages.size() > MAX_OUTAGES) {
            sentences.add("There are " + (outages.size() - MAX_OUTAGES) + " more outages.");
        }
        sentences.addAll(holders.sentences());
        if (!planned && !maySpanHosts()) {
            holders.soonestRelease().ifPresent(sentences::add);
        }
        if (!explanation.siteClauses().isEmpty()) {
            sentences.add(
                    "The site adds "
                            + Texts.printable(RequestFlags.print(explanation.siteClauses()))
                            + " to every request.");
        }
        if (explanation.keptForIdleGpus()) {
            sentences.add(kept(view.cluster().settings()));
        }
        return sentences;
    }

    /** For a column: what the job waits for, and who has it. */
    String line() {
        List<String> labels = holders.labels();
        if (isOnlyOutages() && !explanation.outOfService().isEmpty()) {
            return outage(explanation.outOfService().getFirst()).replaceFirst("\\.$", "");
        }
        String headline = headline();
        return headline.substring(0, headline.length() - 1)
                + (labels.isEmpty() ? "" : "; held by " + Words.some(labels, 2, "and"));
    }

    private boolean noneMatch() {
        return explanation.groups().stream()
                .noneMatch(group -> new Request(group.unmet()).all(Features.class).isEmpty());
    }

    private boolean isSoleCause(UnknownName unknown) {
        return !later && explanation.conflict().equals(List.of(unknown.clause()));
    }

    private void addGroups(List<String> sentences) {
        // Hosts that the placer tells apart may be the same in words.
        Map<List<String>, List<String>> hostsByState = new LinkedHashMap<>();
        List<HostGroup> groups = new ArrayList<>(explanation.groups());
        groups.sort(Comparator.comparing(group -> group.obstacle() == Obstacle.LACKS));
        for (HostGroup group : groups) {
            state(group)
                    .ifPresent(
                            state ->
                                    hostsByState
                                            .computeIfAbsent(state, _ -> new ArrayList<>())
                                            .addAll(group.hosts()));
        }
        int shown = 0;
        int others = 0;
        for (Map.Entry<List<String>, List<String>> entry : hostsByState.entrySet()) {
            List<String> state = entry.getKey();
            List<String> hosts = HostLists.sorted(entry.getValue());
            if (shown++ < MAX_GROUPS) {
                sentences.add(
                        Words.hosts(hosts, state.get(0), state.get(1)) + " " + state.get(2) + ".");
            } else {
                others += hosts.size();
            }
        }
        if (others > 0) {
            sentences.add(
                    Words.count(others, "more host")
                            + (others == 1 ? " falls" : " fall")
                            + " short in other ways.");
        }
    }

    /** A verb for one host, the verb for several, and the rest of the sentence. */
    private Optional<List<String>> state(HostGroup group) {
        Request unmet = new Request(group.unmet());
        boolean lacks = group.obstacle() == Obstacle.LACKS;
        if (group.obstacle() == Obstacle.OUT_OF_SERVICE) {
            // The outages name these hosts, with the reason.
            return Optional.empty();
        }
        if (later && lacks && !maySpanHosts()) {
            return Optional.of(List.of("could", "could", "not take it even when idle"));
        }
        if (!unmet.all(Features.class).isEmpty()) {
            return Optional.of(List.of("does", "do", "not match the constraint"));
        }
        if (group.obstacle() == Obstacle.BUSY && unmet.has(Option.Kind.EXCLUSIVE)) {
            return Optional.of(List.of("is", "are", "in use"));
        }
        List<HostView> hosts = group.examples().stream().map(view::host).toList();
        List<String> supplies = Supplies.of(hosts, conflict.clauses(), later);
        if (supplies.isEmpty()) {
            return group.obstacle() == Obstacle.BUSY
                    ? Optional.of(List.of("is", "are", "full"))
                    : Optional.empty();
        }
        String had = Words.list(supplies, "and") + (later ? " free" : "");
        boolean plenty =
                group.obstacle() != Obstacle.TOO_FEW
                        && supplies.stream().noneMatch(supply -> supply.startsWith("no "));
        return Optional.of(
                List.of(
                        "has",
                        had.startsWith("no ") ? "have" : "each have",
                        had + (plenty ? wiring(unmet, hosts) : "")));
    }

    /** Why enough of everything is still not enough. */
    private String wiring(Request unmet, List<HostView> hosts) {
        if (!unmet.all(Devices.class).isEmpty()) {
            List<String> choosy =
                    unmet.all(Devices.class).stream()
                            .flatMap(devices -> devices.alternatives().stream())
                            .filter(
                                    option ->
                                            option.selection().isPresent()
                                                    && Supplies.haveAsMany(hosts, option, later))
                            .map(option -> Needs.name(option.selection().orElseThrow()))
                            .toList();
            return choosy.isEmpty() ? "" : ", but too few that suit " + Words.some(choosy, 3, "or");
        }
        Request blamed = unmet.clauses().isEmpty() ? conflict : unmet;
        List<String> values =
                blamed.all(Agreement.class).stream().map(Needs::sameValue).distinct().toList();
        if (!values.isEmpty()) {
            return ", but too few with " + Words.some(values, 3, "and");
        }
        if (blamed.has(Option.Kind.BEST_GPU_LINK) || !blamed.all(Closeness.class).isEmpty()) {
            return ", but not linked that closely";
        }
        List<Devices> selected =
                blamed.all(Devices.class).stream()
                        .filter(devices -> !devices.selections().isEmpty())
                        .toList();
        if (selected.stream().map(Devices::kind).distinct().count() < selected.size()) {
            return ", but too few that suit all the requests at once";
        }
        return blamed.has(Option.Kind.ENFORCE_BINDING)
                ? ", but not enough of the CPUs are local to the GPUs"
                : "";
    }

    private static String unknown(UnknownName unknown) {
        String name = Texts.quote(unknown.name());
        String kind =
                unknown.clause().requirement() instanceof Devices devices ? devices.kind() : "gpu";
        String missing =
                switch (unknown.sort()) {
                    case DEVICE_KIND -> "No host has a device of kind " + name;
                    case DEVICE_TYPE -> "No " + Words.device(kind, "") + " is of type " + name;
                    case SITE -> "No site is named " + name;
                    case FEATURE -> "No host has the feature " + name;
                };
        List<String> known = unknown.known().stream().map(Texts::shorten).toList();
        String others =
                (known.size() == 1 ? "; there is only " : "; there are ")
                        + Words.some(known, MAX_KNOWN, "and");
        return missing + (known.isEmpty() ? "" : others) + ".";
    }

    private static String outage(OutOfService outage) {
        return Remarks.outage(outage.hosts(), outage.outage());
    }

    private static String kept(Settings settings) {
        List<String> parts = new ArrayList<>();
        if (settings.cpusPerIdleGpu() > 0) {
            parts.add(Words.count(settings.cpusPerIdleGpu(), "CPU"));
        }
        if (settings.memoryPerIdleGpuMib() > 0) {
            parts.add(Sizes.printMib(settings.memoryPerIdleGpuMib()) + " of memory");
        }
        return "The site keeps " + Words.list(parts, "and") + " for each idle GPU.";
    }
}
