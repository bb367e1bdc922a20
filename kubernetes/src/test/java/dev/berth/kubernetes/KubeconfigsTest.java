package dev.berth.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.formats.BadInputException;

import io.fabric8.kubernetes.client.Config;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Only reads: nothing here connects. */
class KubeconfigsTest {
    private static final String GOOD =
            """
            current-context: lab
            contexts: [{name: lab, context: {cluster: one, user: me}}]
            clusters: [{name: one, cluster: {server: "https://127.0.0.1:1", certificate-authority: ca.crt}}]
            users: [{name: me, user: {token: sesame}}]
            """;

    @TempDir Path folder;

    private Path write(String text, String charset) throws IOException {
        Files.writeString(folder.resolve("ca.crt"), "");
        return Files.writeString(folder.resolve("config"), text, Charset.forName(charset));
    }

    @ParameterizedTest
    @CsvSource({"UTF-8,false", "UTF-8,true", "UTF-16LE,true", "UTF-16BE,true"})
    void readsAFileHoweverItWasSaved(String charset, boolean marked) throws IOException {
        Config config =
                Kubeconfigs.read(
                        write((marked ? "\ufeff" : "") + GOOD.replace("\n", "\r\n"), charset));
        assertThat(config.getMasterUrl()).startsWith("https://127.0.0.1:1");
        assertThat(config.getCaCertFile()).isEqualTo(folder.resolve("ca.crt").toString());
        assertThat(config.getAutoOAuthToken()).isEqualTo("sesame");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    current-context: lab | current-context: other | use-context
                    current-context: lab | preferences: {} | use-context
                    cluster: one | cluster: two | has no server
                    server: | sever: | has no server
                    clusters: | hosts: | not a kubeconfig
                    sesame}}] | sesame}]] | config:4: this is not a kubeconfig
                    ca.crt | gone.crt | gone.crt, which cannot be read
                    """)
    void saysWhatIsWrongAndQuotesNoToken(String good, String bad, String words) throws IOException {
        Path file = write(GOOD.replace(good, bad), "UTF-8");
        assertThatThrownBy(() -> Kubeconfigs.read(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(words)
                .hasMessageNotContaining("sesame");
    }

    @Test
    void refusesWhatIsNoKubeconfigAtAll() throws IOException {
        assertThatThrownBy(() -> Kubeconfigs.read(folder)).hasMessageContaining("not a plain file");
        assertThatThrownBy(() -> Kubeconfigs.read(folder.resolve("x")))
                .hasMessageContaining("no such file");
        Path empty = write("", "UTF-8");
        assertThatThrownBy(() -> Kubeconfigs.read(empty)).hasMessageContaining("not a kubeconfig");
        assertThatThrownBy(() -> Kubeconfigs.ofPod(Map.of())).hasMessageContaining("only in a pod");
    }
}
