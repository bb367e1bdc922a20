package dev.berth.cli.surface;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.Stream;

/** Reads the product's private tables, so that none need be opened up for the sake of a list. */
final class Tables {
    private Tables() {}

    /** The value of a field; a class stands for its static fields. */
    static Object field(Object owner, String name) {
        return fields(owner)
                .filter(field -> field.getName().equals(name))
                .map(field -> value(owner, field))
                .findFirst()
                .orElseThrow(() -> new AssertionError(owner + " has no field " + name));
    }

    /** The values of this type that an object or its classes hold. */
    static <T> List<T> held(Object owner, Class<T> type) {
        return fields(owner)
                .filter(field -> type.isAssignableFrom(field.getType()))
                .map(field -> type.cast(value(owner, field)))
                .toList();
    }

    static Class<?> type(String name) {
        try {
            return Class.forName("dev.berth." + name);
        } catch (ClassNotFoundException failure) {
            throw new AssertionError(failure);
        }
    }

    private static Stream<Field> fields(Object owner) {
        return Stream.<Class<?>>iterate(
                        owner instanceof Class<?> type ? type : owner.getClass(),
                        type -> type != Object.class,
                        Class::getSuperclass)
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .filter(
                        field ->
                                !(owner instanceof Class<?>)
                                        || Modifier.isStatic(field.getModifiers()));
    }

    private static Object value(Object owner, Field field) {
        try {
            field.setAccessible(true);
            return field.get(owner);
        } catch (IllegalAccessException failure) {
            throw new AssertionError(failure);
        }
    }
}
