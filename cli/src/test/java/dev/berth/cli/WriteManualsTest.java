package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.cli.packaging.Manuals;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.nio.file.Path;

class WriteManualsTest {
    @TempDir static Path tree;

    @BeforeAll
    static void write() throws IOException {
        new WriteManuals().write(tree, new Manuals("1.2.3", "2026-01-02"));
    }

    @Test
    void aPageHasTheHelpsPartsUnderTheUsualHeadings() {
        assertThat(tree.resolve("share/man/man1/berth-lease-create.1"))
                .content()
                .startsWith(".TH BERTH\\-LEASE\\-CREATE 1 2026-01-02 \"Berth 1.2.3\"")
                .containsSubsequence(
                        ".SH NAME\nberth\\-lease\\-create \\- Book",
                        ".SH SYNOPSIS\nberth lease create NAME",
                        ".SH DESCRIPTION",
                        ".SH EXAMPLES\n.nf\nberth lease create",
                        ".SH OPTIONS",
                        ".TP\n\\fB\\-G, \\-\\-gpus=[TYPE:]N\\fR\nGPUs in all; \\(aqa:1|b:2\\(aq");
    }

    @Test
    void aFlagsSecondLineStaysWithIt() {
        assertThat(tree.resolve("compat/share/man/man1/condor_q.1"))
                .content()
                .contains("r unevaluated, and between them");
    }

    @ParameterizedTest
    @CsvSource({
        "berth le, lease",
        "berth lease re, renew release",
        "berth project cr, create",
        "berth run --gpu-l, --gpu-link=",
        "berth lease create demo --with, --within=",
        "berth lease release --gpu, ''",
        "berth run le, ''",
        "sbatch --exclu, --exclusive --exclude=",
        "condor_q -be, -better-analyze",
        "condor_q -af, -af"
    })
    void bashCompletes(String typed, String offered) throws IOException {
        String script =
                """
                read -ra COMP_WORDS <<<"$0"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                source <(cat {.,compat}/share/bash-completion/completions/$COMP_WORDS 2>/dev/null)
                _berth_$COMP_WORDS "$COMP_WORDS" "${COMP_WORDS[-1]}"; echo "${COMPREPLY[*]}"
                """;
        Process bash =
                new ProcessBuilder("bash", "-c", script, typed)
                        .directory(tree.toFile())
                        .redirectErrorStream(true)
                        .start();
        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).strip())
                .isEqualTo(offered);
    }
}
