package dev.berth.formats.text;

import dev.berth.formats.BadInputException;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's host lists: {@code gpu[01-04,07],rack[1-2]n[1-8]}. */
public final class HostLists {
    public static final int MAX_HOSTS = 100_000;
    public static final int MAX_NAME_LENGTH = 253;

    /** Names in the order that people count them: {@code n9} before {@code n10}. */
    public static final Comparator<String> ORDER =
            Comparator.comparing(
                    Name::of,
                    Comparator.comparing(Name::stem)
                            .thenComparingInt(name -> name.digits().length())
                            .thenComparing(Name::digits));

    private static final int MAX_DIGITS = 18;
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");

    private HostLists() {}

    /** The names in the order written. Commas and white space both separate them. */
    public static List<String> expand(String text) {
        List<String> names = new ArrayList<>();
        int start = 0;
        boolean inside = false;
        for (int at = 0; at <= text.length(); at++) {
            char next = at < text.length() ? text.charAt(at) : ',';
            if (next == '[' || next == ']') {
                if (inside == (next == '[')) {
                    throw fault(text, "its brackets do not pair up");
                }
                inside = !inside;
            } else if (!inside && (next == ',' || Character.isWhitespace(next))) {
                if (at > start) {
                    names.addAll(expandOne(text.substring(start, at), MAX_HOSTS - names.size()));
                }
                start = at + 1;
            }
        }
        if (inside) {
            throw fault(text, "a [ is never closed");
        }
        return List.copyOf(names);
    }

    /** The names by stem and then by number, so that they compress well. */
    public static List<String> sorted(Collection<String> names) {
        return names.stream()
                .map(Name::of)
                .sorted(
                        Comparator.comparing(Name::stem)
                                .thenComparingInt(name -> name.digits.length())
                                .thenComparing(Name::digits))
                .map(name -> name.stem + name.digits)
                .toList();
    }

    /** The shortest list that expands to these names in this order. */
    public static String compress(Collection<String> names) {
        return String.join(",", groups(names));
    }

    private static List<String> groups(Collection<String> names) {
        List<Name> parsed = names.stream().map(Name::of).toList();
        List<String> groups = new ArrayList<>();
        int start = 0;
        while (start < parsed.size()) {
            Name first = parsed.get(start);
            int end = start + 1;
            while (end < parsed.size() && first.sharesStem(parsed.get(end))) {
                end++;
            }
            groups.add(
                    end == start + 1
                            ? first.stem + first.digits
                            : first.stem + "[" + ranges(parsed.subList(start, end)) + "]");
            start = end;
        }
        return groups;
    }

    private static String ranges(List<Name> names) {
        StringBuilder text = new StringBuilder();
        int start = 0;
        while (start < names.size()) {
            String first = names.get(start).digits;
            long number = Long.parseLong(first);
            int end = start + 1;
            while (end < names.size()
                    && names.get(end).digits.equals(pad(number + end - start, first.length()))) {
                end++;
            }
            text.append(start == 0 ? "" : ",").append(first);
            if (end > start + 1) {
                text.append('-').append(names.get(end - 1).digits);
            }
            start = end;
        }
        return text.toString();
    }

    private static List<String> expandOne(String pattern, int room) {
        List<String> names = List.of("");
        int at = 0;
        while (at < pattern.length()) {
            List<String> endings;
            int end;
            if (pattern.charAt(at) == '[') {
                end = pattern.indexOf(']', at) + 1;
                endings = numbers(pattern, pattern.substring(at + 1, end - 1));
            } else {
                int open = pattern.indexOf('[', at);
                end = open < 0 ? pattern.length() : open;
                endings = List.of(pattern.substring(at, end));
            }
            if ((long) names.size() * endings.size() > room) {
                throw tooMany(pattern);
            }
            List<String> longer = new ArrayList<>();
            for (String name : names) {
                for (String ending : endings) {
                    if (name.length() + ending.length() > MAX_NAME_LENGTH) {
                        throw fault(pattern, "a name is over " + MAX_NAME_LENGTH + " characters");
                    }
                    longer.add(name + ending);
                }
            }
            names = longer;
            at = end;
        }
        return names;
    }

    private static List<String> numbers(String pattern, String ranges) {
        List<String> numbers = new ArrayList<>();
        for (String range : ranges.split(",", -1)) {
            Matcher matcher = RANGE.matcher(range.strip());
            if (!matcher.matches()) {
                throw fault(pattern, Texts.quote(range) + " is not a number or a range");
            }
            long low = Long.parseLong(matcher.group(1));
            long high = matcher.group(2) == null ? low : Long.parseLong(matcher.group(2));
            if (high < low) {
                throw fault(pattern, "the range " + range + " runs backwards");
            }
            if (high - low >= MAX_HOSTS - numbers.size()) {
                throw tooMany(pattern);
            }
            for (long number = low; number <= high; number++) {
                numbers.add(pad(number, matcher.group(1).length()));
            }
        }
        return numbers;
    }

    /** With zeros in front, up to the width. */
    public static String pad(long number, int width) {
        String digits = Long.toString(number);
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }

    private static BadInputException tooMany(String text) {
        return new BadInputException(
                Texts.quote(text) + " makes too many hosts; the limit is " + MAX_HOSTS);
    }

    private static BadInputException fault(String text, String problem) {
        return new BadInputException(
                Texts.quote(text)
                        + " is not a host list: "
                        + problem
                        + "; write one like gpu[01-04,07]");
    }

    private record Name(String stem, String digits) {
        static Name of(String name) {
            int split = name.length();
            while (split > 0
                    && name.length() - split < MAX_DIGITS
                    && name.charAt(split - 1) >= '0'
                    && name.charAt(split - 1) <= '9') {
                split--;
            }
            return new Name(name.substring(0, split), name.substring(split));
        }

        boolean sharesStem(Name other) {
            return !digits.isEmpty() && !other.digits.isEmpty() && stem.equals(other.stem);
        }
    }
}
