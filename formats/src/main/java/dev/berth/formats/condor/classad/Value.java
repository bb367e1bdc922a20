package dev.berth.formats.condor.classad;

import java.util.List;

/** What an expression comes to. */
public sealed interface Value {
    /** Something that the expression needs is not there. */
    record Undefined() implements Value {}

    /** The types do not go together, or a limit was passed. */
    @SuppressWarnings("JavaLangClash") // The language's own word, always written Value.Error.
    record Error() implements Value {}

    record Bool(boolean value) implements Value {}

    record Whole(long value) implements Value {}

    record Real(double value) implements Value {}

    record Text(String value) implements Value {}

    record Items(List<Value> values) implements Value {
        public Items {
            values = List.copyOf(values);
        }
    }

    record Ad(ClassAd value) implements Value {}

    /** Whether this satisfies a constraint: true, or a number other than zero. */
    default boolean isTrue() {
        return Arithmetic.isNumber(this) && Arithmetic.real(this) != 0;
    }

    /** The value as an expression that reads back the same; text is in quotes. */
    default String print() {
        return Expression.of(this).print();
    }
}
