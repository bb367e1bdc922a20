package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;

import dev.berth.cli.endtoend.DescribedApi.Value;
import dev.berth.portal.web.Visitor;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Whatever is booked, run, cancelled or drained, the pages, the API and the commands say the same.
 */
final class AgreementIT {
    private static final long SEED = Long.getLong("berth.seed", 1);
    private static final int STEPS = 40;
    private static final int MOST_LOOKS = 100;
    private static final String CLUSTER =
            """
            hosts:
              - name: n[1-2]
                cores_per_socket: 16
                memory: 64G
                devices: [{kind: gpu, count: 3, model: A30, memory: 24G, shards: 4}, {kind: nic, model: ConnectX-6}]
            """;
    private static final List<String> REQUESTS =
            List.of("--gpus=1", "--gpus=2", "--gpus=3", "--gres=gpu:1,nic:1", "--gpu-share=0.5");
    private static final Pattern HOLDER = Pattern.compile("(?<=, )(job|lease) \\w+");
    private static final Pattern TILE = Pattern.compile("<[^<>]* data-device=\"[^<>]*>");

    /**
     * @param holders as "job 12" and "lease demo"
     */
    private record Gpu(String state, Set<String> holders) {}

    private record Sight(Map<String, Gpu> gpus, String verdict) {}

    @RegisterExtension final Lab lab = new Lab();
    private final Random random = new Random(SEED);
    private final List<String> jobs = new ArrayList<>();
    private final List<String> leases = new ArrayList<>();
    private final List<String> drained = new ArrayList<>();
    private final List<String> story = new ArrayList<>();
    private DescribedApi api;

    @BeforeEach
    void start() {
        lab.write("cluster.yaml", CLUSTER);
        lab.output("berth up --cluster cluster.yaml");
        api = new DescribedApi(lab);
    }

    @Test
    void pagesApiAndCommandsAgreeAfterEveryStep() {
        Set<String> met = new TreeSet<>();
        for (int step = 0; step < STEPS; step++) {
            act("lease" + step);
            Sight sight = agreed(random.nextInt(10) == 0 ? "--gpus=4" : any(REQUESTS));
            assertThat(sight.gpus())
                    .hasSize(6)
                    .allSatisfy(
                            (name, gpu) ->
                                    assertThat(gpu.state().equals("fenced"))
                                            .as("%s after %s", name, story)
                                            .isEqualTo(drained.contains(name)));
            sight.gpus().values().forEach(gpu -> met.add(gpu.state()));
            met.add(sight.verdict());
        }
        assertThat(met)
                .contains("free", "shared", "busy", "leased", "fenced", "now", "later", "never");
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String takeAny(List<String> choices) {
        return choices.remove(random.nextInt(choices.size()));
    }

    private void act(String newLease) {
        boolean byApi = random.nextBoolean();
        // What is taken is given back sooner the more there is, so the cluster is neither always
        // full nor empty.
        switch (random.nextInt(3)) {
            case 0 -> {
                if (random.nextInt(4) < leases.size()) {
                    end(byApi, "/leases/", "berth lease release ", takeAny(leases));
                } else {
                    book(
                            byApi,
                            newLease,
                            any(REQUESTS)
                                    + any(
                                            List.of(
                                                    " -t 2h",
                                                    " -t 2h --wait",
                                                    " -t 2h --start=+30m")));
                }
            }
            case 1 -> {
                if (random.nextInt(4) < jobs.size()) {
                    end(byApi, "/jobs/", "berth cancel --now ", takeAny(jobs));
                } else {
                    submit(byApi, any(REQUESTS) + any(List.of(" -t 10", " -t 1h")));
                }
            }
            default -> {
                String gpu = "n" + (1 + random.nextInt(2)) + ":gpu" + random.nextInt(3);
                if (drained.contains(gpu) || random.nextInt(2) < drained.size()) {
                    command("berth resume " + takeAny(drained));
                } else {
                    drained.add(gpu);
                    command("berth drain " + gpu + " --reason=fan");
                }
            }
        }
    }

    private String command(String line) {
        story.add(line);
        return lab.output(line);
    }

    private void end(boolean byApi, String path, String command, String name) {
        if (byApi) {
            story.add("DELETE " + path + name);
            api.call(200, "DELETE", path + name, "");
        } else {
            command(command + name);
        }
    }

    private void book(boolean byApi, String name, String flags) {
        story.add("book " + name + " " + flags);
        int status =
                byApi
                        ? api.send(
                                        "POST",
                                        "/leases",
                                        "{\"name\": \""
                                                + name
                                                + "\", \"flags\": \""
                                                + flags
                                                + "\"}")
                                .statusCode()
                        : lab.run("berth lease create " + name + " " + flags).status();
        assertThat(status).as("%s", story).isIn(byApi ? List.of(201, 409) : List.of(0, 3));
        if (status == 201 || status == 0) {
            leases.add(name);
        }
    }

    private void submit(boolean byApi, String flags) {
        story.add("submit " + flags);
        jobs.add(
                byApi
                        ? api.post(
                                        201,
                                        "/jobs",
                                        Map.of(
                                                "script",
                                                "#!/bin/sh\nexec sleep 600",
                                                "flags",
                                                flags + " -o none"))
                                .text("id")
                        : lab.output("berth submit -o none " + flags + " sleep 600"));
    }

    /**
     * A cancelled job takes a moment to go, so only looks between which nothing changed are
     * compared.
     */
    private Sight agreed(String request) {
        String probe = request + " --time=1h";
        for (int look = 0; look < MOST_LOOKS; look++) {
            String before = revision();
            Sight pages =
                    new Sight(
                            tiles(api.web.get("/")),
                            verdict(api.web.get("/fit?request=" + Visitor.encode(probe))));
            Sight calls =
                    new Sight(
                            gpus(api.get("/hosts")),
                            api.post(200, "/place", Map.of("flags", probe)).text("verdict"));
            List<String> lines =
                    lab.run("berth hosts --json; berth place --json " + probe)
                            .output()
                            .lines()
                            .toList();
            Sight commands =
                    new Sight(
                            gpus(Value.parse(lines.get(0))),
                            Value.parse(lines.get(1)).text("verdict"));
            if (before.equals(revision())) {
                assertThat(List.of(pages, calls))
                        .as("seed %d, %s after %s", SEED, probe, story)
                        .containsOnly(commands);
                return commands;
            }
        }
        throw new AssertionError("the cluster never came to rest after " + story);
    }

    private String revision() {
        return api.send("GET", "/jobs?limit=1&state=running", "")
                .headers()
                .firstValue("Berth-Revision")
                .orElseThrow();
    }

    private static String verdict(String page) {
        return Pattern.compile("class=\"verdict\">(?:Fits )?(now|later|Never)")
                .matcher(page)
                .results()
                .map(found -> found.group(1).toLowerCase(Locale.ROOT))
                .findFirst()
                .orElse(page);
    }

    private static String attribute(String html, String name) {
        return Pattern.compile(" " + name + "=\"([^\"]*)\"")
                .matcher(html)
                .results()
                .map(found -> found.group(1))
                .findFirst()
                .orElse("");
    }

    private static Map<String, Gpu> tiles(String page) {
        Map<String, Gpu> gpus = new TreeMap<>();
        for (String host : page.split("<article", -1)) {
            TILE.matcher(host)
                    .results()
                    .map(MatchResult::group)
                    .filter(tile -> attribute(tile, "data-device").startsWith("gpu"))
                    .forEach(
                            tile ->
                                    gpus.put(
                                            attribute(host, "data-host")
                                                    + ":"
                                                    + attribute(tile, "data-device"),
                                            new Gpu(
                                                    attribute(tile, "data-state"),
                                                    HOLDER.matcher(attribute(tile, "title"))
                                                            .results()
                                                            .map(MatchResult::group)
                                                            .collect(Collectors.toSet()))));
        }
        return gpus;
    }

    private static Map<String, Gpu> gpus(Value listing) {
        Map<String, Gpu> gpus = new TreeMap<>();
        for (Value host : listing.list("hosts")) {
            for (Value device : host.list("devices")) {
                String name = device.text("name");
                if (device.text("kind").equals("gpu")) {
                    Set<String> running =
                            holders(host, "jobs", name, job -> "job " + job.text("id"));
                    Set<String> booked =
                            holders(host, "leases", name, lease -> "lease " + lease.text("name"));
                    double free = Double.parseDouble(device.text("free"));
                    String state =
                            host.texts("out_of_service", "device").contains(name)
                                    ? "fenced"
                                    : free == 1
                                            ? "free"
                                            : free > 0
                                                    ? "shared"
                                                    : booked.isEmpty() ? "busy" : "leased";
                    gpus.put(
                            host.text("name") + ":" + name,
                            new Gpu(state, Sets.union(running, booked)));
                }
            }
        }
        return gpus;
    }

    private static Set<String> holders(
            Value host, String key, String device, Function<Value, String> name) {
        return host.list(key).stream()
                .filter(holder -> holder.texts("devices").contains(device))
                .map(name)
                .collect(Collectors.toSet());
    }
}
