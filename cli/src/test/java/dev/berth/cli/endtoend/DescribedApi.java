package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.jspecify.annotations.Nullable;
import org.openqa.selenium.json.Json;

import java.net.http.HttpResponse;
import java.time.OffsetDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Calls a lab's API, and holds every answer against the OpenAPI document that it serves. */
final class DescribedApi {
    /** A value in an answer. */
    record Value(Object raw) {
        static Value parse(String json) {
            return new Value(new Json().toType(json, Json.OBJECT_TYPE));
        }

        /** A map's value by key, or a list's by position. */
        Value at(Object... steps) {
            Object value = raw;
            for (Object step : steps) {
                value =
                        step instanceof Integer position
                                ? ((List<?>) value).get(position)
                                : ((Map<?, ?>) value).get(step);
                assertThat(value).as("%s in %s", step, raw).isNotNull();
            }
            return new Value(Objects.requireNonNull(value));
        }

        boolean has(String key) {
            return ((Map<?, ?>) raw).containsKey(key);
        }

        String text(Object... steps) {
            return at(steps).raw().toString();
        }

        /** Empty if the key is absent. */
        List<Value> list(String key) {
            return has(key)
                    ? ((List<?>) at(key).raw()).stream().map(Value::new).toList()
                    : List.of();
        }

        List<String> texts(String key, Object... steps) {
            return list(key).stream().map(item -> item.text(steps)).toList();
        }

        List<String> keys() {
            return ((Map<?, ?>) raw).keySet().stream().map(String::valueOf).toList();
        }
    }

    private static final String ROOT = "/api/v1";

    final Web web;
    private final Value document;
    private final Set<String> succeeded = new HashSet<>();

    DescribedApi(Lab lab) {
        web = new Web(lab);
        document = Value.parse(web.get(ROOT + "/openapi.json"));
    }

    Value get(String path) {
        return call(200, "GET", path, "");
    }

    Value post(int status, String path, Map<String, Object> body) {
        return call(status, "POST", path, new Json().toJson(body));
    }

    Value call(int status, String method, String path, String body) {
        HttpResponse<String> response = send(method, path, body);
        assertThat(response.statusCode())
                .as("%s %s: %s", method, path, response.body())
                .isEqualTo(status);
        return Value.parse(response.body());
    }

    HttpResponse<String> send(String method, String path, String body) {
        String whole = path.startsWith(ROOT) ? path : ROOT + path;
        HttpResponse<String> response = web.send(method, whole, body);
        Value described = document.at("components", "responses", "Problem");
        if (response.statusCode() < 300) {
            String route =
                    document.at("paths").keys().stream()
                            .filter(
                                    each ->
                                            whole.matches(
                                                    each.replaceAll("\\{\\w+}", "[^/]+")
                                                            + "(\\?.*)?"))
                            .findFirst()
                            .orElseThrow();
            Value operation = document.at("paths", route, method.toLowerCase(Locale.ROOT));
            described = operation.at("responses", Integer.toString(response.statusCode()));
            succeeded.add(operation.text("operationId"));
        }
        check(
                Value.parse(response.body()).raw(),
                described.at(
                        "content",
                        response.headers()
                                .firstValue("Content-Type")
                                .orElseThrow()
                                .replaceFirst(";.*", ""),
                        "schema"),
                path);
        return response;
    }

    /** The operations that have not yet been seen to succeed. */
    List<String> untried() {
        Value paths = document.at("paths");
        return paths.keys().stream()
                .flatMap(
                        path ->
                                paths.at(path).keys().stream()
                                        .map(method -> paths.text(path, method, "operationId")))
                .filter(name -> !succeeded.contains(name))
                .toList();
    }

    /** Stricter than JSON Schema: a field that is not described fails. */
    private void check(@Nullable Object value, Value schema, String place) {
        if (schema.has("$ref")) {
            check(
                    value,
                    document.at((Object[]) schema.text("$ref").substring(2).split("/", -1)),
                    place);
            return;
        }
        if (!schema.has("type")) {
            return;
        }
        assertThat(schema.text("type").replace("number", "number integer"))
                .as(place)
                .contains(typeOf(value));
        if (schema.has("enum")) {
            assertThat(schema.texts("enum")).as(place).contains(String.valueOf(value));
        }
        if (schema.has("format") && value != null) {
            assertThat(OffsetDateTime.parse(value.toString())).as(place).isNotNull();
        }
        if (value instanceof List<?> items) {
            items.forEach(item -> check(item, schema.at("items"), place + "[]"));
        } else if (value instanceof Map<?, ?> fields) {
            assertThat(schema.texts("required")).as(place).allMatch(fields::containsKey);
            fields.forEach(
                    (key, field) ->
                            check(
                                    field,
                                    schema.has("properties")
                                            ? schema.at("properties", key)
                                            : schema.at("additionalProperties"),
                                    place + "." + key));
        }
    }

    private static String typeOf(@Nullable Object value) {
        return switch (value) {
            case null -> "null";
            case String _ -> "string";
            case Long _ -> "integer";
            case Number _ -> "number";
            case Boolean _ -> "boolean";
            case List<?> _ -> "array";
            default -> "object";
        };
    }
}
