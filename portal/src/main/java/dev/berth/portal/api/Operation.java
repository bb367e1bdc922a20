package dev.berth.portal.api;

import io.javalin.http.HandlerType;

import java.util.List;
import java.util.function.Consumer;

/**
 * One route, with all that it accepts. Anything else is refused, since a slip would otherwise widen
 * a list or book the wrong thing.
 *
 * @param path after /api/v1
 * @param fields of its body; with none, it reads no body
 */
record Operation(
        HandlerType method,
        String path,
        List<String> parameters,
        List<String> fields,
        Consumer<Call> handler) {
    static Operation get(String path, Consumer<Call> handler, String... parameters) {
        return new Operation(HandlerType.GET, path, List.of(parameters), List.of(), handler);
    }

    static Operation of(HandlerType method, String path, Consumer<Call> handler, String... fields) {
        return new Operation(method, path, List.of(), List.of(fields), handler);
    }
}
