package dev.berth.formats.doctor;

import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.config.Share;
import dev.berth.formats.condor.config.SlotType;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** How HTCondor divides a host's GPUs among its slot types, and how to make it give out all. */
final class SlotDivision {
    private static final double NEARLY_ALL = 1 - 1e-9;

    private final List<SlotType> types;

    /**
     * Backfill slots are made of the same hardware again, and only run jobs that may be evicted.
     */
    SlotDivision(List<SlotType> all) {
        types = all.stream().filter(type -> !type.isBackfill()).toList();
    }

    private boolean dealsTheRest() {
        return types.isEmpty()
                || types.stream()
                        .anyMatch(
                                type ->
                                        type.gpus() instanceof SlotType.Gpus.Auto
                                                && type.constraint().isEmpty());
    }

    boolean isKnown() {
        return types.stream()
                .allMatch(
                        type ->
                                switch (type.gpus()) {
                                    case SlotType.Gpus.Auto _ -> dealsTheRest();
                                    case SlotType.Gpus.Count(long each) ->
                                            each == 0 || type.count().isPresent();
                                    case SlotType.Gpus.Part _ ->
                                            type.count().isPresent() && type.constraint().isEmpty();
                                    case SlotType.Gpus.Unknown _ -> false;
                                });
    }

    /** Whether the card fails the constraint of every type that takes GPUs. */
    boolean rulesOut(ClassAd card) {
        return isConstrained()
                && types.stream()
                        .allMatch(
                                type ->
                                        type.gpus().equals(new SlotType.Gpus.Count(0))
                                                || type.rulesOut(card));
    }

    Place place() {
        return types.getFirst().setting().place();
    }

    boolean isConstrained() {
        return types.stream().anyMatch(type -> !type.constraint().isEmpty());
    }

    private static long each(SlotType type, long total) {
        return switch (type.gpus()) {
            case SlotType.Gpus.Count(long each) -> each;
            case SlotType.Gpus.Part(Share share) -> share.of(total);
            case SlotType.Gpus.Auto _, SlotType.Gpus.Unknown _ -> 0;
        };
    }

    private static long slots(SlotType type) {
        return type.count().orElse(1L);
    }

    /** How many GPUs the shares and counts come to, on a host with so many. */
    long asked(long total) {
        return (long)
                types.stream().mapToDouble(type -> (double) slots(type) * each(type, total)).sum();
    }

    /** How many the slots get. A slot for which too few are left is not made. */
    long given(long total) {
        long left = total;
        for (SlotType type : types) {
            long each = each(type, total);
            left -= each == 0 ? 0 : each * Math.min(slots(type), left / each);
        }
        return dealsTheRest() ? total : total - left;
    }

    boolean losesOnAnyHost() {
        double sum = 0;
        for (SlotType type : types) {
            sum +=
                    type.gpus() instanceof SlotType.Gpus.Part(Share share)
                            ? slots(type) * share.fraction()
                            : 1;
        }
        return !types.isEmpty() && sum < NEARLY_ALL;
    }

    private static String written(SlotType type) {
        return type.setting().name() + "=" + Texts.shorten(type.setting().text());
    }

    String cause() {
        return types.stream().map(SlotDivision::written).collect(Collectors.joining(" with "));
    }

    String reckoning(long total) {
        List<String> parts = new ArrayList<>();
        for (SlotType type : types) {
            parts.add(
                    "%s gives %s %d"
                            .formatted(
                                    written(type),
                                    slots(type) == 1
                                            ? "its slot"
                                            : "each of " + slots(type) + " slots",
                                    each(type, total)));
        }
        boolean shares = types.stream().anyMatch(type -> type.gpus() instanceof SlotType.Gpus.Part);
        return String.join(", and ", parts)
                + (shares ? ": a share applies to GPUs too, and is rounded down." : ".");
    }

    /**
     * The rest goes to one type: one that is meant to have GPUs, and if possible can split them.
     */
    String fix() {
        Optional<SlotType> taker =
                types.stream()
                        .filter(type -> type.constraint().isEmpty())
                        .min(
                                Comparator.comparing(
                                                (SlotType type) ->
                                                        type.gpus()
                                                                .equals(new SlotType.Gpus.Count(0)))
                                        .thenComparing(type -> !type.isPartitionable()));
        return taker.map(
                        type ->
                                rewrite(
                                        type,
                                        types.size() == 1 && slots(type) == 1 ? "100%" : "auto"))
                .orElse(place() + ": raise the counts of gpus=, or add a slot type with gpus=auto");
    }

    String fixExcess() {
        return types.size() == 1
                ? rewrite(types.getFirst(), "auto")
                : place() + ": lower the counts of gpus=, and give one type gpus=auto";
    }

    private static String rewrite(SlotType type, String gpus) {
        return type.setting().place()
                + (type.setting().isImplied() ? ": below this line, add:\n  " : ": write:\n  ")
                + type.withGpus(gpus);
    }
}
