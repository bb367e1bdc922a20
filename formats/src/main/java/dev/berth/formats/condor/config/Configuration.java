package dev.berth.formats.condor.config;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Expression;
import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The macros of a host's condor_config files, and the slots that they make. */
public final class Configuration {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_LENGTH = 1 << 16;
    private static final int MAX_EXPANSIONS = 10_000;
    private static final long MAX_AMOUNT = 1L << 32;
    private static final String GPUS = "MACHINE_RESOURCE_GPUs";
    private static final Pattern SLOT_COUNT = Pattern.compile("(?i)NUM_SLOTS_TYPE_(\\d{1,4})");
    private static final Pattern RESOURCE =
            Pattern.compile("(?i)MACHINE_RESOURCE_(?!INVENTORY_|NAMES$)(\\w++)");

    /** A macro with no other inside it. */
    private static final Pattern MACRO =
            Pattern.compile("\\$(INT)?\\(([\\w.]++)(?:[:,]([^()]*+))?\\)");

    private final Map<String, Setting> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> notes = new LinkedHashSet<>();
    private final Place place;

    /** Later files' settings replace earlier ones'. There must be a file. */
    Configuration(List<Source> files) {
        place = files.getFirst().at(0);
        files.forEach(file -> ConfigurationLines.read(file, this));
    }

    /** A macro that names itself means its value so far. */
    void define(Setting setting) {
        Setting earlier = settings.get(setting.name());
        String text =
                MACRO.matcher(setting.text())
                        .replaceAll(
                                macro ->
                                        Matcher.quoteReplacement(
                                                !macro.group(2).equalsIgnoreCase(setting.name())
                                                        ? macro.group()
                                                        : earlier == null
                                                                ? fallback(macro)
                                                                : earlier.text()));
        checkLength(text, setting.place());
        settings.put(
                setting.name(),
                new Setting(setting.name(), text.strip(), setting.place(), setting.isImplied()));
    }

    void note(String sentence) {
        notes.add(sentence);
    }

    /** The startd's own setting comes before the general one. */
    Optional<Setting> setting(String name) {
        return Optional.ofNullable(settings.getOrDefault("STARTD." + name, settings.get(name)));
    }

    String text(String name) {
        return setting(name).map(one -> expand(one.text(), one.place())).orElse("");
    }

    boolean isTrue(String name) {
        return text(name).matches("(?i)t|true|yes|1");
    }

    String expand(String text, Place where) {
        return expand(text, where, 0, new AtomicInteger()).strip();
    }

    private String expand(String written, Place where, int depth, AtomicInteger steps) {
        String text = written;
        for (Matcher macro = MACRO.matcher(text); macro.find(); macro = MACRO.matcher(text)) {
            if (depth > MAX_DEPTH || steps.incrementAndGet() > MAX_EXPANSIONS) {
                throw where.fault(
                        "the macro %s never stops expanding; does it refer to itself?"
                                .formatted(Texts.quote(macro.group(2))));
            }
            String value = expand(valueOf(macro), where, depth + 1, steps);
            if (macro.group(1) != null) {
                value = evaluate(value, ClassAd.EMPTY).map(String::valueOf).orElse(value);
            }
            text = text.substring(0, macro.start()) + value + text.substring(macro.end());
            checkLength(text, where);
        }
        return text;
    }

    /** What HTCondor would detect stays a name, for {@link #evaluate} to look up on a host. */
    private String valueOf(MatchResult macro) {
        String name = macro.group(2).toUpperCase(Locale.ROOT);
        return setting(name)
                .map(Setting::text)
                .filter(text -> !text.isEmpty())
                .orElseGet(
                        () ->
                                switch (name) {
                                    case "NUM_CPUS", "DETECTED_CORES", "DETECTED_CPUS_LIMIT" ->
                                            "DETECTED_CPUS";
                                    case "MEMORY" -> "DETECTED_MEMORY";
                                    default ->
                                            name.startsWith("DETECTED_") ? name : fallback(macro);
                                });
    }

    private static String fallback(MatchResult macro) {
        return macro.group(1) == null ? Objects.requireNonNullElse(macro.group(3), "") : "";
    }

    private static void checkLength(String text, Place where) {
        if (text.length() > MAX_LENGTH) {
            throw where.fault("this value is too long; the limit is " + MAX_LENGTH + " characters");
        }
    }

    /** Empty unless the text comes to an amount. */
    static Optional<Long> evaluate(String text, ClassAd host) {
        try {
            return ListedAd.number(Expression.parse(text).evaluate(host, ClassAd.EMPTY))
                    .filter(number -> number >= 0 && number <= MAX_AMOUNT)
                    .map(Double::longValue);
        } catch (BadInputException notAnExpression) {
            return Optional.empty();
        }
    }

    /** The types of which there are slots. With none, HTCondor deals out everything evenly. */
    public List<SlotType> slotTypes(int cpus) {
        ClassAd host =
                cpus == 0
                        ? ClassAd.EMPTY
                        : ClassAd.builder().put("DETECTED_CPUS", (long) cpus).build();
        Map<Integer, SlotType> types = new TreeMap<>();
        for (String name : settings.keySet()) {
            Matcher counted = SLOT_COUNT.matcher(name.replaceFirst("(?i)^STARTD\\.", ""));
            if (counted.matches()
                    && !counted.group(1).startsWith("0")
                    && !text(counted.group()).isEmpty()) {
                int number = Integer.parseInt(counted.group(1));
                Optional<Long> count = evaluate(text(counted.group()), host);
                if (count.orElse(1L) > 0) {
                    types.put(number, SlotType.read(number, count, this, host));
                }
            }
        }
        return List.copyOf(types.values());
    }

    public boolean mentionsGpus() {
        return settings.keySet().stream()
                .anyMatch(name -> name.toLowerCase(Locale.ROOT).contains("gpus"));
    }

    /** The line that lists or counts the GPUs by hand, in place of their discovery. */
    public Optional<Setting> declaredGpus() {
        return setting(GPUS).filter(_ -> !text(GPUS).isEmpty());
    }

    public long declaredGpuCount() {
        return pieces(GPUS);
    }

    private long pieces(String name) {
        return evaluate(text(name), ClassAd.EMPTY).orElseGet(() -> (long) words(name).size());
    }

    private List<String> words(String name) {
        return Arrays.stream(text(name).split("[,\\s\"]+", -1))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /**
     * Adds what the settings say of the hardware.
     *
     * @param others what other files say of the same host
     */
    void sketch(HostSketch host, List<HostSketch> others, Survey survey) {
        slotTypes(0);
        Amounts.describe(host, amount("NUM_CPUS"), amount("MEMORY"));
        host.systemMemoryMib = amount("RESERVED_MEMORY").orElse(0L);
        List<DeviceSketch> devices = new ArrayList<>();
        others.forEach(other -> devices.addAll(other.devices));
        for (String name : settings.keySet()) {
            Matcher resource = RESOURCE.matcher(name);
            boolean isGpus = name.equalsIgnoreCase(GPUS);
            if (!resource.matches()
                    || (isGpus && devices.stream().anyMatch(one -> one.kind.equals(Device.GPU)))) {
                continue;
            }
            boolean isCount = evaluate(text(name), ClassAd.EMPTY).isPresent();
            if (isGpus && !isCount) {
                new ListedCards(words(name), place).sketch(host, survey);
            } else {
                List<DeviceSketch> pieces =
                        Amounts.devices(host, resource.group(1), pieces(name), survey);
                List<String> offline = words("OFFLINE_" + name);
                List<String> ids = words(name);
                for (int at = 0; !isCount && at < pieces.size(); at++) {
                    pieces.get(at).outage =
                            offline.contains(ids.get(at)) ? CondorPool.OFFLINE : null;
                }
            }
        }
        devices.addAll(host.devices);
        for (String id : words("OFFLINE_" + GPUS)) {
            List<DeviceSketch> named =
                    devices.stream().filter(device -> ListedCards.isCalled(device, id)).toList();
            named.forEach(device -> device.outage = CondorPool.OFFLINE);
            if (named.isEmpty()) {
                note(
                        "OFFLINE_%s names %s, which is not a known GPU."
                                .formatted(GPUS, Texts.quote(id)));
            }
        }
        notes.forEach(survey::note);
    }

    private Optional<Long> amount(String name) {
        String text = text(name);
        Optional<Long> amount = evaluate(text, ClassAd.EMPTY);
        if (amount.isEmpty() && !text.isEmpty()) {
            note(
                    "%s = %s cannot be worked out from the files, and is left out."
                            .formatted(name, Texts.shorten(text)));
        }
        return amount;
    }

    Place place() {
        return place;
    }
}
