package dev.berth.formats.text;

import dev.berth.formats.BadInputException;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes of memory and disk. K, M, G, T and P are powers of 1024; a bare number is MiB. */
public final class Sizes {
    /** 1024P: sums over a whole cluster still fit a long. */
    public static final long MAX_MIB = 1L << 40;

    private static final String UNITS = "MGTP";
    private static final Pattern SIZE =
            Pattern.compile(
                    "(\\d{1,20}(?:\\.\\d{1,20})?) ?(?:([KMGTP])(?:I?B|I)?)?",
                    Pattern.CASE_INSENSITIVE);

    private Sizes() {}

    /** Reads {@code 512}, {@code 16G}, {@code 16GB} or {@code 1.5TiB}, rounding up to whole MiB. */
    public static long parseMib(String text) {
        Matcher matcher = SIZE.matcher(text.strip());
        if (!matcher.matches()) {
            throw new BadInputException(
                    Texts.quote(text) + " is not a size; write one like 512M, 16G or 2T");
        }
        String unit = matcher.group(2) == null ? "M" : matcher.group(2).toUpperCase(Locale.ROOT);
        BigDecimal mib =
                new BigDecimal(matcher.group(1))
                        .multiply(BigDecimal.valueOf(1L << (10 * ("K" + UNITS).indexOf(unit))))
                        .divide(BigDecimal.valueOf(1024), 0, RoundingMode.CEILING);
        if (mib.compareTo(BigDecimal.valueOf(MAX_MIB)) > 0) {
            throw new BadInputException(
                    Texts.quote(text) + " is too large; the limit is " + printMib(MAX_MIB));
        }
        return mib.longValueExact();
    }

    public static boolean isSize(String text) {
        return SIZE.matcher(text.strip()).matches();
    }

    /** The exact size in the largest unit that divides it: {@code 16G}, {@code 24564M}. */
    public static String printMib(long mib) {
        long value = mib;
        int unit = 0;
        while (value != 0 && value % 1024 == 0 && unit < UNITS.length() - 1) {
            value /= 1024;
            unit++;
        }
        return value == 0 ? "0" : Long.toString(value) + UNITS.charAt(unit);
    }

    /** The size to one decimal, rounded down so that it never promises more than there is. */
    public static String approximateMib(long mib) {
        int unit = 0;
        while (unit < UNITS.length() - 1 && mib >> (10 * (unit + 1)) > 0) {
            unit++;
        }
        long tenths = (mib * 10) >> (10 * unit);
        String fraction = tenths % 10 == 0 ? "" : "." + tenths % 10;
        return mib == 0 ? "0" : tenths / 10 + fraction + UNITS.charAt(unit);
    }
}
