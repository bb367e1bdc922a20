package dev.berth.controller.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

import dev.berth.formats.text.Texts;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Posts JSON to the site's address, which may itself hold a token and so is never logged. For one
 * thread.
 */
final class Webhook {
    private static final int MAX_SECRET_BYTES = 4096;

    private final String address;
    private final String secretFile;
    private final Duration timeout;

    /** Made at the first post, since it brings threads and TLS with it. */
    private @Nullable HttpClient client;

    /** With an empty {@code secretFile}, posts are not signed. */
    Webhook(String address, String secretFile, Duration timeout) {
        this.address = address;
        this.secretFile = secretFile;
        this.timeout = timeout;
    }

    void post(String json) throws IOException, InterruptedException {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(address))
                        .timeout(timeout)
                        .header("Content-Type", "application/json")
                        .header("User-Agent", "Berth")
                        .POST(HttpRequest.BodyPublishers.ofString(json));
        if (!secretFile.isEmpty()) {
            request.header(
                    "Berth-Signature",
                    "sha256=" + Hashing.hmacSha256(secret()).hashString(json, UTF_8));
        }
        if (client == null) {
            client =
                    HttpClient.newBuilder()
                            .version(HttpClient.Version.HTTP_1_1)
                            .followRedirects(HttpClient.Redirect.NEVER)
                            .connectTimeout(timeout)
                            .build();
        }
        HttpResponse<InputStream> response =
                client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        // Unread, since the time-out does not cover it and it may never end.
        response.body().close();
        int status = response.statusCode();
        if (status >= 500 || status == 408 || status == 429) {
            throw new IOException("it answered " + status);
        } else if (status >= 300) {
            throw new Outbox.Rejected(
                    "it answered "
                            + status
                            + (status < 400 ? ", and redirects are not followed" : ""));
        }
    }

    /** Read for each post, so that it can be changed without a restart. */
    private byte[] secret() throws IOException {
        try (InputStream file = Files.newInputStream(Path.of(secretFile))) {
            String secret =
                    Texts.decode(
                                    file.readNBytes(MAX_SECRET_BYTES + 1),
                                    secretFile,
                                    MAX_SECRET_BYTES)
                            .strip();
            if (secret.isEmpty()) {
                throw new IOException("the secret file " + secretFile + " is empty");
            }
            return secret.getBytes(UTF_8);
        }
    }
}
