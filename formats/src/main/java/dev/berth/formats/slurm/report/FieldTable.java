package dev.berth.formats.slurm.report;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The fields of one kind of row, and the notations that pick from them. */
public final class FieldTable<R> {
    private static final int MAX_COLUMNS = 256;
    private static final int MAX_WIDTH = 4096;
    private static final int NAMED_WIDTH = 20;

    private final Map<Character, Field<R>> byLetter = new LinkedHashMap<>();
    private final Map<String, Field<R>> byName = new LinkedHashMap<>();

    FieldTable() {}

    /** The keys are separated by spaces. One of a single character is a letter for {@code %}. */
    FieldTable<R> add(String keys, Field<R> field) {
        for (String key : keys.split(" ", -1)) {
            if (key.length() == 1) {
                byLetter.put(key.charAt(0), field);
            } else {
                byName.put(key.toLowerCase(Locale.ROOT), field);
            }
        }
        return this;
    }

    /** The headings of the named fields. */
    public List<String> headings() {
        return byName.values().stream().map(Field::heading).toList();
    }

    /**
     * Reads {@code %[.][WIDTH]LETTER[SUFFIX]...}, or {@code %all}. As in Slurm, an unknown letter
     * is reported and then printed as it stands.
     */
    public Layout<R> lettered(String format, Consumer<String> unknown) {
        List<Layout.Column<R>> columns = new ArrayList<>();
        if (format.equalsIgnoreCase("%all")) {
            byLetter.values().forEach(field -> columns.add(Layout.Column.of(field, 0, false, "|")));
            columns.add(Layout.Column.of(columns.removeLast().field(), 0, false, ""));
            return Layout.plain(columns);
        }
        String[] parts = limited(format.split("%", -1));
        columns.add(Layout.Column.literal(parts[0]));
        for (String part : Arrays.asList(parts).subList(1, parts.length)) {
            Size size = Size.of(part);
            String rest = size.rest();
            Field<R> field = rest.isEmpty() ? null : byLetter.get(rest.charAt(0));
            if (field != null) {
                columns.add(Layout.Column.of(field, size.width(), size.right(), rest.substring(1)));
            } else if (!part.isEmpty()) {
                unknown.accept(rest.isEmpty() ? "" : rest.substring(0, 1));
                columns.add(Layout.Column.literal("%" + part));
            }
        }
        return Layout.plain(columns);
    }

    /** Reads {@code NAME[:[.][WIDTH][SUFFIX]],...}. An unknown name is reported and left blank. */
    public Layout<R> named(String format, Consumer<String> unknown) {
        if (format.equalsIgnoreCase("all")) {
            return lettered("%all", unknown);
        }
        List<Layout.Column<R>> columns = new ArrayList<>();
        for (String part : limited(format.split(",", -1))) {
            int colon = part.indexOf(':');
            String name = colon < 0 ? part : part.substring(0, colon);
            Size size =
                    colon < 0
                            ? new Size(NAMED_WIDTH, false, "")
                            : Size.of(part.substring(colon + 1));
            Field<R> field = byName.get(name.toLowerCase(Locale.ROOT));
            if (field != null) {
                columns.add(Layout.Column.of(field, size.width(), size.right(), size.rest()));
            } else if (!part.isEmpty()) {
                unknown.accept(name);
                columns.add(Layout.Column.literal(size.rest()));
            }
        }
        return Layout.plain(columns);
    }

    /** Reads sacct's {@code NAME[%[-]WIDTH],...}, in which the start of a name is enough. */
    public Layout<R> accounting(String format) {
        List<Layout.Column<R>> columns = new ArrayList<>();
        for (String part : limited(format.split("[,\\s]+", -1))) {
            int percent = part.indexOf('%');
            String name = percent < 0 ? part : part.substring(0, percent);
            String given = percent < 0 ? "" : part.substring(percent + 1);
            boolean left = given.startsWith("-");
            int width = Size.of(left ? given.substring(1) : given).width();
            for (Field<R> field : startingWith(name)) {
                columns.add(
                        width == 0
                                ? Layout.Column.of(
                                        field, Math.abs(field.width()), field.width() > 0, " ")
                                : Layout.Column.of(field, width, !left, " "));
            }
        }
        return Layout.ruled(columns);
    }

    private List<Field<R>> startingWith(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        if (key.isEmpty() || key.equals("all")) {
            return key.isEmpty() ? List.of() : List.copyOf(byName.values());
        }
        if (byName.containsKey(key)) {
            return List.of(byName.get(key));
        }
        for (Map.Entry<String, Field<R>> entry : byName.entrySet()) {
            if (entry.getKey().startsWith(key)) {
                return List.of(entry.getValue());
            }
        }
        throw new BadInputException(
                "Invalid field requested: \""
                        + Texts.shorten(name)
                        + "\"\n"
                        + Spelling.nearest(name, headings())
                                .map(meant -> "Did you mean " + meant + "?")
                                .orElse(
                                        "The fields are "
                                                + String.join(", ", byName.keySet())
                                                + "."));
    }

    /** Reads a sort order such as {@code P,t,-p}. Slurm passes over letters it does not know. */
    public Comparator<R> order(String letters) {
        Comparator<R> order = (_, _) -> 0;
        Set<Character> used = new HashSet<>();
        for (int at = 0; at < letters.length(); at++) {
            Field<R> field = byLetter.get(letters.charAt(at));
            if (field != null && used.add(letters.charAt(at))) {
                boolean falling = at > 0 && letters.charAt(at - 1) == '-';
                order = order.thenComparing(falling ? field.order().reversed() : field.order());
            }
        }
        return order;
    }

    private static String[] limited(String[] parts) {
        if (parts.length > MAX_COLUMNS) {
            throw new BadInputException("a format may have at most " + MAX_COLUMNS + " fields");
        }
        return parts;
    }

    /** {@code [.][WIDTH]} and what follows it. */
    private record Size(int width, boolean right, String rest) {
        static Size of(String text) {
            boolean right = text.startsWith(".");
            int at = right ? 1 : 0;
            int width = 0;
            for (; at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9'; at++) {
                width = 10 * width + text.charAt(at) - '0';
                if (width > MAX_WIDTH) {
                    throw new BadInputException("a field may be at most " + MAX_WIDTH + " wide");
                }
            }
            return new Size(width, right, text.substring(at));
        }
    }
}
