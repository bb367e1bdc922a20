package dev.berth.formats.condor.classad;

import org.jspecify.annotations.Nullable;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Named expressions. Immutable, and blind to the case of names. */
public final class ClassAd {
    public static final ClassAd EMPTY = builder().build();

    record Entry(String name, Syntax syntax) {}

    private final Map<String, Entry> entries;

    /** Where an evaluation found this ad, which is where the names that it lacks are sought. */
    private final Evaluation.@Nullable Scope home;

    private ClassAd(Map<String, Entry> entries, Evaluation.@Nullable Scope home) {
        this.entries = entries;
        this.home = home;
    }

    /** Reads {@code [a = 1; b = 2]}, or the old syntax of an attribute a line. */
    public static ClassAd parse(String text) {
        return Parser.ad(text);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** In the order in which they were first put. */
    public List<String> names() {
        return entries.values().stream().map(Entry::name).toList();
    }

    public Optional<Expression> expression(String name) {
        return Optional.ofNullable(entry(name)).map(entry -> new Expression(entry.syntax()));
    }

    /** The attribute's value with no target; undefined if there is no such attribute. */
    public Value value(String name) {
        return new Expression(new Syntax.Reference(name)).evaluate(this, EMPTY);
    }

    /** The old syntax, sorted by name. Each line ends with a line feed. */
    public String printLong() {
        StringBuilder out = new StringBuilder();
        for (Entry entry : sortedEntries()) {
            out.append(Printer.name(entry.name())).append(" = ");
            out.append(Printer.print(entry.syntax(), Printer.Style.OLD)).append('\n');
        }
        return out.toString();
    }

    /** One JSON object, with no line feed after it. */
    public String printJson() {
        return AdJson.print(this);
    }

    @Nullable Entry entry(String name) {
        return entries.get(key(name));
    }

    Collection<Entry> entries() {
        return entries.values();
    }

    Collection<Entry> sortedEntries() {
        return new TreeMap<>(entries).values();
    }

    Evaluation.@Nullable Scope home() {
        return home;
    }

    ClassAd within(Evaluation.Scope scope) {
        return new ClassAd(entries, scope);
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ClassAd that && printLong().equals(that.printLong());
    }

    @Override
    public int hashCode() {
        return entries.keySet().hashCode();
    }

    /** The new syntax, on one line. */
    @Override
    public String toString() {
        return Printer.print(new Syntax.Nested(this), Printer.Style.PLAIN);
    }

    /** Of two attributes with one name the later holds. */
    public static final class Builder {
        private final Map<String, Entry> entries = new LinkedHashMap<>();

        private Builder() {}

        public Builder put(String name, Expression expression) {
            entries.put(key(name), new Entry(name, expression.syntax()));
            return this;
        }

        public Builder put(String name, Value value) {
            return put(name, Expression.of(value));
        }

        public Builder put(String name, String text) {
            return put(name, new Value.Text(text));
        }

        public Builder put(String name, long number) {
            return put(name, new Value.Whole(number));
        }

        public Builder put(String name, double number) {
            return put(name, new Value.Real(number));
        }

        public Builder put(String name, boolean truth) {
            return put(name, new Value.Bool(truth));
        }

        public Builder putAll(ClassAd ad) {
            entries.putAll(ad.entries);
            return this;
        }

        public ClassAd build() {
            return new ClassAd(new LinkedHashMap<>(entries), null);
        }
    }
}
