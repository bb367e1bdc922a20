package dev.berth.formats.slurm.config;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.IdSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One entry of {@code Gres=} or {@code GresUsed=}, such as {@code gpu:a100:4(S:0-1)}.
 *
 * @param name in lower case
 * @param type empty if it has none
 * @param remarks what stood in brackets after it
 */
public record GresCount(String name, String type, long count, List<String> remarks) {
    public static final String SHARD = "shard";
    public static final String MPS = "mps";

    private static final Pattern AMOUNT = Pattern.compile("(?i)(\\d{1,15})([KMGTP]?)");
    private static final Pattern ENTRY =
            Pattern.compile("([^,()\\s]++)((?:\\([^()]*+\\)){0,4}+)(?:,|$)");
    private static final Pattern REMARK = Pattern.compile("\\(([^()]*+)\\)");
    private static final int MAX_ENTRIES = 256;
    private static final long MAX_AMOUNT = 1L << 54;

    public GresCount {
        remarks = List.copyOf(remarks);
    }

    public GresCount(String name, String type, long count) {
        this(name, type, count, List.of());
    }

    /** Whether a resource of this name is a part of a GPU and not a device. */
    public static boolean isShare(String name) {
        return name.equals(SHARD) || name.equals(MPS);
    }

    static List<GresCount> parseList(String written) {
        String text = written.replace(":(null)", "");
        List<GresCount> entries = new ArrayList<>();
        Matcher entry = ENTRY.matcher(text);
        for (int at = 0; at < text.length(); at = entry.end()) {
            if (!entry.region(at, text.length()).lookingAt() || entries.size() == MAX_ENTRIES) {
                throw notAnEntry(text.substring(at));
            }
            List<String> remarks =
                    REMARK.matcher(entry.group(2)).results().map(found -> found.group(1)).toList();
            entries.add(parse(entry.group(1), remarks));
        }
        return entries;
    }

    private static GresCount parse(String text, List<String> remarks) {
        List<String> parts = new ArrayList<>(List.of(text.split(":", -1)));
        parts.remove("no_consume");
        long count =
                parts.size() > 1 && AMOUNT.matcher(parts.getLast()).matches()
                        ? amount(parts.removeLast())
                        : 1;
        if (parts.isEmpty() || parts.size() > 2 || parts.contains("")) {
            throw notAnEntry(text);
        }
        String type = parts.size() == 2 ? parts.getLast() : "";
        return new GresCount(parts.getFirst().toLowerCase(Locale.ROOT), type, count, remarks);
    }

    private static BadInputException notAnEntry(String text) {
        return new BadInputException(
                Texts.quote(text) + " is not NAME[:TYPE][:COUNT], such as gpu:a100:4");
    }

    /** A whole number, where K, M, G, T and P multiply by powers of 1024. */
    static long amount(String text) {
        Matcher matcher = AMOUNT.matcher(text);
        if (!matcher.matches()) {
            throw new BadInputException(Texts.quote(text) + " is not a whole number");
        }
        String unit = matcher.group(2).toUpperCase(Locale.ROOT);
        int shift = unit.isEmpty() ? 0 : 10 * ("KMGTP".indexOf(unit) + 1);
        long number = Long.parseLong(matcher.group(1));
        if (number > MAX_AMOUNT >> shift) {
            throw new BadInputException(Texts.quote(text) + " is too large");
        }
        return number << shift;
    }

    /** The numbers in a remark such as {@code S:0-1} or {@code IDX:0,2}. */
    IdSet numbers(String label) {
        for (String remark : remarks) {
            if (remark.startsWith(label + ":") && !remark.endsWith("N/A")) {
                return IdSet.parse(remark.substring(label.length() + 1));
            }
        }
        return IdSet.EMPTY;
    }

    public static long total(List<GresCount> entries, String name) {
        return entries.stream()
                .filter(entry -> entry.name.equals(name))
                .mapToLong(GresCount::count)
                .sum();
    }

    /** The entries as a value of {@code Gres=}. */
    public static String print(List<GresCount> entries) {
        return entries.stream().map(GresCount::toString).collect(Collectors.joining(","));
    }

    @Override
    public String toString() {
        return name + (type.isEmpty() ? "" : ":" + type) + ":" + count;
    }
}
