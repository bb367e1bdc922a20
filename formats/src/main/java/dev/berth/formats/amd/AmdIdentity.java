package dev.berth.formats.amd;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one spelling of an AMD GPU's unique id, so that the files of different tools meet. */
public final class AmdIdentity {
    private static final Pattern ID = Pattern.compile("(?i)(?:0x|GPU-)?(\\p{XDigit}{1,16})");

    private AmdIdentity() {}

    /** As ROCR_VISIBLE_DEVICES takes it; empty for a card that has none, or only zeros. */
    public static String uuid(String uniqueId) {
        Matcher id = ID.matcher(uniqueId);
        long value = id.matches() ? Long.parseUnsignedLong(id.group(1), 16) : 0;
        return value == 0 ? "" : "GPU-%016x".formatted(value);
    }
}
