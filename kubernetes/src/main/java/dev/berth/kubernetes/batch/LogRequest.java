package dev.berth.kubernetes.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.BufferUtil;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.URLUtils;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One request for a pod's log. It is sent at once and read at the reader's pace. The client's own
 * log streams are not used, since a read from one can wait for ever.
 */
final class LogRequest implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final int MAX_ERROR_BYTES = 4096;
    private static final Pattern MESSAGE =
            Pattern.compile("\"message\":\\s*\"((?:[^\"\\\\]++|\\\\.)*+)\"");

    /** An empty one is the end. Only one is asked for at a time. */
    private final BlockingQueue<Optional<byte[]>> parts = new LinkedBlockingQueue<>();

    private final CompletableFuture<HttpResponse<AsyncBody>> response;

    LogRequest(KubernetesClient client, Pod pod, Optional<Instant> since) {
        String url =
                URLUtils.join(
                                client.getMasterUrl().toString(),
                                "api/v1/namespaces",
                                pod.getMetadata().getNamespace(),
                                "pods",
                                pod.getMetadata().getName(),
                                "log")
                        + "?timestamps=true&container="
                        + JobPods.CONTAINER
                        + since.map(time -> "&sinceTime=" + time).orElse("");
        HttpClient http = client.getHttpClient();
        response =
                http.consumeBytes(
                        http.newHttpRequestBuilder()
                                .uri(url)
                                .timeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                                .build(),
                        (buffers, _) -> parts.add(Optional.of(BufferUtil.toArray(buffers))));
        var _ =
                response.thenCompose(answer -> answer.body().done())
                        .whenComplete((_, _) -> parts.add(Optional.empty()));
    }

    /** Takes the parts of a log. */
    interface Reader {
        void read(byte[] part) throws IOException;
    }

    /**
     * @throws IOException that says why the log, or the rest of it, cannot be had
     */
    void readInto(Reader reader, long maxBytes) throws IOException {
        try {
            HttpResponse<AsyncBody> answer =
                    response.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            if (!answer.isSuccessful()) {
                throw new IOException(complaint(answer));
            }
            if (!read(answer.body(), reader, maxBytes)) {
                throw new IOException("it is longer than " + (maxBytes >> 20) + " MiB");
            }
        } catch (TimeoutException _) {
            throw new IOException("no answer came in " + PATIENCE.toSeconds() + " s");
        } catch (ExecutionException failure) {
            Throwable cause = Throwables.getRootCause(failure);
            throw new IOException(
                    Objects.requireNonNullElse(
                            cause.getMessage(), "the API server cannot be reached"),
                    failure);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new IOException("Berth is stopping");
        }
    }

    /** Returns whether it came to the end. */
    private boolean read(AsyncBody body, Reader reader, long maxBytes)
            throws IOException, InterruptedException, TimeoutException, ExecutionException {
        long bytes = 0;
        while (bytes <= maxBytes) {
            body.consume();
            Optional<byte[]> part = parts.poll(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            if (part == null) {
                throw new TimeoutException();
            }
            if (part.isEmpty()) {
                body.done().get();
                return true;
            }
            bytes += part.get().length;
            reader.read(part.get());
        }
        return false;
    }

    private String complaint(HttpResponse<AsyncBody> answer)
            throws IOException, InterruptedException, TimeoutException, ExecutionException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        // The client has already dropped the body of an answer that it might have asked again for.
        if (!answer.body().done().isCompletedExceptionally()) {
            read(answer.body(), body::writeBytes, MAX_ERROR_BYTES);
        }
        Matcher message = MESSAGE.matcher(body.toString(UTF_8));
        return PodEnds.words(
                "the API server answered " + answer.code(),
                message.find() ? message.group(1).replace("\\\"", "\"") : "");
    }

    @Override
    public void close() {
        var _ = response.thenAccept(answer -> answer.body().cancel());
    }
}
