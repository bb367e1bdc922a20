package dev.berth.formats.condor.submit;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.SlotAds;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Expression;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Evaluates requirements and rank on each empty host, once for all jobs that agree on them. */
final class HostChoice {
    private static final int MAX_GROUPS = 64;
    private static final int MAX_VALUES = 6;
    private static final long MAX_EVALUATIONS = 2_000_000;

    /** A host that leaves one of these unsaid has enough of it, as it has for any other job. */
    private static final List<String> AMOUNTS = List.of("Cpus", "Memory", "Disk");

    /** {@code allowed} is empty if any host will do. */
    record Choice(List<String> allowed, List<List<String>> preferred) {
        static final Choice ANY = new Choice(List.of(), List.of());
    }

    private final Submitter submitter;
    private final Consumer<String> warnings;
    private final Map<String, ClassAd> slots = new LinkedHashMap<>();
    private final Map<Map<String, String>, Choice> made = new HashMap<>();
    private long evaluations;

    HostChoice(Submitter submitter, Consumer<String> warnings) {
        this.submitter = submitter;
        this.warnings = warnings;
    }

    Choice choose(Commands commands, ClassAd job) {
        Map<String, String> inputs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Deque<String> names = new ArrayDeque<>(List.of("Requirements", "Rank"));
        while (!names.isEmpty()) {
            String name = names.pop();
            job.expression(name)
                    .filter(found -> inputs.putIfAbsent(name, found.print()) == null)
                    .ifPresent(found -> names.addAll(found.references()));
        }
        return inputs.isEmpty()
                ? Choice.ANY
                : made.computeIfAbsent(inputs, _ -> evaluate(commands, job));
    }

    private Choice evaluate(Commands commands, ClassAd job) {
        if (slots.isEmpty()) {
            submitter.hosts().forEach(host -> slots.put(host.name(), SlotAds.of(host)));
        }
        List<String> all = List.copyOf(slots.keySet());
        List<String> allowed =
                commands.read(Key.REQUIREMENTS, text -> meeting(Constants.expression(text), job))
                        .orElse(all);
        List<List<String>> preferred =
                commands.get(Key.RANK)
                        .map(rank -> rank.read(_ -> ranked(rank, allowed, job)))
                        .orElse(List.of());
        return new Choice(allowed.size() == all.size() ? List.of() : allowed, preferred);
    }

    private ClassAd slot(String host) {
        return Objects.requireNonNull(slots.get(host));
    }

    private Value value(Expression expression, ClassAd job, String host) {
        if (++evaluations > MAX_EVALUATIONS) {
            throw new BadInputException(
                    "too many jobs differ in this expression; submit fewer at a time");
        }
        return expression.evaluate(job, slot(host), submitter.now().toInstant());
    }

    private List<String> meeting(Expression requirements, ClassAd job) {
        List<String> all = List.copyOf(slots.keySet());
        List<String> left = all;
        for (Expression clause : requirements.clauses()) {
            List<String> amounts = AMOUNTS.stream().filter(clause.references()::contains).toList();
            Predicate<String> meets =
                    host -> {
                        Value value = value(clause, job, host);
                        return value.isTrue()
                                || (value instanceof Value.Undefined
                                        && amounts.stream()
                                                .anyMatch(
                                                        amount ->
                                                                slot(host)
                                                                        .expression(amount)
                                                                        .isEmpty()));
                    };
            List<String> next = left.stream().filter(meets).toList();
            if (next.isEmpty()) {
                boolean alone = all.stream().noneMatch(meets);
                throw new BadInputException(
                        (alone
                                        ? "no host meets "
                                        : "no host that meets the clauses before it also meets ")
                                + Texts.printable(clause.print())
                                + facts(clause, job, alone ? all : left));
            }
            left = next;
        }
        return left;
    }

    /** A line for each attribute of the clause: the values that these hosts have. */
    private String facts(Expression clause, ClassAd job, List<String> hosts) {
        StringBuilder text = new StringBuilder();
        for (String name : clause.references()) {
            Map<String, List<String>> byValue = new LinkedHashMap<>();
            hosts.forEach(
                    host ->
                            byValue.computeIfAbsent(
                                            Texts.shorten(slot(host).value(name).print()),
                                            _ -> new ArrayList<>())
                                    .add(host));
            text.append("\n  ");
            if (job.expression(name).isPresent()) {
                text.append("The job's ")
                        .append(name)
                        .append(" is ")
                        .append(Texts.shorten(job.value(name).print()));
            } else if (isUnknown(name, job)) {
                text.append(unknown(name));
            } else {
                text.append(name).append(" is ");
                text.append(
                        byValue.entrySet().stream()
                                .limit(MAX_VALUES)
                                .map(
                                        entry ->
                                                entry.getKey()
                                                        + " on "
                                                        + Texts.shorten(
                                                                HostLists.compress(
                                                                        entry.getValue())))
                                .collect(Collectors.joining("; ")));
                text.append(
                        byValue.size() > MAX_VALUES
                                ? "; and " + (byValue.size() - MAX_VALUES) + " other values"
                                : "");
            }
        }
        return text.toString();
    }

    private boolean isUnknown(String name, ClassAd job) {
        return job.expression(name).isEmpty()
                && slots.values().stream().allMatch(slot -> slot.expression(name).isEmpty());
    }

    private String unknown(String name) {
        String start = "No host has the attribute " + Texts.shorten(name);
        if (name.matches("(?i)(CUDA|GPUs_).+")) {
            return start
                    + ", which needs all of a host's cards to report one value. To test each card,"
                    + " write require_gpus with "
                    + Texts.shorten(name.replaceFirst("(?i)CUDA|GPUs_", ""));
        }
        Set<String> known = new TreeSet<>();
        slots.values().forEach(slot -> known.addAll(slot.names()));
        return start
                + Spelling.nearest(name, known)
                        .map(near -> "; did you mean " + near + "?")
                        .orElse(
                                ". If it is another site's, remove it; condor_status -long lists"
                                        + " those here");
    }

    /** The last group is left out, since it is where a job goes anyway. */
    private List<List<String>> ranked(Setting setting, List<String> hosts, ClassAd job) {
        Expression rank = Constants.expression(setting.value());
        rank.references().stream()
                .filter(name -> isUnknown(name, job))
                .forEach(name -> warnings.accept(setting.label() + ": " + unknown(name)));
        Map<Double, List<String>> groups = new TreeMap<>(Comparator.reverseOrder());
        for (String host : hosts) {
            groups.computeIfAbsent(
                            Constants.number(value(rank, job, host)).orElse(0),
                            _ -> new ArrayList<>())
                    .add(host);
        }
        return groups.values().stream()
                .limit(Math.clamp(groups.size() - 1L, 0, MAX_GROUPS))
                .map(List::copyOf)
                .toList();
    }
}
