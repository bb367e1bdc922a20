package dev.berth.cli.place;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.Instance;
import dev.berth.cli.lease.WhenCommand;
import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Screen;
import dev.berth.formats.text.ShellWords;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;

class PlaceCommandTest {
    private static final Instance NONE =
            _ -> {
                throw new AssertionError("a dry run on files needs no instance");
            };

    private final Map<String, String> files = new HashMap<>();
    private final StringBuilder output = new StringBuilder();

    @BeforeEach
    void readTheExample() throws IOException {
        files.put("lab", Files.readString(Path.of("../examples/lab.yaml")));
        files.put("busy", "hosts: [{name: 'gpu[01-02]', busy: {devices: gpu0}}]");
    }

    /** Runs with a caller who has files and an output, and fails the test on any other use. */
    private int run(Command command, String line) {
        output.setLength(0);
        Object caller =
                Proxy.newProxyInstance(
                        Caller.class.getClassLoader(),
                        new Class<?>[] {Caller.class},
                        (_, method, arguments) ->
                                switch (method.getName()) {
                                    case "screen" -> Screen.PIPE;
                                    case "timeZone" -> ZoneOffset.UTC;
                                    case "print" -> output.append(arguments[0]);
                                    case "readFile" -> read((String) arguments[0]);
                                    case "flush", "requireOwnProcess" -> null;
                                    default -> throw new AssertionError(method);
                                });
        return command.run((Caller) caller, ShellWords.split(line));
    }

    private byte[] read(String path) throws IOException {
        if (!files.containsKey(path)) {
            throw new IOException("No such file or directory");
        }
        return files.get(path).getBytes(UTF_8);
    }

    private int place(String line) {
        return run(new PlaceCommand(NONE), "--cluster lab " + line);
    }

    @ParameterizedTest
    @CsvSource({
        "--gpus=2 -t 10 -J train, 0, now",
        "--gpus=4 --cluster busy, 3, later",
        "--gpus=9, 4, never",
        "-N2 --gpus=1, 2, invalid"
    })
    void exitsByTheVerdict(String flags, int status, String verdict) {
        assertThat(place(flags + " --json")).isEqualTo(status);
        assertThat(output).startsWith("{\"verdict\":\"" + verdict + "\"");
    }

    @ParameterizedTest
    @CsvSource({
        "-N2 --gpus=1, no numbers of hosts",
        "lab, is not a flag",
        "train.sh, train.sh",
        "--cluster nowhere, cannot read 'nowhere': No such file or directory"
    })
    void refusesBadInput(String flags, String message) {
        assertThatThrownBy(() -> place(flags))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void eachLineStaysInPlaceAndAWrongOneStopsNothing() {
        files.put(
                "jobs",
                "\ufeff# two\r\n--gpus=2\r\n\r\n--gpus='2\r\n--gpus=2 # more\r\n--gpus=1\r\n");
        assertThat(place("--jobs jobs -w gpu02")).isZero();
        assertThat(output.toString().lines())
                .satisfiesExactly(
                        line ->
                                assertThat(line)
                                        .startsWith("line 2: now: gpu02")
                                        .contains("link NV12"),
                        line -> assertThat(line).startsWith("line 4: invalid: the quote"),
                        line ->
                                assertThat(line)
                                        .startsWith("line 5: now: gpu02")
                                        .contains("link NV12"),
                        line ->
                                assertThat(line)
                                        .isEqualTo(
                                                "line 6: later: Host gpu02 cannot spare a GPU; held"
                                                        + " by line 2 and line 5"));
        place("--jobs jobs -w gpu02 --json --brief");
        assertThat(output)
                .hasLineCount(4)
                .contains("\"why\":\"jobs:4: ")
                .doesNotContain("conflict");
    }

    @Test
    void aScriptIsAskedAboutUnderTheFlagsGiven() {
        files.put(
                "job.sh",
                """
                #!/bin/bash
                #SBATCH --gpus=9 --image=x --module gpu
                #SBATCH --reservation=course -L matlab
                srun true
                """);
        assertThat(place("job.sh")).isEqualTo(4);
        assertThat(output)
                .startsWith("never: ")
                .contains(
                        "Conflict: --gpus=9",
                        "nothing of --image, --module, --reservation or --licenses,");
        assertThat(place("job.sh --gpus=2")).isZero();

        files.put("job.sh", "#!/bin/sh\n#SBATCH --partiton=gpu\n");
        assertThatThrownBy(() -> place("job.sh"))
                .hasMessage("job.sh:2: unknown flag --partiton; did you mean --partition?");
        files.put("job.sh", "#!/bin/sh\r\n#SBATCH -c2\r\n");
        assertThatThrownBy(() -> place("job.sh")).hasMessageContaining("dos2unix job.sh");
    }

    @Test
    void theExampleLeaseFitsTheExampleCampus() throws IOException {
        files.put("campus", Files.readString(Path.of("../examples/campus.yaml")));
        files.put("lease", Files.readString(Path.of("../examples/lease.yaml")));
        assertThat(run(new WhenCommand(NONE), "--cluster campus --file lease")).isZero();
    }

    @Test
    void theInventoryReadsBack() {
        Command inventory = new InventoryCommand(NONE);
        run(inventory, "--cluster lab --cluster busy --json");
        files.put("exported", output.toString());
        run(inventory, "--cluster exported --json");
        assertThat(output).hasToString(files.get("exported"));
        files.put("node", "hosts: [{cores_per_socket: 4}]");
        run(inventory, "--cluster n[1-3]=node");
        assertThat(output).containsPattern("n\\[1-3] +- +4 +4");
    }
}
