package dev.berth.cli.condor;

import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.text.Texts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables of condor_status. Load and the rate of jobs are not measured, and show as 0. */
final class SlotTables {
    private static final double MIB_PER_GIB = 1024;
    private static final List<String> STATES =
            List.of(
                    "Owner",
                    "Claimed",
                    "Unclaimed",
                    "Matched",
                    "Preempting",
                    "Drain",
                    "Backfill",
                    "BkIdle");
    private static final List<String> GPU_STATES =
            List.of(
                    "Owner",
                    "Unclaimed",
                    "Claimed",
                    "Preempting",
                    "Matched",
                    "Drain",
                    "Backfill",
                    "BkIdle");

    /** A column is at least so wide. As in printf, a negative width puts the text at the left. */
    private record Column(String heading, int width, Function<ClassAd, String> cell) {}

    private final List<ClassAd> slots;
    private final Map<String, List<ClassAd>> byHost;

    /** A compact line sums up all of a host's slots, whichever were selected. */
    SlotTables(List<ClassAd> selected, List<ClassAd> all) {
        slots = selected;
        byHost = all.stream().collect(Collectors.groupingBy(slot -> text(slot, "Machine")));
    }

    String rows(boolean compact, boolean gpus) {
        List<Column> columns =
                compact ? (gpus ? compactGpus() : compact()) : gpus ? gpus() : usual();
        List<StringBuilder> lines =
                Stream.generate(StringBuilder::new).limit(slots.size() + 1L).toList();
        for (Column column : columns) {
            List<String> cells =
                    Stream.concat(Stream.of(column.heading()), slots.stream().map(column.cell()))
                            .toList();
            int width = Math.max(Math.abs(column.width()), widest(cells));
            for (int row = 0; row < cells.size(); row++) {
                boolean left = column.width() < 0 || (row == 0 && column.heading().equals("Mem"));
                lines.get(row).append(pad(cells.get(row), left ? -width : width)).append(' ');
            }
        }
        List<String> text =
                lines.stream().map(line -> line.toString().stripTrailing() + "\n").toList();
        return text.getFirst() + "\n" + String.join("", text.subList(1, text.size()));
    }

    private static List<Column> usual() {
        return List.of(
                attribute("Name", -34, "Name"),
                attribute("OpSys", -10, "OpSys"),
                attribute("Arch", -8, "Arch"),
                attribute("State", -9, "State"),
                attribute("Activity", -8, "Activity"),
                new Column("LoadAv", 6, _ -> "0.000"),
                attribute("Mem", 4, "Memory"),
                new Column("ActvtyTime", 11, SlotTables::activityTime));
    }

    private List<Column> compact() {
        return List.of(
                attribute("Machine", -12, "Machine"),
                new Column("Platform", -12, SlotTables::platform),
                attribute("Slots", 5, "NumDynamicSlots"),
                attribute("Cpus", 4, "TotalSlotCpus"),
                attribute("Gpus", 4, "TotalSlotGPUs"),
                new Column("TotalGb", 8, slot -> gib(slot, "TotalMemory")),
                attribute("FreCpu", 6, "Cpus"),
                new Column("FreeGb", 7, slot -> gib(slot, "Memory")),
                new Column("CpuLoad", 8, _ -> "0.00"),
                new Column("ST", -2, slot -> family(slot).size() > 1 ? "**" : stateCode(slot)),
                new Column("Jobs/Min", 8, _ -> "0.00"),
                new Column(
                        "MaxSlotGb",
                        9,
                        slot ->
                                family(slot).stream()
                                        .skip(1)
                                        .max(
                                                Comparator.comparingDouble(
                                                        one -> number(one, "Memory")))
                                        .map(largest -> gib(largest, "Memory"))
                                        .orElse(pad("*", -9))));
    }

    private static List<Column> gpus() {
        return List.of(
                attribute("Name", -4, "Name"),
                new Column("ST", -2, SlotTables::stateCode),
                new Column(
                        "User",
                        -4,
                        slot ->
                                slot.value("RemoteUser") instanceof Value.Text(String user)
                                        ? Texts.printable(user)
                                        : "_"),
                attribute("GPUs", 4, "GPUs"),
                new Column(
                        "GPU-Memory",
                        -10,
                        slot ->
                                number(slot, "GPUs_GlobalMemoryMb") == 0
                                        ? ""
                                        : tenths(number(slot, "GPUs_GlobalMemoryMb")) + " GB"),
                new Column(
                        "GPU-Name",
                        -8,
                        slot ->
                                slot.value("GPUs_DeviceName") instanceof Value.Text(String name)
                                        ? Texts.printable(name)
                                        : available(slot)
                                                .map(card -> text(card, "DeviceName"))
                                                .collect(Collectors.joining(","))));
    }

    private static List<Column> compactGpus() {
        return List.of(
                attribute("Machine", -7, "Machine"),
                new Column("Platform", -12, SlotTables::platform),
                attribute("Slots", 5, "NumDynamicSlots"),
                attribute("FreGPU", 6, "GPUs"),
                new Column("TotGPUs", -7, slot -> pad(text(slot, "TotalSlotGPUs"), 4)),
                new Column(
                        "Capability", -10, slot -> range(slot, "Capability", String::valueOf, "")),
                new Column(
                        "GPUsMemory",
                        -10,
                        slot -> range(slot, "GlobalMemoryMb", SlotTables::tenths, " GB")),
                new Column(
                        "DeviceNames",
                        -11,
                        slot ->
                                cards(slot)
                                        .map(card -> text(card, "DeviceName"))
                                        .distinct()
                                        .sorted()
                                        .collect(Collectors.joining(","))));
    }

    /** Slots by state; for the compact table of GPUs, cards by state. */
    String totals(boolean compact, boolean gpus) {
        Map<String, List<String>> states = new TreeMap<>();
        for (ClassAd shown : slots) {
            for (ClassAd slot : compact ? family(shown) : List.of(shown)) {
                Stream<String> keys =
                        gpus
                                ? compact
                                        ? available(slot).map(SlotTables::model)
                                        : Stream.of(text(slot, "Activity"))
                                : Stream.of(
                                        compact
                                                ? platform(slot)
                                                : text(slot, "Arch") + "/" + text(slot, "OpSys"));
                String state = text(slot, "State").replace("Drained", "Drain");
                keys.forEach(key -> states.computeIfAbsent(key, _ -> new ArrayList<>()).add(state));
            }
        }
        List<String> headings = gpus ? GPU_STATES : STATES;
        int width = Math.max(14, widest(states.keySet()));
        StringBuilder text = new StringBuilder("\n" + pad("", width) + " Total");
        headings.forEach(heading -> text.append(' ').append(pad(heading, width(heading))));
        text.append("\n\n");
        states.forEach((key, each) -> text.append(total(pad(key, width), each, headings)));
        List<String> all = states.values().stream().flatMap(List::stream).toList();
        return text + "\n" + total(pad("Total", width), all, headings);
    }

    private static String total(String label, List<String> states, List<String> headings) {
        StringBuilder line = new StringBuilder(label + " " + pad(String.valueOf(states.size()), 5));
        for (String state : headings) {
            line.append(' ')
                    .append(
                            pad(
                                    String.valueOf(Collections.frequency(states, state)),
                                    width(state)));
        }
        return line + "\n";
    }

    private static int width(String state) {
        return state.equals("Drain") ? 6 : state.length();
    }

    private List<ClassAd> family(ClassAd slot) {
        return byHost.getOrDefault(text(slot, "Machine"), List.of());
    }

    private static Stream<ClassAd> ads(Stream<Value> values) {
        return values.flatMap(
                value -> value instanceof Value.Ad(ClassAd ad) ? Stream.of(ad) : Stream.empty());
    }

    private static Stream<ClassAd> available(ClassAd slot) {
        return slot.value("AvailableGPUs") instanceof Value.Items(List<Value> cards)
                ? ads(cards.stream())
                : Stream.empty();
    }

    private static Stream<ClassAd> cards(ClassAd slot) {
        return ads(slot.names().stream().filter(name -> name.startsWith("GPUs_")).map(slot::value));
    }

    private static String range(
            ClassAd slot, String property, DoubleFunction<String> print, String unit) {
        DoubleSummaryStatistics all =
                cards(slot)
                        .mapToDouble(card -> number(card, property))
                        .filter(value -> value > 0)
                        .summaryStatistics();
        if (all.getCount() == 0) {
            return "";
        }
        String least = print.apply(all.getMin());
        String most = print.apply(all.getMax());
        return (least.equals(most) ? least : least + " to " + most) + unit;
    }

    private static String model(ClassAd card) {
        return "Capability %s, %s GB, %s"
                .formatted(
                        text(card, "Capability"),
                        number(card, "GlobalMemoryMb") == 0
                                ? "?"
                                : tenths(number(card, "GlobalMemoryMb")),
                        text(card, "DeviceName").replaceFirst("^NVIDIA ", ""));
    }

    private static String platform(ClassAd slot) {
        return text(slot, "Arch").replace("X86_64", "x64") + "/" + text(slot, "OpSys");
    }

    private static String stateCode(ClassAd slot) {
        return text(slot, "State").charAt(0)
                + text(slot, "Activity").substring(0, 1).toLowerCase(Locale.ROOT);
    }

    private static String activityTime(ClassAd slot) {
        double since = number(slot, "EnteredCurrentActivity");
        Duration time =
                Duration.ofSeconds(
                        since == 0 ? 0 : (long) Math.max(0, number(slot, "MyCurrentTime") - since));
        return String.format(
                Locale.ROOT,
                "%d+%02d:%02d:%02d",
                time.toDays(),
                time.toHoursPart(),
                time.toMinutesPart(),
                time.toSecondsPart());
    }

    private static Column attribute(String heading, int width, String name) {
        return new Column(heading, width, slot -> text(slot, name));
    }

    static String text(ClassAd ad, String name) {
        Value value = ad.value(name);
        return value instanceof Value.Undefined ? "?" : AutoFormat.bare(value);
    }

    private static double number(ClassAd ad, String name) {
        return AutoFormat.number(ad.value(name)).map(Number::doubleValue).orElse(0.0);
    }

    private static String gib(ClassAd slot, String name) {
        return AutoFormat.number(slot.value(name))
                .map(mib -> String.format(Locale.ROOT, "%.2f", mib.doubleValue() / MIB_PER_GIB))
                .orElse("?");
    }

    private static String tenths(double mib) {
        return String.format(Locale.ROOT, "%.1f", mib / MIB_PER_GIB);
    }

    private static int widest(Collection<String> cells) {
        return cells.stream().mapToInt(String::length).max().orElse(0);
    }

    private static String pad(String text, int width) {
        String space = " ".repeat(Math.max(0, Math.abs(width) - text.length()));
        return width < 0 ? text + space : space + text;
    }
}
