package dev.berth.kubernetes;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;

import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads how to reach a cluster. The client library fills whatever is missing with a guess, even the
 * server's address, so a file must name one before it gets there.
 */
final class Kubeconfigs {
    private static final int MAX_BYTES = 3 << 20;
    private static final Pattern LINE = Pattern.compile("line:? (\\d+)");

    private Kubeconfigs() {}

    /** The service account of the pod that this runs in. */
    static Config ofPod(Map<String, String> environment) {
        if (!environment.containsKey("KUBERNETES_SERVICE_HOST")) {
            throw new BadInputException(
                    "--kubeconfig=in-cluster works only in a pod; here, name a file such as"
                            + " ~/.kube/config");
        }
        return Config.autoConfigure(null);
    }

    static Config read(Path file) {
        String name = Texts.printable(file.toString());
        requireServer(parse(text(file, name), name), name);
        // Given the file itself, the client finds relative paths and takes up a renewed token.
        Config config;
        try {
            config = Config.fromKubeconfig(file.toFile());
        } catch (RuntimeException failure) {
            throw new BadInputException(
                    name + ": cannot be used; if it is not saved as plain UTF-8, save it so");
        }
        for (String part :
                Arrays.asList(
                        config.getCaCertFile(),
                        config.getClientCertFile(),
                        config.getClientKeyFile())) {
            if (part != null && !Files.isReadable(Path.of(part))) {
                throw new BadInputException(
                        name
                                + ": it names "
                                + Texts.printable(part)
                                + ", which cannot be read; `kubectl config view --flatten` makes a"
                                + " file that needs no others");
            }
        }
        return config;
    }

    private static String text(Path file, String name) {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            String why =
                    Files.notExists(file)
                            ? "there is no such file"
                            : Files.isReadable(file)
                                    ? "it is not a plain file"
                                    : "permission denied";
            throw new BadInputException("cannot read the kubeconfig " + name + ": " + why);
        }
        try (InputStream bytes = Files.newInputStream(file)) {
            return Texts.decode(bytes.readNBytes(MAX_BYTES + 1), name, MAX_BYTES);
        } catch (IOException failure) {
            throw new BadInputException(
                    "cannot read the kubeconfig " + name + ": " + failure.getMessage());
        }
    }

    private static io.fabric8.kubernetes.api.model.Config parse(String text, String name) {
        String place = name;
        try {
            var parsed =
                    new KubernetesSerialization()
                            .unmarshal(text, io.fabric8.kubernetes.api.model.Config.class);
            if (parsed != null && parsed.getClusters() != null && !parsed.getClusters().isEmpty()) {
                return parsed;
            }
        } catch (RuntimeException failure) {
            // The parser quotes the line, which may hold a token.
            Matcher line = LINE.matcher(String.valueOf(failure.getMessage()));
            place += line.find() ? ":" + line.group(1) : "";
        }
        throw new BadInputException(
                place
                        + ": this is not a kubeconfig with a cluster in it; `kubectl config view"
                        + " --minify --flatten` prints one");
    }

    private static void requireServer(io.fabric8.kubernetes.api.model.Config file, String name) {
        Context context =
                Objects.requireNonNullElse(file.getContexts(), List.<NamedContext>of()).stream()
                        .filter(
                                each ->
                                        each.getName() != null
                                                && each.getName().equals(file.getCurrentContext()))
                        .findFirst()
                        .map(NamedContext::getContext)
                        .orElseThrow(
                                () ->
                                        new BadInputException(
                                                name
                                                        + ": its current-context names none of its"
                                                        + " contexts; choose one with `kubectl"
                                                        + " config use-context`"));
        if (file.getClusters().stream()
                .filter(
                        each ->
                                each.getName() != null
                                        && each.getName().equals(context.getCluster()))
                .findFirst()
                .map(NamedCluster::getCluster)
                .map(Cluster::getServer)
                .orElse("")
                .isBlank()) {
            throw new BadInputException(
                    name + ": the cluster of its current context has no server");
        }
    }
}
