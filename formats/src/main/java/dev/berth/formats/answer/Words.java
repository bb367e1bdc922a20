package dev.berth.formats.answer;

import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The grammar that every sentence here needs. */
public final class Words {
    private static final int MAX_HOSTS_LENGTH = 44;
    private static final Set<String> ACRONYMS =
            Set.of(Device.GPU, Device.NIC, "fpga", "dpu", "tpu");

    private Words() {}

    /** "1 CPU", "2 CPUs". */
    public static String count(long count, String noun) {
        return count + " " + (count == 1 ? noun : plural(noun));
    }

    static String plural(String noun) {
        return noun + (noun.endsWith("ch") ? "es" : "s");
    }

    /** "a GPU", "an A100", "an RTX 5000", "a NIC". */
    static String withArticle(String noun) {
        boolean spelt =
                noun.length() < 2
                        || !Character.isLetter(noun.charAt(1))
                        || noun.matches("(?i)[a-z][^aeiouy].*");
        String vowelSounds = spelt ? "aefhilmnorsx8" : "aeiou";
        return (vowelSounds.indexOf(Character.toLowerCase(noun.charAt(0))) >= 0 ? "an " : "a ")
                + noun;
    }

    /** What to call one device of a kind and type: "GPU", "a100 GPU", "ConnectX-6 NIC". */
    static String device(String kind, String type) {
        String noun =
                ACRONYMS.contains(kind)
                        ? kind.toUpperCase(Locale.ROOT)
                        : Texts.shorten(kind) + " device";
        return type.isEmpty() ? noun : Texts.shorten(type) + " " + noun;
    }

    /** "a, b and c". */
    static String list(List<String> items, String conjunction) {
        if (items.size() < 2) {
            return String.join("", items);
        }
        return String.join(", ", items.subList(0, items.size() - 1))
                + " "
                + conjunction
                + " "
                + items.getLast();
    }

    /** As {@link #list}, with two or more past the limit only counted. */
    public static String some(List<String> items, int limit, String conjunction) {
        return items.size() <= limit + 1
                ? list(items, conjunction)
                : String.join(", ", items.subList(0, limit))
                        + " "
                        + conjunction
                        + " "
                        + (items.size() - limit)
                        + " more";
    }

    /** A host list, cut short when it would not fit in a sentence. */
    public static String hosts(List<String> names) {
        String all = HostLists.compress(names);
        if (all.length() <= MAX_HOSTS_LENGTH || names.size() == 1) {
            return Texts.printable(all);
        }
        int shown = 1;
        while (shown < Math.min(names.size() - 1, MAX_HOSTS_LENGTH)
                && HostLists.compress(names.subList(0, shown + 1)).length()
                        <= MAX_HOSTS_LENGTH / 2) {
            shown++;
        }
        return Texts.printable(HostLists.compress(names.subList(0, shown)))
                + " and "
                + (names.size() - shown)
                + " more";
    }

    /** The hosts and the form of a verb that agrees with them. */
    static String hosts(List<String> names, String singular, String plural) {
        return hosts(names) + " " + (names.size() == 1 ? singular : plural);
    }

    /** A part of a card, to three figures: "0.25". */
    static String fraction(double fraction) {
        return BigDecimal.valueOf(fraction)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }
}
