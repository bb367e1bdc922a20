package dev.berth.cli.simulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.Foreground;
import dev.berth.cli.place.PlaceCommand;
import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Screen;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.tree.Node;
import dev.berth.formats.tree.Trees;
import dev.berth.placement.hardware.IdSet;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.Collectors;

class SimulateCommandTest {
    private static final String HEADINGS = "JobID|Submit|ElapsedRaw|Timelimit|AllocTRES\n";

    private final Map<String, String> files = new HashMap<>();
    private final StringBuilder output = new StringBuilder();
    private final StringBuilder errors = new StringBuilder();
    private String opened = "";

    @BeforeEach
    void describeClusters() throws IOException {
        for (String name : List.of("lab.yaml", "more-gpus.yaml", "week.sacct")) {
            files.put(name, Files.readString(Path.of("../examples", name)));
        }
        files.put(
                "four",
                """
                hosts:
                  - {name: a, sockets: 1, cores_per_socket: 8, memory: 64G, devices: [{kind: gpu, count: 4}],
                     links: [{between: [gpu0, gpu1], link: PIX}, {between: [gpu2, gpu3], link: PIX}]}
                """);
    }

    private static <T> T fake(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private String run(Command command, String line) {
        output.setLength(0);
        Foreground streams =
                fake(
                        Foreground.class,
                        (_, method, arguments) -> {
                            if (method.getName().equals("open")) {
                                opened = (String) arguments[1];
                                return files.put(opened, "");
                            }
                            return files.merge(
                                    opened,
                                    ((ByteString) arguments[1]).toStringUtf8(),
                                    String::concat);
                        });
        Caller caller =
                fake(
                        Caller.class,
                        (_, method, arguments) ->
                                switch (method.getName()) {
                                    case "timeZone" -> ZoneOffset.UTC;
                                    case "print" -> output.append(arguments[0]);
                                    case "printError" -> errors.append(arguments[0]);
                                    case "readFile" -> file((String) arguments[0]).getBytes(UTF_8);
                                    case "terminalColumns" -> OptionalInt.empty();
                                    case "screen" -> Screen.PIPE;
                                    case "show" -> output.append(arguments[0]);
                                    case "foreground" -> streams;
                                    case "flush", "requireOwnProcess" -> null;
                                    default -> throw new AssertionError(method);
                                });
        assertThat(command.run(caller, ShellWords.split(line))).isZero();
        return output.toString();
    }

    private String file(String name) {
        return Objects.requireNonNull(files.get(name), name);
    }

    private String simulate(String line) {
        return run(new SimulateCommand(), line);
    }

    private static Node child(Node map, String key) {
        return map.entries().stream()
                .filter(entry -> entry.key().equals(key))
                .findFirst()
                .orElseThrow();
    }

    /** The plain values of each variant. */
    private List<Map<String, String>> variants(String line) {
        return child(Trees.readJson(simulate(line + " --json"), "").orElseThrow(), "variants")
                .list()
                .stream()
                .map(
                        variant ->
                                variant.entries().stream()
                                        .filter(Node::isScalar)
                                        .collect(Collectors.toMap(Node::key, Node::text)))
                .toList();
    }

    /** Each job is its arrival, its length, its limit, its CPUs and its GPUs. Times are seconds. */
    private void trace(String... jobs) {
        StringBuilder text = new StringBuilder(HEADINGS);
        for (int at = 0; at < jobs.length; at++) {
            String[] job = jobs[at].split(" ", -1);
            text.append(
                    "%d|%d|%s|%ss|node=1,cpu=%s,gres/gpu=%s\n"
                            .formatted(
                                    at + 1,
                                    1_000_000_000 + Integer.parseInt(job[0]),
                                    job[1],
                                    job[2],
                                    job[3],
                                    job[4]));
        }
        files.put("trace", text.toString());
    }

    @Test
    void givesTheFiguresThatCanBeWorkedOutByHand() {
        // The second waits 80 s for the first, with one GPU free that is too few for it.
        trace("0 100 1000 1 3", "20 50 1000 1 2");
        assertThat(variants("trace --cluster four").getFirst())
                .containsAllEntriesOf(
                        Map.of(
                                "started", "2",
                                "gpu_allocation_mean_percent", "75",
                                "gpu_allocation_final_percent", "75",
                                "wait_mean_seconds", "40",
                                "wait_median_seconds", "0",
                                "wait_p95_seconds", "80",
                                "last_end_seconds", "150",
                                "stranded_gpus_mean", "0",
                                "load_percent", "500"));
        assertThat(errors.toString()).startsWith("berth: simulating 2 jobs in 1 run\n");
    }

    @Test
    void timeLimitsEndJobsAndLetShortOnesBackfill() {
        // The third ends before the second's planned start. The fourth would not.
        trace("0 500 100 1 2", "1 10 100 1 4", "2 10 20 1 1", "3 10 600 1 1");
        assertThat(variants("trace --cluster four").getFirst())
                .containsEntry("timed_out", "1")
                .containsEntry("wait_mean_seconds", "51.5")
                .containsEntry("last_end_seconds", "120");
    }

    @Test
    void aSitesPrologAndEpilogTakeNoTime() {
        trace("0 500 100 1 2", "1 10 100 1 4");
        files.put("scripts", "settings: {prolog: /bin/true, epilog: /bin/true}");
        assertThat(variants("trace --cluster four --with scripts"))
                .hasSize(2)
                .allSatisfy(
                        figures -> assertThat(figures).containsEntry("last_end_seconds", "110"));
    }

    @Test
    void gpusOnAHostWithNoCpusLeftAreStranded() {
        trace("0 100 1000 8 1", "50 10 1000 1 0");
        assertThat(variants("trace --cluster four").getFirst())
                .containsEntry("stranded_gpus_mean", "3")
                .containsEntry("starved_gpus_mean", "3");
    }

    @Test
    void gpusThatAWaitingJobCannotReachAreStranded() {
        files.put("two", "hosts: [{name: 'n[1-2]', devices: [{kind: gpu, count: 3}]}]");
        files.put("lines", "--gpus=2\n--gpus=2\n--gpus=2\n");
        assertThat(variants("lines --cluster two").getFirst())
                .containsEntry("dropped", "1")
                .containsEntry("stranded_gpus_final", "2")
                .containsEntry("starved_gpus_final", "0");
    }

    @Test
    void countsThePairsThatMissTheBestLink() {
        files.put("lines", "--gpus=1\n--gpus=2\n");
        assertThat(variants("lines --cluster four --policy berth --policy lowest-index"))
                .extracting(figures -> figures.get("name") + " " + figures.get("missed_best_link"))
                .containsExactly("berth 0", "lowest-index 1");
    }

    @Test
    void saysWhyAJobCouldNeverRun() {
        trace("0 10 20 1 1", "1 10 20 1 5", "2 10 20 1 5");
        assertThat(simulate("trace --cluster four"))
                .containsPattern("could never run +2\n")
                .contains(
                        "2 jobs could never run, such as 2 (--cpus-per-task=1 --gpus=5 --time=20s):"
                                + " ");
    }

    @Test
    void everyClusterGetsTheSameArrivals() {
        assertThat(
                        variants(
                                "week.sacct --cluster lab.yaml --load=70% --with more-gpus.yaml"
                                        + " --instead lab.yaml --set fair_share_weight=0"))
                .extracting(
                        figures ->
                                figures.get("name")
                                        + " "
                                        + figures.get("gpus")
                                        + " "
                                        + figures.get("load_percent"))
                .containsExactly(
                        "lab.yaml 10 70",
                        "with more-gpus.yaml 14 50",
                        "lab.yaml 10 70",
                        "fair_share_weight=0 10 70");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--load=120%", "--fill=130% --seeds=3"})
    void theSameInputsGiveTheSameOutput(String flags) {
        String line = "week.sacct --cluster lab.yaml --policy berth,best-fit --json " + flags;
        assertThat(simulate(line)).isEqualTo(simulate(line));
    }

    @ParameterizedTest
    @CsvSource({"berth, once", "berth, 300%", "best-fit, 300%", "lowest-index, 300%"})
    void aFillPlacesEachJobWherePlaceDoes(String policy, String fill) {
        List<String> shapes =
                List.of(
                        "--gpus=1 -c4 --mem=40G",
                        "--gpus=1 -c24",
                        "--gpus=2 -c8 --time=1h",
                        "--gpus=4",
                        "-c16 --mem=100G",
                        "--gpu-share=0.3 -c2",
                        "--gpu-share=0.55",
                        "--gpus=2 --gpu-link=NV",
                        "-N2 --gpus-per-node=1",
                        "--gpus=9",
                        "--gpus=h100:1",
                        "--gpu-link=NV",
                        "--gres=gpu:1,nic:1",
                        "--exclusive");
        Random random = new Random(1);
        files.put(
                "lines",
                random.ints(200, 0, shapes.size())
                        .mapToObj(shapes::get)
                        .collect(Collectors.joining("\n")));
        files.put(
                "large",
                file("lab.yaml").replace("01-02", "01-24")
                        + "settings: {placement: "
                        + policy
                        + "}\n");
        Map<String, String> figures =
                variants("lines --cluster large --requests used --fill=" + fill).getFirst();
        List<String> simulated =
                file("used").lines().map(line -> line.substring(line.indexOf("# ") + 2)).toList();

        PlaceCommand place =
                new PlaceCommand(
                        _ -> {
                            throw new AssertionError("it needs no instance");
                        });
        List<Node> answers =
                run(
                                place,
                                "--cluster large --brief --json --jobs "
                                        + (fill.equals("once") ? "lines" : "used"))
                        .lines()
                        .map(answer -> Trees.readJson(answer, "").orElseThrow())
                        .toList();

        assertThat(simulated).isEqualTo(answers.stream().map(SimulateCommandTest::where).toList());
        List<String> verdicts =
                answers.stream().map(answer -> child(answer, "verdict").text()).toList();
        assertThat(verdicts).contains("now", "later", "never", "invalid");
        assertThat(figures)
                .containsEntry("started", Integer.toString(Collections.frequency(verdicts, "now")))
                .containsEntry(
                        "dropped", Integer.toString(Collections.frequency(verdicts, "later")));
    }

    private static String where(Node answer) {
        if (!child(answer, "verdict").text().equals("now")) {
            return "not placed";
        }
        List<String> hosts = new ArrayList<>();
        for (Node host : child(answer, "hosts").list()) {
            IdSet cpus =
                    IdSet.copyOf(
                            child(host, "cpus").list().stream()
                                    .map(cpu -> cpu.integer(0, 999))
                                    .toList());
            List<String> devices = child(host, "devices").list().stream().map(Node::text).toList();
            hosts.add(
                    (child(host, "name").text() + " cpus " + cpus + " " + String.join(",", devices))
                            .strip());
        }
        return String.join("; ", hosts);
    }

    @Test
    void thePageStandsAloneAndKeepsTextAsText() {
        files.put("<b>&", file("week.sacct"));
        files.put("<script>", file("more-gpus.yaml"));
        simulate("'<b>&' --cluster lab.yaml --with '<script>' --html page");
        assertThat(file("page"))
                .contains(
                        "Simulation of &lt;b&gt;&amp;",
                        "with &lt;script&gt;",
                        "<polyline",
                        "prefers-color-scheme")
                .doesNotContain("<script", "<b>", "http:", "https:", "NaN", "Infinity");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    --fill=1.3              | give a percentage
                    --fill=130% --load=80%  | give --fill or --load
                    --seeds=3               | only a fill is shuffled
                    --policy=bestfit        | --policy: placement: unknown
                    --set preemptoin=true   | preemption
                    --set preemption        | a setting and its value
                    --requests=used         | writes out a fill
                    --html=week.sacct       | would write over
                    four                    | is a second trace
                    """)
    void refusesBadFlags(String flags, String advice) {
        assertThatThrownBy(() -> simulate("week.sacct --cluster lab.yaml " + flags))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(advice);
    }
}
