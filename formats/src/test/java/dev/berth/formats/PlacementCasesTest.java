package dev.berth.formats;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.PlacementChecker;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Runs the tables of named cases. placement/cases.txt explains their form. */
class PlacementCasesTest {
    @TestFactory
    Stream<DynamicTest> cases() throws IOException {
        return table("cases.txt");
    }

    @TestFactory
    Stream<DynamicTest> ranking() throws IOException {
        return table("ranking.txt");
    }

    @TestFactory
    Stream<DynamicTest> layout() throws IOException {
        return table("layout.txt");
    }

    @TestFactory
    Stream<DynamicTest> hosts() throws IOException {
        return table("hosts.txt");
    }

    @TestFactory
    Stream<DynamicTest> defaults() throws IOException {
        return table("defaults.txt");
    }

    @TestFactory
    Stream<DynamicTest> invalid() throws IOException {
        return table("invalid.txt");
    }

    @TestFactory
    Stream<DynamicTest> explanations() throws IOException {
        return table("explanations.txt");
    }

    private static Stream<DynamicTest> table(String name) throws IOException {
        String table = new String(resource(name), UTF_8).replaceAll("(?m)^#.*\n", "");
        return Arrays.stream(table.strip().split("\n\n+"))
                .map(text -> text.lines().toList())
                .map(lines -> DynamicTest.dynamicTest(lines.getFirst(), () -> run(lines)));
    }

    private static void run(List<String> lines) throws IOException {
        String file = lines.getFirst().replaceFirst(".*: ", "") + ".yaml";
        ClusterView view = ClusterSources.read(List.of(Source.of(file, resource(file))));
        Placer placer = new Placer();
        for (String line : lines.subList(1, lines.size())) {
            List<String> parts = List.of(line.strip().split(" -> |; ", -1));
            boolean stays = !parts.getFirst().startsWith("try ");
            Request request = RequestFlags.parse(parts.getFirst().replaceFirst("^try ", ""));
            view = stays ? view.learn(request) : view;
            Answer answer = placer.explain(view, request);
            String where = lines.getFirst() + "\n" + line + "\n";
            assertThat(answer.verdict().name()).as(where).isEqualToIgnoringCase(parts.get(1));
            for (String fact : parts.subList(2, parts.size())) {
                String[] words = fact.split(" ", 2);
                String actual = PlacementFacts.describe(words[0], view, answer);
                if (words[0].equals("suggests")) {
                    assertThat(actual).as(where).containsIgnoringCase(words[1]);
                } else {
                    assertThat(actual).as(where).isIn(List.of(words[1].split(" or ", -1)));
                }
            }
            if (answer.placement().isPresent()) {
                Placement placement = answer.placement().get();
                assertThat(new PlacementChecker().violations(view, request, placement))
                        .as(where)
                        .isEmpty();
                view = stays ? view.take(placement) : view;
            }
        }
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream stream =
                PlacementCasesTest.class.getResourceAsStream("/placement/" + name)) {
            return stream.readAllBytes();
        }
    }
}
