package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives Berth the command lines that a real Slurm was given, on the same hosts, and compares the
 * answers.
 */
class BesideSlurmIT {
    private static final Path FILES = Lab.CHECKOUT.resolve("cli/src/test/resources/beside-slurm");

    @RegisterExtension final Lab lab = new Lab();

    /** A command line, why Berth differs if it does, and the marked lines of an answer. */
    private record Entry(String command, List<String> reasons, List<String> answer) {
        static List<Entry> read(String text) {
            List<Entry> entries = new ArrayList<>();
            for (String line : text.lines().toList()) {
                if (line.startsWith("$")) {
                    entries.add(new Entry(line, new ArrayList<>(), new ArrayList<>()));
                } else if (line.startsWith("~")) {
                    entries.getLast().reasons().add(line);
                } else if (!line.isEmpty() && !line.startsWith("#")) {
                    entries.getLast().answer().add(line);
                }
            }
            return entries;
        }

        /** After a failure, Berth explains below the first line of the errors. */
        List<String> compared() {
            boolean failed = answer.stream().anyMatch(line -> line.startsWith("?"));
            List<String> lines = new ArrayList<>();
            for (String line : answer) {
                if (!(failed
                        && line.startsWith("!")
                        && !lines.isEmpty()
                        && lines.getLast().startsWith("!"))) {
                    lines.add(line);
                }
            }
            return lines;
        }
    }

    @Test
    void berthAnswersAsSlurmDidOrDiffersAsListed() throws IOException {
        List<Entry> table = Entry.read(Files.readString(FILES.resolve("commands.txt")));
        List<Entry> slurm = Entry.read(Files.readString(FILES.resolve("slurm-22.05.txt")));
        assertThat(slurm.stream().map(Entry::command))
                .as("the table has changed; record again with scripts/slurm-transcript")
                .containsExactlyElementsOf(table.stream().map(Entry::command).toList());

        lab.output("berth up --cluster '" + FILES.resolve("slurm.conf") + "'");
        List<Entry> berth =
                Entry.read(
                        lab.output(
                                "'"
                                        + Lab.CHECKOUT.resolve("scripts/slurm-transcript")
                                        + "' '"
                                        + FILES.resolve("commands.txt")
                                        + "'"));

        assertThat(berth).hasSameSizeAs(table);
        SoftAssertions softly = new SoftAssertions();
        for (int at = 0; at < table.size(); at++) {
            Entry listed = table.get(at);
            List<String> expected = slurm.get(at).compared();
            if (!listed.reasons().isEmpty()) {
                softly.assertThat(listed.compared())
                        .as("%s is listed as different", listed.command())
                        .isNotEqualTo(expected);
                expected = listed.compared();
            }
            softly.assertThat(berth.get(at).compared())
                    .as("%s", listed.command())
                    .isEqualTo(expected);
        }
        softly.assertAll();
    }

    /** What a shared Slurm cannot be asked to show: a drain, and accounting. */
    @Test
    void hostsDrainAndAccountsKeepOnlyTheLatestRun() {
        lab.up();
        lab.output("scontrol update NodeName=n2 State=DOWN Reason='bad fan'");
        assertThat(lab.output("scontrol -o show node n2"))
                .contains(" State=IDLE+DRAIN ")
                .contains("Reason=")
                .endsWith("bad fan");
        lab.output("scontrol update NodeName=n2 State=RESUME");
        assertThat(lab.output("sinfo -ho %T")).isEqualTo("idle");

        String job =
                lab.submit(
                        "-a 7 --wrap='srun true; [ -e again ] || { srun true; touch again; scontrol"
                                + " requeue $SLURM_JOB_ID; sleep 60; }'");
        lab.await("[ \"$(sacct -nXP -o State -j " + job + "_7)\" = COMPLETED ]");
        assertThat(
                        lab.output("sacct -nP -o JobID,JobIDRaw,Restarts -j " + job)
                                .replace(job + "_", "A_")
                                .lines())
                .containsExactly(
                        "A_7|" + job + "|1",
                        "A_7.batch|" + job + ".batch|",
                        "A_7.0|" + job + ".0|");
    }
}
