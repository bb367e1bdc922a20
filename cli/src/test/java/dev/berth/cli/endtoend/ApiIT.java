package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.endtoend.DescribedApi.Value;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The REST API and the metrics, as a program uses them. */
final class ApiIT {
    private static final String TESTBED =
            """
            hosts:
              - name: plain[1-2]
                site: west
                cores_per_socket: 16
                memory: 64G
                disk: 1T
                devices: [{kind: gpu, model: A30}, {kind: nic, model: ConnectX-5}]
              - name: smart
                site: east
                cores_per_socket: 16
                memory: 64G
                disk: 1T
                devices: [{kind: gpu, model: A30}, {kind: nic, model: ConnectX-6}]
            """;
    private static final String SLEEP = "#!/bin/sh\nexec sleep 600\n";

    @RegisterExtension final Lab lab = new Lab();

    private DescribedApi up() {
        lab.write("cluster.yaml", TESTBED);
        lab.output("berth up --cluster cluster.yaml");
        return new DescribedApi(lab);
    }

    private String submit(DescribedApi api, String flags) {
        return api.post(201, "/jobs", Map.of("script", SLEEP, "flags", flags + " -o none"))
                .text("id");
    }

    private Value printed(String command) {
        return Value.parse(lab.run(command + " --json").output());
    }

    @Test
    void everyRouteAnswersAsItsCommandDoesAndAsIsDescribed() {
        DescribedApi api = up();
        api.get("/openapi.json");
        String done =
                api.post(
                                201,
                                "/jobs",
                                Map.of(
                                        "script",
                                        "\ufeff#!/bin/sh\n"
                                            + "#SBATCH -J inner -o said\n"
                                            + "echo \"$1 $WHO $USER $SLURM_JOB_NAME $(command -v"
                                            + " srun)\"\n",
                                        "flags",
                                        List.of("--chdir", lab.folder().toString(), "-J", "<b> é"),
                                        "arguments",
                                        List.of("two words"),
                                        "environment",
                                        Map.of("WHO", "me")))
                        .text("id");
        lab.awaitEnd(done);
        assertThat(lab.output("cat said"))
                .startsWith("two words me " + lab.output("id -un") + " <b> é /")
                .endsWith("berth/compat/bin/srun");
        assertThat(api.get("/jobs/" + done)).isEqualTo(printed("berth jobs " + done).at("jobs", 0));
        api.call(409, "GET", "/jobs/" + done + "/why", "");

        String running = submit(api, "--gpus=1 --mem=1G -w plain1 -t 2h");
        String waiting = submit(api, "--gpus=1 -w plain1 -t 1h");
        String held = submit(api, "--hold --array=1-5");
        for (String job : List.of(running, waiting, held)) {
            assertThat(api.get("/jobs/" + job + "/why")).isEqualTo(printed("berth why " + job));
        }
        assertThat(api.get("/jobs/" + waiting))
                .isEqualTo(printed("berth jobs " + waiting).at("jobs", 0));
        assertThat(api.get("/jobs?state=running").texts("jobs", "id")).containsExactly(running);
        assertThat(api.get("/jobs?array=" + held).texts("jobs", "indices")).containsExactly("1-5");
        assertThat(api.get("/jobs?user=nobody-here").list("jobs")).isEmpty();

        String smart = "--gres=gpu:1,nic:ConnectX-6:1 --time=6h";
        assertThat(
                        api.post(200, "/when", Map.of("flags", smart))
                                .text("slots", 0, "hosts", 0, "name"))
                .isEqualTo("smart");
        assertThat(api.post(201, "/leases", Map.of("name", "first", "flags", smart)).text("state"))
                .isEqualTo("active");
        assertThat(
                        api.post(409, "/leases", Map.of("name", "second", "flags", smart))
                                .text("answer", "later", "hosts", 0, "name"))
                .isEqualTo("smart");
        assertThat(
                        api.post(
                                        201,
                                        "/leases",
                                        Map.of(
                                                "name",
                                                "second",
                                                "flags",
                                                smart + " --within=7h --wait"))
                                .text("place_in_line"))
                .isEqualTo("1");
        assertThat(
                        api.call(200, "PATCH", "/leases/first", "{\"time\": \"+2h\"}")
                                .text("length_seconds"))
                .isEqualTo("28800");
        assertThat(api.get("/leases/first")).isEqualTo(printed("berth lease show first"));
        assertThat(api.get("/leases")).isEqualTo(printed("berth lease list"));
        assertThat(api.get(api.get("/leases?limit=1").text("next")).texts("leases", "name"))
                .containsExactly("second");

        lab.output("berth drain plain2:nic0 --reason=cable");
        assertThat(api.get("/hosts")).isEqualTo(printed("berth hosts"));
        assertThat(api.get("/hosts/smart")).isEqualTo(printed("berth hosts smart").at("hosts", 0));
        assertThat(api.get("/hosts?site=west&state=in+use").texts("hosts", "name"))
                .containsExactly("plain1");
        assertThat(api.get("/hosts?fits=--gpus=1").texts("hosts", "name"))
                .containsExactly("plain2");
        assertThat(api.get(api.get("/hosts?limit=2").text("next")).texts("hosts", "name"))
                .containsExactly("smart");
        for (String flags : List.of("--gpus=1", smart, "--site=west " + smart)) {
            assertThat(api.post(200, "/place", Map.of("flags", flags)))
                    .isEqualTo(printed("berth place " + flags));
        }

        assertThat(api.web.get("/metrics").lines())
                .contains(
                        "berth_jobs{state=\"pending\"} 6.0",
                        "berth_jobs{state=\"running\"} 1.0",
                        "berth_jobs_submitted_total 8.0",
                        "berth_jobs_ended_total{state=\"completed\"} 1.0",
                        "berth_gpus{model=\"A30\",state=\"held\"} 2.0",
                        "berth_gpus{model=\"A30\",state=\"free\"} 1.0",
                        "berth_hosts{state=\"leased\"} 1.0",
                        "berth_leases{state=\"waiting\"} 1.0",
                        "# TYPE berth_oldest_wait_seconds gauge",
                        "# TYPE jvm_memory_used_bytes gauge");
        assertThat(api.web.bare("GET", "/metrics", "").statusCode()).isEqualTo(401);

        for (int twice = 0; twice < 2; twice++) {
            assertThat(api.call(200, "DELETE", "/jobs/" + held, "").text("state"))
                    .isEqualTo("cancelled");
            assertThat(api.call(200, "DELETE", "/leases/first", "").text("state"))
                    .isEqualTo("ended");
        }
        assertThat(api.web.get("/metrics"))
                .contains("berth_jobs_ended_total{state=\"cancelled\"} 5.0");
        assertThat(api.untried()).isEmpty();
    }

    @Test
    void aWalkMeetsEachJobOnceWhileOthersComeAndGo() {
        DescribedApi api = up();
        List<String> made = new ArrayList<>();
        for (int count = 0; count < 7; count++) {
            made.add(submit(api, "--hold"));
        }
        List<String> met = new ArrayList<>();
        Value page = api.get("/jobs?limit=3");
        while (page.has("next")) {
            met.addAll(page.texts("jobs", "id"));
            api.call(200, "DELETE", "/jobs/" + met.getLast(), "");
            made.add(submit(api, "--hold"));
            page = api.get(page.text("next"));
        }
        met.addAll(page.texts("jobs", "id"));
        assertThat(met).isEqualTo(made);
        page = api.get("/jobs?limit=1&state=cancelled&ended_since=2020-01-01T00:00:00+02:00");
        assertThat(page.texts("jobs", "id")).containsExactly(made.get(2));
        page = api.get(page.text("next"));
        assertThat(page.texts("jobs", "id")).containsExactly(made.get(5));
        assertThat(page.has("next")).isFalse();
    }

    @Test
    void badInputGetsItsStatusAndTheLikelyFix() {
        DescribedApi api = up();
        record Case(int status, String method, String path, String body, String said) {}
        for (Case each :
                List.of(
                        new Case(400, "GET", "/jobs?limt=3", "", "did you mean limit?"),
                        new Case(400, "GET", "/jobs?limit=1001", "", "1 to 1000"),
                        new Case(400, "GET", "/jobs?user=a&user=b", "", "twice"),
                        new Case(400, "GET", "/jobs?state=runing", "", "did you mean running?"),
                        new Case(400, "GET", "/jobs?state=failed", "", "ended_since"),
                        new Case(400, "GET", "/jobs?cursor=x", "", "cursor"),
                        new Case(400, "GET", "/hosts?fits=--gpsu=1", "", "--gpus"),
                        new Case(404, "GET", "/jobs/99", "", "no job 99"),
                        new Case(404, "DELETE", "/jobs/99", "", "no job 99"),
                        new Case(404, "GET", "/hosts/none", "", "no host"),
                        new Case(404, "DELETE", "/leases/none", "", "no lease"),
                        new Case(404, "GET", "/nothing", "", "nothing is at"),
                        new Case(405, "PUT", "/jobs", "", ""),
                        new Case(400, "POST", "/place", "", "send a JSON object"),
                        new Case(400, "POST", "/place", "{\"flags\": ", "stops before its end"),
                        new Case(
                                400,
                                "POST",
                                "/place",
                                "{\"flag\": \"-c1\"}",
                                "did you mean flags?"),
                        new Case(400, "POST", "/place", "{\"flags\": {\"gpus\": 1}}", "flags"),
                        new Case(
                                400,
                                "POST",
                                "/place",
                                "{\"flags\": " + "[".repeat(10_000),
                                "nested too deeply"),
                        new Case(
                                413,
                                "POST",
                                "/place",
                                "{\"flags\": \"" + " ".repeat(256 << 10) + "\"}",
                                ""),
                        new Case(400, "POST", "/when", "{\"flags\": \"--gpus=1\"}", "--time"),
                        new Case(
                                400,
                                "POST",
                                "/leases",
                                "{\"name\": \"\", \"flags\": \"-t1\"}",
                                "name"),
                        new Case(400, "POST", "/jobs", "{\"script\": \"hostname\"}", "#!"),
                        new Case(
                                400,
                                "POST",
                                "/jobs",
                                "{\"script\": \"#!/bin/sh\", \"arguments\": [\"\\u0000\"]}",
                                "NUL"),
                        new Case(
                                422,
                                "POST",
                                "/jobs",
                                "{\"script\": \"#!/bin/sh\", \"flags\": \"--gpus=9\"}",
                                "GPU"),
                        new Case(
                                422,
                                "POST",
                                "/leases",
                                "{\"name\": \"a\", \"flags\": \"--gpus=9 -t1\"}",
                                "GPU"))) {
            assertThat(
                            api.call(each.status(), each.method(), each.path(), each.body())
                                    .text("detail"))
                    .contains(each.said());
        }
        assertThat(
                        api.call(200, "POST", "/place", "\ufeff{\"flags\":\r\n[\"-c1\"]}")
                                .text("verdict"))
                .isEqualTo("now");
    }

    @Test
    void theManualsPythonFindsAndBooksAGpuBesideASmartNic() throws IOException {
        Matcher code =
                Pattern.compile("(?s)```sh\n(export .*?)```.*?```python\n(.*?)```")
                        .matcher(Files.readString(Lab.CHECKOUT.resolve("docs/api.md")));
        assertThat(code.find()).isTrue();
        up();
        lab.write("book.py", code.group(2));
        assertThat(lab.output("export no_proxy=127.0.0.1\n" + code.group(1) + "python3 book.py"))
                .contains(
                        "\"verdict\":\"never\"",
                        "free now: ['smart']",
                        "slot: smart 2",
                        "lease: active ['smart']");
    }
}
