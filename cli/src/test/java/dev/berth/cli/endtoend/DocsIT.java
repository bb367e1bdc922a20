package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.berth.cli.docs.Page;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Runs the commands that the README and the manual show. Pages share one instance on
 * examples/lab.yaml, except those that start or stop their own. {@code BERTH_DOCS=leases} chooses
 * pages by name.
 */
final class DocsIT {
    @RegisterExtension final Lab lab = new Lab();

    private final ExecutorService sharing = Executors.newSingleThreadExecutor();
    private final ExecutorService apart = Executors.newSingleThreadExecutor();

    @AfterEach
    void finish() {
        sharing.close();
        apart.close();
    }

    @TestFactory
    List<DynamicTest> examplesDoWhatThePagesSay() throws IOException {
        String chosen = System.getenv().getOrDefault("BERTH_DOCS", "");
        Future<?> up =
                sharing.submit(
                        () ->
                                lab.output(
                                        "berth up --cluster '"
                                                + Lab.CHECKOUT
                                                + "/examples/lab.yaml'"));
        List<DynamicTest> tests = new ArrayList<>();
        for (Page page : Page.all()) {
            if (page.examples().isEmpty() || !page.name().matches(".*(" + chosen + ").*")) {
                continue;
            }
            Reader reader = new Reader(lab, page);
            Future<List<String>> faults =
                    (reader.hasOwnInstance() ? apart : sharing).submit(reader::follow);
            tests.add(
                    dynamicTest(
                            page.name(),
                            () -> {
                                up.get();
                                assertThat(String.join("\n\n", faults.get()))
                                        .withFailMessage(
                                                "%s\n\n%s",
                                                String.join("\n\n", faults.get()), Page.HOW_TO_MEND)
                                        .isEmpty();
                            }));
        }
        return tests;
    }
}
