package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** A program's way into a lab's portal, with a bearer token. */
final class Web {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .proxy(HttpClient.Builder.NO_PROXY)
                    .build();

    final String origin;
    final String token;

    Web(Lab lab) {
        origin = lab.output("berth portal").replaceFirst("/sign-in.*", "");
        token = lab.output("berth token --api");
    }

    /** Headers are names and values by turns. No token is added. */
    HttpResponse<String> bare(String method, String path, String body, String... headers) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(origin + path))
                        .timeout(Duration.ofMinutes(1))
                        .method(method, HttpRequest.BodyPublishers.ofString(body));
        try {
            return CLIENT.send(
                    (headers.length == 0 ? request : request.headers(headers)).build(),
                    HttpResponse.BodyHandlers.ofString());
        } catch (IOException | InterruptedException failure) {
            throw new IllegalStateException(failure);
        }
    }

    HttpResponse<String> send(String method, String path, String json) {
        return bare(
                method,
                path,
                json,
                "Authorization",
                "Bearer " + token,
                "Content-Type",
                "application/json");
    }

    /** The body of an answer that must be a success. */
    String get(String path) {
        HttpResponse<String> response = send("GET", path, "");
        assertThat(response.statusCode()).as("%s: %s", path, response.body()).isEqualTo(200);
        return response.body();
    }
}
