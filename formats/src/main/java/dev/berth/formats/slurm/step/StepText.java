package dev.berth.formats.slurm.step;

import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.answer.Words;
import dev.berth.formats.slurm.job.SlurmRefusals;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Texts;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Invalid;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Why a step cannot start. */
public final class StepText {
    private static final int MAX_HOLDERS = 4;
    private static final String NO_SUCH_HOSTS = "Requested node configuration is not available";
    private static final Set<Quantity> MEMORY =
            Set.of(Quantity.MEMORY_PER_HOST, Quantity.MEMORY_PER_CPU, Quantity.MEMORY_PER_GPU);

    private StepText() {}

    /** Slurm's line for a step that it does not start. */
    public static String unable(long job, String reason) {
        return "Unable to create step for job " + job + ": " + reason;
    }

    /**
     * Slurm's first line for a step that can never fit in its job, and then what the job has and
     * why that is too little.
     */
    public static String refusal(Job job, Allocator.Assessment assessment) {
        boolean namesOtherHost =
                assessment
                        .answer()
                        .invalid()
                        .filter(invalid -> invalid.reason() == Invalid.Reason.UNKNOWN_HOST)
                        .isPresent();
        return firstLine(job, assessment, namesOtherHost)
                + "\nA step must fit in its job, which holds "
                + holding(job.placement().orElseThrow())
                + ".\n"
                + (namesOtherHost ? "" : new AnswerText(assessment).explanation());
    }

    private static String firstLine(
            Job job, Allocator.Assessment assessment, boolean namesOtherHost) {
        int hosts = job.placement().orElseThrow().hosts().size();
        for (Requirement.HostCount asked : assessment.request().all(Requirement.HostCount.class)) {
            if (asked.min() > hosts) {
                return "Only allocated " + hosts + " nodes asked for " + asked.min();
            }
        }
        Answer answer = assessment.answer();
        return unable(
                job.id(),
                namesOtherHost
                        ? NO_SUCH_HOSTS
                        : answer.explanation()
                                .map(explanation -> cause(new Request(explanation.conflict())))
                                .orElseGet(() -> SlurmRefusals.firstLine(answer)));
    }

    private static String cause(Request conflict) {
        if (asksForDevices(conflict)) {
            return "Invalid generic resource (gres) specification";
        }
        List<Requirement.Count> counts = conflict.all(Requirement.Count.class);
        if (counts.stream().anyMatch(count -> MEMORY.contains(count.quantity()))) {
            return "Memory required by task is not available";
        }
        return counts.isEmpty() ? NO_SUCH_HOSTS : "More processors requested than permitted";
    }

    private static boolean asksForDevices(Request request) {
        return !request.all(Requirement.Devices.class).isEmpty()
                || !request.all(Requirement.Share.class).isEmpty();
    }

    /**
     * Which steps hold what a waiting one needs, and the way round them. Empty if none does any
     * more.
     */
    public static List<String> holders(Step waiting, List<Step> steps) {
        Request request = waiting.spec().request();
        List<String> named = request.names(Requirement.Names.Selector.REQUIRED_HOSTS);
        List<Step> holders = new ArrayList<>(steps);
        holders.removeIf(
                step ->
                        step.state().isFinal()
                                || step.placement().isEmpty()
                                || !step.spec().sharing().books());
        // The likeliest to be in the way come first.
        holders.sort(
                Comparator.<Step, Boolean>comparing(
                                step ->
                                        Collections.disjoint(
                                                named, step.placement().orElseThrow().hostNames()))
                        .thenComparing(
                                step ->
                                        asksForDevices(request)
                                                && step.placement().orElseThrow().hosts().stream()
                                                        .allMatch(
                                                                part ->
                                                                        part.resources()
                                                                                .deviceNames()
                                                                                .isEmpty())));
        List<String> lines = new ArrayList<>();
        for (Step step : holders.subList(0, Math.min(MAX_HOLDERS, holders.size()))) {
            lines.add(
                    "step "
                            + step.id().label()
                            + " ("
                            + Texts.printable(Texts.shorten(step.spec().name()))
                            + ") holds "
                            + holding(step.placement().orElseThrow()));
        }
        if (holders.size() > MAX_HOLDERS) {
            lines.add("and " + Words.count(holders.size() - MAX_HOLDERS, "more step"));
        }
        if (!lines.isEmpty()) {
            lines.add(
                    "--overlap would let step "
                            + waiting.id().label()
                            + " share the hardware and start now");
        }
        return lines;
    }

    private static String holding(Placement placement) {
        int cpus = 0;
        long memory = 0;
        Set<String> devices = new LinkedHashSet<>();
        for (HostPlacement part : placement.hosts()) {
            cpus += part.resources().cpus().size();
            memory += part.resources().memoryMib();
            devices.addAll(part.resources().deviceNames());
        }
        List<String> things = new ArrayList<>(List.of(Words.count(cpus, "CPU")));
        if (memory > 0) {
            things.add(Sizes.approximateMib(memory) + " of memory");
        }
        if (!devices.isEmpty()) {
            things.add(String.join(",", devices));
        }
        return Words.some(things, things.size(), "and")
                + " on "
                + Words.hosts(placement.hostNames());
    }
}
