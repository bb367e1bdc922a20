package dev.berth.formats.condor.config;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Expression;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.text.Texts;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One SLOT_TYPE_n and how many slots are made of it.
 *
 * @param count empty if it depends on something that no file gives
 * @param constraint which cards the slots may have; empty for any
 */
public record SlotType(
        Setting setting,
        Optional<Long> count,
        Gpus gpus,
        String constraint,
        boolean isPartitionable,
        boolean isBackfill) {

    /** What each slot asks for. */
    public sealed interface Gpus {
        /** An even part of what the other types leave, with none left over. */
        record Auto() implements Gpus {}

        record Count(long each) implements Gpus {}

        record Part(Share share) implements Gpus {}

        /** It depends on something that no file gives. */
        record Unknown() implements Gpus {}
    }

    private static final Pattern GPUS =
            Pattern.compile("(?i)\\bgpus\\s*+=\\s*+([^,:\\s]*+)(?:\\s*+:([^,]*+))?");
    private static final Pattern PERCENT = Pattern.compile("(\\d{1,9}(?:\\.\\d{0,9})?)%");

    static SlotType read(
            int number, Optional<Long> count, Configuration configuration, ClassAd host) {
        String name = "SLOT_TYPE_" + number;
        Setting setting =
                configuration
                        .setting(name)
                        .orElseGet(
                                () ->
                                        new Setting(
                                                name,
                                                "",
                                                configuration
                                                        .setting("NUM_SLOTS_TYPE_" + number)
                                                        .orElseThrow()
                                                        .place(),
                                                true));
        String text = configuration.text(name);
        Matcher named = GPUS.matcher(text);
        Gpus gpus = new Gpus.Auto();
        String constraint = "";
        if (named.find()) {
            gpus = amount(named.group(1), true, setting, host);
            constraint = Objects.requireNonNullElse(named.group(2), "").strip();
        } else {
            // A share with no name applies to every resource that is not named.
            for (String part : text.replaceAll("\\s*+([=/])\\s*+", "$1").split("[,\\s]+", -1)) {
                if (!part.isEmpty()
                        && !part.contains("=")
                        && (part.contains("%") || part.matches("(?i)auto|[\\d.]++(/.*)?"))) {
                    gpus = amount(part, false, setting, host);
                }
            }
        }
        return new SlotType(
                setting,
                count,
                gpus,
                constraint,
                configuration.isTrue(name + "_PARTITIONABLE"),
                configuration.isTrue(name + "_BACKFILL"));
    }

    private static Gpus amount(String text, boolean mayCount, Setting setting, ClassAd host) {
        Matcher percent = PERCENT.matcher(text);
        if (text.equalsIgnoreCase("auto")) {
            return new Gpus.Auto();
        }
        if (percent.matches()) {
            return new Gpus.Part(new Share(Double.parseDouble(percent.group(1)), 100));
        }
        if (text.matches("\\d{1,9}/.+")) {
            int slash = text.indexOf('/');
            return Configuration.evaluate(text.substring(slash + 1), host)
                    .filter(parts -> parts > 0)
                    .<Gpus>map(
                            parts ->
                                    new Gpus.Part(
                                            new Share(
                                                    Long.parseLong(text.substring(0, slash)),
                                                    parts)))
                    .orElseGet(Gpus.Unknown::new);
        }
        if (mayCount && !text.isEmpty()) {
            return Configuration.evaluate(text, host)
                    .<Gpus>map(Gpus.Count::new)
                    .orElseGet(Gpus.Unknown::new);
        }
        throw setting.place()
                .fault(
                        "%s in %s is not a share; write one such as 95%%, 1/4 or auto"
                                .formatted(Texts.quote(text), setting.name()));
    }

    /** A constraint that cannot be read, or that needs what is not known of the card, does not. */
    public boolean rulesOut(ClassAd card) {
        try {
            return !constraint.isEmpty()
                    && Expression.parseOld(constraint)
                            .evaluate(card, ClassAd.EMPTY)
                            .equals(new Value.Bool(false));
        } catch (BadInputException unreadable) {
            return false;
        }
    }

    /** The setting's line with this amount of GPUs, and all else as it was written. */
    public String withGpus(String amount) {
        String written = setting.text();
        Matcher named = GPUS.matcher(written);
        String gpus = "gpus=" + amount;
        return setting.name()
                + " = "
                + (named.find()
                        ? named.replaceFirst(gpus)
                        : written.isEmpty() ? gpus : written + ", " + gpus);
    }
}
