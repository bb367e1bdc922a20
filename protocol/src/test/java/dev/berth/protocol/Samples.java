package dev.berth.protocol;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.hardware.NumaNode;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;

/**
 * Makes random values of the model's types by reflection, so that a new field, enum constant or
 * case of a sealed type is tested without anyone listing it.
 */
final class Samples {
    private static final int MAX_RECURSION = 3;
    private static final int MAX_TRIES = 1000;

    private final Random random = new Random(1);
    private final List<Type> enclosing = new ArrayList<>();

    <T> T of(Class<T> type) {
        return type.cast(make(type));
    }

    private Object make(Type type) {
        enclosing.add(type);
        try {
            return type instanceof ParameterizedType generic
                    ? container(generic)
                    : plain((Class<?>) type);
        } finally {
            enclosing.removeLast();
        }
    }

    private Object container(ParameterizedType type) {
        Type[] arguments = type.getActualTypeArguments();
        List<Object> items = new ArrayList<>();
        boolean tooDeep = Collections.frequency(enclosing, type) > MAX_RECURSION;
        for (int left = tooDeep ? 0 : random.nextInt(3); left > 0; left--) {
            items.add(make(arguments[0]));
        }
        Map<Object, Object> map = new LinkedHashMap<>();
        return switch (((Class<?>) type.getRawType()).getSimpleName()) {
            case "List" -> items;
            case "Set" -> new LinkedHashSet<>(items);
            case "Optional" -> items.stream().findFirst();
            case "Map" -> {
                items.forEach(key -> map.put(key, make(arguments[1])));
                yield map;
            }
            default -> throw new AssertionError("no samples of " + type);
        };
    }

    private Object plain(Class<?> type) {
        if (type.isEnum()) {
            return oneOf(type.getEnumConstants());
        }
        if (type.isRecord()) {
            return soundRecord(type);
        }
        if (type.isSealed()) {
            return make(oneOf(type.getPermittedSubclasses()));
        }
        // Zero and empty are frequent, because protobuf treats them as absent.
        int number = random.nextInt(4) == 0 ? 0 : random.nextInt(1000);
        return switch (type.getSimpleName()) {
            case "boolean" -> random.nextBoolean();
            case "int", "Integer" -> number;
            case "long", "Long" -> number * 10_000_019L;
            case "double" -> number / 7.0;
            case "String" -> number == 0 ? "" : "né" + number;
            case "OptionalInt" ->
                    random.nextBoolean() ? OptionalInt.of(number) : OptionalInt.empty();
            case "OptionalLong" ->
                    random.nextBoolean() ? OptionalLong.of(number) : OptionalLong.empty();
            case "Duration" -> Duration.ofMillis(number);
            case "Instant" -> Instant.ofEpochMilli(number);
            case "IdSet" -> IdSet.of(random.ints(random.nextInt(4), 0, 300).toArray());
            case "Hardware" -> hardware();
            case "HostView" -> view();
            default -> throw new AssertionError("no samples of " + type);
        };
    }

    /** Draws until the record's own checks pass. */
    private Object soundRecord(Class<?> type) {
        RecordComponent[] parts = type.getRecordComponents();
        Class<?>[] types =
                Arrays.stream(parts).map(RecordComponent::getType).toArray(Class<?>[]::new);
        for (int tries = 1; ; tries++) {
            Object[] values =
                    Arrays.stream(parts).map(part -> make(part.getGenericType())).toArray();
            try {
                return type.getConstructor(types).newInstance(values);
            } catch (ReflectiveOperationException refused) {
                if (tries == MAX_TRIES) {
                    throw new LinkageError("no sound " + type, refused);
                }
            }
        }
    }

    private Hardware hardware() {
        Hardware.Builder hardware = Hardware.builder().cpusAreNameless(random.nextBoolean());
        if (random.nextBoolean()) {
            hardware.cores(List.of(new Core(0, 2, IdSet.of(0, 64)), new Core(1, 0, IdSet.of(3))));
        }
        if (random.nextBoolean()) {
            hardware.numaNodes(List.of(new NumaNode(0, 0), new NumaNode(2, of(Long.class))));
        }
        if (random.nextBoolean()) {
            hardware.diskMib(of(Long.class));
        }
        return hardware.device(of(Device.class).toBuilder().name("b").build())
                .device(of(Device.class).toBuilder().name("a").build())
                .link("a", "b", of(Link.class))
                .build();
    }

    private HostView view() {
        Host host = of(Host.class);
        HostView empty =
                random.nextBoolean()
                        ? HostView.empty(host)
                        : HostView.of(host, of(Resources.class));
        return empty.minus(of(Resources.class)).withOutages(List.of(of(Outage.class)));
    }

    private <T> T oneOf(T[] choices) {
        return choices[random.nextInt(choices.length)];
    }
}
