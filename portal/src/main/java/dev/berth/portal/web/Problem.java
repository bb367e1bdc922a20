package dev.berth.portal.web;

import dev.berth.formats.BadInputException;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.protocol.ControllerException;

import io.grpc.Status;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;

import org.slf4j.LoggerFactory;

import java.util.Map;

/**
 * Ends a request with a status and a sentence: a page for a browser, problem+json for a program.
 */
public final class Problem extends RuntimeException {
    private final HttpStatus status;

    private final String answer;

    public Problem(HttpStatus status, String detail) {
        this(status, detail, "");
    }

    /** {@code answer} is the allocator's, as a JSON object for programs; empty for none. */
    public Problem(HttpStatus status, String detail, String answer) {
        super(detail, null, false, false);
        this.answer = answer;
        this.status = status;
    }

    public static Problem notFound(String detail) {
        return new Problem(HttpStatus.NOT_FOUND, detail);
    }

    /** What the user is told of any failure. A fault in Berth is logged. */
    public static Problem of(Exception failure) {
        String message = String.valueOf(failure.getMessage());
        return switch (failure) {
            case Problem known -> known;
            case BadInputException _ -> new Problem(HttpStatus.BAD_REQUEST, message);
            case ControllerException refusal -> new Problem(status(refusal), message);
            case HttpResponseException refusal ->
                    new Problem(
                            HttpStatus.forStatus(refusal.getStatus()),
                            refusal.getStatus() == HttpStatus.NOT_FOUND.getCode()
                                    ? "nothing is at this address"
                                    : message);
            default -> {
                LoggerFactory.getLogger(Problem.class)
                        .error("A request to the portal failed", failure);
                yield new Problem(
                        HttpStatus.INTERNAL_SERVER_ERROR,
                        "a fault in Berth itself; see daemon.log");
            }
        };
    }

    private static HttpStatus status(ControllerException refusal) {
        return Map.of(
                        Status.Code.INVALID_ARGUMENT, HttpStatus.BAD_REQUEST,
                        Status.Code.PERMISSION_DENIED, HttpStatus.FORBIDDEN,
                        Status.Code.NOT_FOUND, HttpStatus.NOT_FOUND,
                        Status.Code.FAILED_PRECONDITION, HttpStatus.CONFLICT,
                        Status.Code.RESOURCE_EXHAUSTED, HttpStatus.TOO_MANY_REQUESTS,
                        Status.Code.UNAVAILABLE, HttpStatus.SERVICE_UNAVAILABLE)
                .getOrDefault(refusal.code(), HttpStatus.BAD_GATEWAY);
    }

    public HttpStatus status() {
        return status;
    }

    public String detail() {
        return String.valueOf(getMessage());
    }

    /** As RFC 9457 has it. */
    public String json() {
        return JsonWriter.object(
                json -> {
                    json.writeStringProperty("type", "about:blank")
                            .writeStringProperty("title", status.getMessage())
                            .writeNumberProperty("status", status.getCode())
                            .writeStringProperty("detail", detail());
                    if (!answer.isEmpty()) {
                        json.writeName("answer").writeRawValue(answer);
                    }
                });
    }
}
