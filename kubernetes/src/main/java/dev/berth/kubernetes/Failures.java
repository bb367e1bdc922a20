package dev.berth.kubernetes;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;

import dev.berth.formats.text.Texts;

import io.fabric8.kubernetes.client.KubernetesClientException;

import java.net.HttpURLConnection;
import java.util.Set;

/** What the API server's refusals mean. */
final class Failures {
    private Failures() {}

    /** Someone else wrote first, or the object has gone: the watch will soon show which. */
    static boolean isRace(KubernetesClientException failure) {
        return failure.getCode() == HttpURLConnection.HTTP_CONFLICT
                || failure.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
    }

    /** The same request would be refused again. */
    static boolean isRefusal(KubernetesClientException failure) {
        return Set.of(400, 403, 413, 422).contains(failure.getCode());
    }

    static String words(Throwable failure) {
        if (failure instanceof KubernetesClientException refusal
                && refusal.getStatus() != null
                && refusal.getStatus().getMessage() != null) {
            return Texts.printable(refusal.getStatus().getMessage());
        }
        Throwable cause = Throwables.getRootCause(failure);
        return Texts.printable(
                requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName()));
    }
}
