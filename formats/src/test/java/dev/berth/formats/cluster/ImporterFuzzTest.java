package dev.berth.formats.cluster;

import static dev.berth.formats.cluster.ImporterSamples.exported;
import static dev.berth.formats.cluster.ImporterSamples.names;
import static dev.berth.formats.cluster.ImporterSamples.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.formats.BadInputException;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;

class ImporterFuzzTest {
    private static final int ROUNDS = Integer.getInteger("berth.fuzz.rounds", 100);
    private static final List<String> SPLINTERS =
            List.of(
                    "",
                    " ",
                    "\n",
                    "\t",
                    "-",
                    "-1",
                    "0",
                    ",",
                    "=",
                    ":",
                    "|",
                    "\"",
                    "<",
                    ">",
                    "[",
                    "]",
                    "{",
                    "}",
                    "&",
                    "X",
                    "N/A",
                    "null",
                    "70000",
                    "99999999999999999999",
                    "\u0663");

    @Test
    void everyImporterHasASample() throws IOException {
        List<String> texts = names().stream().map(ImporterSamples::text).toList();
        assertThat(Importers.ALL)
                .filteredOn(importer -> texts.stream().noneMatch(importer::recognises))
                .isEmpty();
    }

    @Test
    void aDamagedFileIsRefusedOrReadsBackTheSame() throws IOException {
        List<String> names = names();
        Map<String, String> faults = new TreeMap<>();
        for (String name : names) {
            String clean = text(name);
            for (int round = 0; round < ROUNDS; round++) {
                Random random = new Random(name.hashCode() * 31L + round);
                String damaged =
                        mutate(random.nextBoolean() ? clean : mutate(clean, random), random);
                String other = text(names.get(random.nextInt(names.size())));
                fault(round % 4 == 0 ? new String[] {damaged, other} : new String[] {damaged})
                        .ifPresent(fault -> faults.putIfAbsent(fault, name));
            }
        }
        assertThat(faults).isEmpty();
    }

    private static Optional<String> fault(String[] texts) {
        String first = null;
        try {
            first = exported(texts);
            return exported(first).equals(first)
                    ? Optional.empty()
                    : Optional.of("reads back differently: " + first);
        } catch (BadInputException refusal) {
            return first == null
                    ? Optional.empty()
                    : Optional.of("the export is refused: " + refusal.getMessage());
        } catch (RuntimeException crash) {
            return Optional.of(
                    crash
                            + " at "
                            + Arrays.stream(crash.getStackTrace())
                                    .filter(
                                            frame ->
                                                    frame.getClassName()
                                                            .startsWith("dev.berth.formats"))
                                    .findFirst());
        }
    }

    private static String mutate(String text, Random random) {
        int from = random.nextInt(text.length() + 1);
        int to = Math.min(text.length(), from + random.nextInt(6));
        List<String> lines = new ArrayList<>(List.of(text.split("\n", -1)));
        int line = random.nextInt(lines.size());
        String splinter = SPLINTERS.get(random.nextInt(SPLINTERS.size()));
        switch (random.nextInt(8)) {
            case 0 -> lines = List.of(text.substring(0, from));
            case 1 -> lines.remove(line);
            case 2 -> lines.add(line, lines.get(random.nextInt(lines.size())));
            case 3, 4, 5 ->
                    lines =
                            List.of(
                                    text.substring(0, from)
                                            + text.substring(from).replaceFirst("\\d+", splinter));
            default -> lines = List.of(text.substring(0, from) + splinter + text.substring(to));
        }
        return String.join("\n", lines);
    }
}
