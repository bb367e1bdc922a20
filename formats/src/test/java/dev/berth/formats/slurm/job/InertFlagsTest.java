package dev.berth.formats.slurm.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.formats.flags.Flag;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

class InertFlagsTest {
    /** The flags in the first column of the table under a heading. */
    private static List<String> documented(String heading) throws IOException {
        String page = Files.readString(Path.of("../docs/jobs.md"));
        String section = page.substring(page.indexOf("### " + heading)).split("\n#", 2)[0];
        return section.lines()
                .filter(line -> line.startsWith("| `"))
                .flatMap(
                        row ->
                                Pattern.compile("--[a-z-]+")
                                        .matcher(row.substring(0, row.indexOf('|', 1)))
                                        .results())
                .map(MatchResult::group)
                .toList();
    }

    @Test
    void theManualListsThemAll() throws IOException {
        assertThat(InertFlags.IGNORED.stream().map(Flag::dashed))
                .containsExactlyInAnyOrderElementsOf(documented("Ignored flags"));
        assertThat(InertFlags.REFUSED.stream().map(Flag::dashed))
                .containsExactlyInAnyOrderElementsOf(documented("Refused flags"));
    }
}
