package dev.berth.formats.condor.classad;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.formats.BadInputException;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Each row is an ad, an expression, what HTCondor 25.14.1 answered, and a target ad. */
class RecordedCasesTest {
    @Test
    void agreesWithHtcondorOnEveryRow() throws IOException {
        List<String> rows;
        try (InputStream file =
                Objects.requireNonNull(getClass().getResourceAsStream("classad-cases.tsv"))) {
            rows = new String(file.readAllBytes(), StandardCharsets.UTF_8).lines().skip(1).toList();
        }
        List<String> disagreements = new ArrayList<>();
        for (String row : rows) {
            String[] fields = row.split("\t", -1);
            String answer = answer(ClassAd.parse(fields[0]), fields[1], ClassAd.parse(fields[3]));
            if (!answer.equals(fields[2])) {
                disagreements.add(fields[1] + " gave " + answer + ", not " + fields[2]);
            }
        }
        assertThat(rows).hasSize(329);
        assertThat(disagreements).isEmpty();
    }

    private static String answer(ClassAd my, String text, ClassAd target) {
        try {
            Value value = Expression.parse(text).evaluate(my, target);
            return Printer.print(Syntax.of(value), Printer.Style.SCIENTIFIC);
        } catch (BadInputException _) {
            return "SYNTAX_ERROR";
        }
    }
}
