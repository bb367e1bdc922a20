package dev.berth.protocol;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;

import dev.berth.placement.hardware.IdSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What all the mappings share. */
final class Wire {
    private Wire() {}

    static <A, B> List<B> map(Collection<A> items, Function<A, B> function) {
        List<B> mapped = new ArrayList<>(items.size());
        for (A item : items) {
            mapped.add(function.apply(item));
        }
        return mapped;
    }

    static List<Integer> ids(IdSet set) {
        List<Integer> ids = new ArrayList<>(set.size());
        for (int id : set.toArray()) {
            ids.add(id);
        }
        return ids;
    }

    static <T> Optional<T> optional(boolean present, T value) {
        return present ? Optional.of(value) : Optional.empty();
    }

    static IllegalArgumentException unknown(String what) {
        return new IllegalArgumentException(
                "the message's " + what + " is missing, or comes from a newer version of Berth");
    }

    /** {@code what} is, say, "a job's request". */
    static <M> M parse(Parser<M> parser, ByteString bytes, String what) {
        try {
            return parser.parseFrom(bytes);
        } catch (InvalidProtocolBufferException damage) {
            throw new IllegalArgumentException(what + " is damaged", damage);
        }
    }
}
