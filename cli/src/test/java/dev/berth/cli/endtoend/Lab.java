package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/**
 * A scratch folder with a state folder in it, and a shell that has the assembled commands on its
 * PATH.
 */
final class Lab implements BeforeEachCallback, AfterEachCallback {
    static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
    static final String TWO_HOSTS =
            """
            hosts:
              - name: n[1-2]
                sockets: 2
                cores_per_socket: 4
                threads_per_core: 1
                memory: 16G
                devices:
                  - {kind: gpu, model: A100, cpus: "0-3"}
                  - {kind: gpu, model: A100, cpus: "4-7"}
            """;

    private static final Duration PATIENCE = Duration.ofSeconds(90);

    record Result(int status, String output, String error) {}

    private Path folder;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        folder = Files.createTempDirectory("berth");
    }

    @Override
    public void afterEach(ExtensionContext context) {
        run(
                "berth up; berth cancel --all --now; berth down --cancel-jobs; cd /; rm -rf '"
                        + folder
                        + "'");
    }

    Path folder() {
        return folder;
    }

    void up() {
        write("cluster.yaml", TWO_HOSTS);
        output("berth up --cluster cluster.yaml");
    }

    void killDaemon() {
        ProcessHandle daemon =
                ProcessHandle.of(Long.parseLong(output("cat $BERTH_HOME/daemon.pid")))
                        .orElseThrow();
        daemon.destroyForcibly();
        await("! grep -qs '^State:.[^Z]' /proc/" + daemon.pid() + "/task/*/status");
    }

    /** Copies files to the build folder, where they outlast the test. */
    void keep(String pattern, String name) {
        Path kept = CHECKOUT.resolve("cli/target/" + name);
        run(
                "rm -rf '"
                        + kept
                        + "'; mkdir -p '"
                        + kept
                        + "' && cp --parents "
                        + pattern
                        + " '"
                        + kept
                        + "'");
    }

    void write(String name, String text) {
        try {
            Files.writeString(folder.resolve(name), text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    Result run(String script) {
        try {
            Path output = Files.createTempFile("berth", ".out");
            Path error = Files.createTempFile("berth", ".err");
            ProcessBuilder builder =
                    new ProcessBuilder("bash", "-c", script)
                            .directory(folder.toFile())
                            .redirectInput(new File("/dev/null"))
                            .redirectOutput(output.toFile())
                            .redirectError(error.toFile());
            Map<String, String> environment = builder.environment();
            environment.keySet().removeIf(name -> name.matches("SLURM.*|SBATCH.*|CUDA.*"));
            environment.put(
                    "PATH",
                    CHECKOUT.resolve("cli/target/berth/compat/bin")
                            + ":"
                            + environment.get("PATH"));
            // Longer than a socket's path may be.
            environment.put("BERTH_HOME", folder.resolve("home".repeat(30)).toString());
            Process shell = builder.start();
            boolean finished = shell.waitFor(PATIENCE);
            shell.destroyForcibly();
            Result result =
                    new Result(finished ? shell.exitValue() : -1, take(output), take(error));
            assertThat(finished).as("%s hung: %s", script, result).isTrue();
            return result;
        } catch (IOException | InterruptedException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static String take(Path file) throws IOException {
        String text = new String(Files.readAllBytes(file), UTF_8).strip();
        Files.delete(file);
        return text;
    }

    /** The output of a script that must succeed. */
    String output(String script) {
        Result result = run(script);
        assertThat(result.status()).as("%s: %s", script, result).isZero();
        return result.output();
    }

    void await(String condition) {
        output(
                "for _ in $(seq 1200); do if "
                        + condition
                        + "; then exit 0; fi; sleep 0.05; done; exit 1");
    }

    String submit(String flagsAndScript) {
        return output("sbatch --parsable " + flagsAndScript);
    }

    String state(String job) {
        return output("sacct -nXP -o State,ExitCode -j " + job);
    }

    String awaitEnd(String job) {
        await("[ -z \"$(squeue -h -j " + job + " -t PD,R,CG)\" ]");
        return state(job);
    }

    /** A shell command that waits for a file to appear. */
    static String until(String file) {
        return "until [ -e " + file + " ]; do sleep 0.05; done";
    }
}
