package dev.berth.kubernetes.claims;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A semantic version, without the build's label, which takes no part in comparisons. */
record Version(long major, long minor, long patch, List<String> prerelease)
        implements Comparable<Version> {
    private static final int MAX_CHARACTERS = 256;
    private static final String NUMBER = "(0|[1-9]\\d{0,17})";
    private static final String LABELS = "([0-9A-Za-z-]+(?:\\.[0-9A-Za-z-]+)*)";
    private static final Pattern FORM =
            Pattern.compile(
                    String.join("\\.", NUMBER, NUMBER, NUMBER)
                            + "(?:-"
                            + LABELS
                            + ")?(?:\\+"
                            + LABELS
                            + ")?");
    private static final Pattern LOOSE =
            Pattern.compile("v?0*(\\d+)(?:\\.0*(\\d+))?(?:\\.0*(\\d+)([-+].*)?)?");

    /** Numbers come before words, and a longer number is a larger one. */
    private static final Comparator<String> LABEL_ORDER =
            Comparator.<String>comparingInt(
                            label -> label.matches("\\d+") ? label.length() : Integer.MAX_VALUE)
                    .thenComparing(Comparator.naturalOrder());

    static Optional<Version> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (text.length() > MAX_CHARACTERS || !parts.matches()) {
            return Optional.empty();
        }
        return Optional.of(
                new Version(
                        Long.parseLong(parts.group(1)),
                        Long.parseLong(parts.group(2)),
                        Long.parseLong(parts.group(3)),
                        parts.group(4) == null
                                ? List.of()
                                : List.of(parts.group(4).split("\\.", -1))));
    }

    /** If loose, "v1.02" is 1.2.0. */
    static Optional<Version> parse(String text, boolean loose) {
        Matcher parts = LOOSE.matcher(text);
        if (!loose || text.length() > MAX_CHARACTERS || !parts.matches()) {
            return parse(text);
        }
        return parse(
                String.join(
                                ".",
                                parts.group(1),
                                Objects.requireNonNullElse(parts.group(2), "0"),
                                Objects.requireNonNullElse(parts.group(3), "0"))
                        + Objects.requireNonNullElse(parts.group(4), ""));
    }

    @Override
    public int compareTo(Version other) {
        int order =
                Arrays.compare(
                        new long[] {major, minor, patch},
                        new long[] {other.major, other.minor, other.patch});
        order =
                order != 0
                        ? order
                        : Boolean.compare(prerelease.isEmpty(), other.prerelease.isEmpty());
        return order != 0
                ? order
                : Arrays.compare(
                        prerelease.toArray(String[]::new),
                        other.prerelease.toArray(String[]::new),
                        LABEL_ORDER);
    }
}
