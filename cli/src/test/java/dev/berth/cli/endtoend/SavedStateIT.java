package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.endtoend.DescribedApi.Value;

import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Opens what each release saved, as scripts/save-state made it. The files belong to another user
 * and year.
 */
final class SavedStateIT {
    /** Wording, and what is held at the moment of asking. */
    private static final Set<String> CHANGEABLE = Set.of("why", "busy", "held");

    @RegisterExtension final Lab lab = new Lab();

    static List<Path> releases() throws IOException {
        try (Stream<Path> folders =
                Files.list(Lab.CHECKOUT.resolve("cli/src/test/resources/saved"))) {
            return folders.filter(Files::isDirectory).sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void aStateFolderIsWholeAndItsJobsRun(Path release) throws IOException {
        lab.output("cp -r '" + release + "/home' $BERTH_HOME && chmod 700 $BERTH_HOME && berth up");
        checkAnswers(release, _ -> true);
        assertThat(Value.parse(lab.output("berth lease show lapsed --json")).text("state"))
                .isEqualTo("ended");

        lab.output("berth resume n2 && berth release 108 && berth condor_release 110");
        lab.await("[ \"$(berth squeue -h -o %j)\" = later ]");
        assertThat(lab.output("berth sacct -aXnP -o State -j 105,106,107,108,110").lines())
                .hasSize(8)
                .containsOnly("COMPLETED");
        assertThat(lab.output("cat $BERTH_HOME/ran").lines())
                .containsExactlyInAnyOrder(
                        "waiting: first café, GPUs [0,1]",
                        "dependent: second café, GPUs []",
                        "array 3: third café, GPUs []",
                        "array 5: third café, GPUs []",
                        "array 7: third café, GPUs []",
                        "held: fourth café, GPUs []",
                        "condor 0",
                        "condor 1")
                .containsSubsequence(
                        "waiting: first café, GPUs [0,1]", "dependent: second café, GPUs []");

        lab.output("berth resume n1:gpu1");
        lab.await("berth lease show queued --json | grep -q '\"state\":\"active\"'");
        assertThat(Long.parseLong(lab.submit("--hold --wrap=true"))).isGreaterThan(113);
    }

    @ParameterizedTest
    @MethodSource("releases")
    void aBackupRestores(Path release) throws IOException {
        lab.output(
                "cp '"
                        + release
                        + "/state.backup' . && berth restore state.backup && berth up --cluster '"
                        + release
                        + "/home/cluster.yaml'");
        // A restore holds what waits, and says so in its comment.
        checkAnswers(release, command -> !command.startsWith("berth squeue"));
        lab.output("berth resume n2 && berth release 105");
        lab.await("[ -s $BERTH_HOME/ran ]");
        assertThat(lab.output("cat $BERTH_HOME/ran")).isEqualTo("waiting: first café, GPUs [0,1]");
    }

    /** Asks again what the release was asked before it stopped. */
    private void checkAnswers(Path release, Predicate<String> chosen) throws IOException {
        List<String> entries =
                List.of(Files.readString(release.resolve("answers.txt")).split("(?m)^\\$ ", -1));
        assertThat(entries).hasSizeGreaterThan(10);
        for (String entry : entries.subList(1, entries.size())) {
            String[] parts = entry.strip().split("\n", 2);
            if (chosen.test(parts[0])) {
                String answer = lab.output("TZ=UTC " + parts[0]);
                if (parts[1].startsWith("{")) {
                    checkKept(Value.parse(parts[1]).raw(), Value.parse(answer).raw(), parts[0]);
                } else {
                    assertThat(answer).as(parts[0]).isEqualTo(parts[1]);
                }
            }
        }
    }

    /** An object may have gained fields. */
    private static void checkKept(Object then, Object now, String place) {
        if (then instanceof Map<?, ?> fields && now instanceof Map<?, ?> present) {
            fields.forEach(
                    (key, value) -> {
                        if (!CHANGEABLE.contains(key.toString())) {
                            checkKept(value, present.get(key), place + " " + key);
                        }
                    });
        } else if (then instanceof List<?> items && now instanceof List<?> present) {
            assertThat(present).as(place).hasSameSizeAs(items);
            for (int at = 0; at < items.size(); at++) {
                checkKept(items.get(at), present.get(at), place + " " + at);
            }
        } else {
            assertThat(now).as(place).isEqualTo(then);
        }
    }
}
