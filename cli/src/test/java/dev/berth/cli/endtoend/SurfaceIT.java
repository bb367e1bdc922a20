package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;

import dev.berth.cli.endtoend.DescribedApi.Value;
import dev.berth.cli.surface.Listing;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Lists what a real instance prints, posts, measures and tells its jobs. */
final class SurfaceIT {
    /** Objects whose keys are data. */
    private static final String FREE_KEYS = ".*\\.(memory_mib_by_numa_node|not_enforced)";

    private static final String SETTINGS =
            """
                  - {kind: nic, model: ConnectX-6, cpus: "0-3"}
                disk: 1T
                site: lab
            partitions: [{name: batch, default: true}]
            settings: {webhook: "http://127.0.0.1:PORT/"}
            """;

    @RegisterExtension final Lab lab = new Lab();
    private final Set<String> fields = new TreeSet<>();
    private final BlockingQueue<String> posts = new LinkedBlockingQueue<>();

    @Test
    void whatAnInstanceSaysIsAsListed() throws IOException, InterruptedException {
        HttpServer webhook =
                HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        webhook.createContext(
                "/",
                exchange -> {
                    try (exchange) {
                        posts.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
                        exchange.sendResponseHeaders(204, -1);
                    }
                });
        webhook.start();
        try {
            lab.write(
                    "cluster.yaml",
                    Lab.TWO_HOSTS
                            + SETTINGS.replace(
                                    "PORT", Integer.toString(webhook.getAddress().getPort())));
            lab.output("berth up --cluster cluster.yaml");
            setUpProjects();
            List<String> variables = runInALease();
            fillTheCluster();
            List<String> metrics = metrics();
            askTheRest();
            collectPosts();
            assertAll(
                    () -> Listing.named("json").check(fields),
                    () -> Listing.named("variables-set").check(variables),
                    () -> Listing.named("metrics").check(metrics));
        } finally {
            webhook.stop(0);
        }
    }

    private void setUpProjects() {
        lab.write(
                "accounts.cfg",
                "Cluster - 'lab'\n"
                        + "Parent - 'root'\n"
                        + "Account - 'old':QOS='long':MaxJobs=1\n"
                        + "Parent - 'old'\n"
                        + "User - 'ana':DefaultAccount='old'\n");
        ask("qos", "set urgent --priority=60 --max-time=4h");
        ask("qos", "list");
        ask(
                "project",
                "create vision --gpus=8 --cpus=64 --jobs=9 --booked-gpu-hours=900 --qos=urgent");
        ask(
                "project",
                "create course --members=ana --default-for=ana --restricted --grant=Component.GPU");
        ask("project list", "");
        ask("project remove", "course");
        ask("project import", "accounts.cfg --dry-run");
    }

    /** Returns the variables that a batch job and its step were given. */
    private List<String> runInALease() {
        ask(
                "lease",
                "create mine -A vision -w n1 -c8 --gres=gpu:2,nic:1 --mem=8G --tmp=1G --users=bo"
                        + " --time=1h");
        String first = lab.submit("--wrap='exit 3' -W || true");
        lab.write("job.sh", "#!/bin/sh\nenv >batch.env\nsrun --export=ALL env >step.env\n");
        lab.submit(
                "-W --export=NIL --array=1 --reservation=mine -A vision -q urgent -d afterany:"
                        + first
                        + " --ntasks-per-node=1 -n1 -c2 --gpus=1 --mem=1G -t 5 job.sh");
        return lab.output("cut -d= -f1 batch.env step.env")
                .lines()
                .filter(name -> !name.matches("PWD|OLDPWD|SHLVL|_"))
                .toList();
    }

    private void fillTheCluster() {
        ask("place", "-c2 --gpu-share=0.5 --mem=1G --tmp=1G --cpu-bind=sockets --mem-bind=local");
        ask("place", "--gpus=3 -N1");
        lab.submit("--reservation=mine -A vision --gpus=1 -t 30 --wrap='sleep 600'");
        ask("submit", "-w n2 --gpus=1 -t 30 --wrap='sleep 600'");
        String waiting = lab.submit("-w n2 --gpus=2 -t 30 --wrap=true");
        lab.await("[ $(squeue -h -t R | wc -l) = 2 ]");
        ask("why", waiting);
        ask("when", "--gpus=1 --time=1h");
        ask("when", "-w n1 --gpus=2 --time=1h --within=90m");
        ask("lease", "create no -A vision -w n1 --gpus=2 --time=1h --within=90m");
        ask("lease", "create next -A vision -w n1 --gpus=2 --time=1h --within=90m --wait");
        ask("lease", "show mine");
        ask("lease", "renew mine --time=+1m");
        ask("lease list", "");
        lab.output("berth drain n2:nic0 --reason=loose");
        ask("jobs", "--all");
        ask("hosts", "");
        ask("gpus", "");
    }

    private List<String> metrics() {
        Web web = new Web(lab);
        assertThat(web.bare("GET", "/health", "").statusCode()).isEqualTo(200);
        return Pattern.compile("(?m)^berth_\\w+(\\{.*})?")
                .matcher(web.get("/metrics"))
                .results()
                .map(sample -> sample.group().replaceAll("(?<!state)=\"[^\"]*\"", ""))
                .toList();
    }

    private void askTheRest() {
        ask("usage", "");
        ask("token", "--list");
        lab.write("slurm.conf", "NodeName=a CPUs=4 Gres=gpu:2\n");
        lab.write("gres.conf", "NodeName=a Name=gpu File=/dev/nvidia0\n");
        ask("doctor", "--cluster slurm.conf");
        lab.write(
                "trace",
                "JobID|Submit|Elapsed|ReqTRES\n"
                        + "1|2026-01-01T00:00:00|10:00|cpu=1,gres/gpu=2,node=1\n"
                        + "2|2026-01-01T00:01:00|10:00|cpu=1,gres/gpu=1,node=1\n"
                        + "3|2026-01-01T00:02:00|10:00|cpu=999,node=1\n");
        ask("simulate", "--cluster cluster.yaml trace");
    }

    /** Events come in order, so once the last is here all are. */
    private void collectPosts() throws InterruptedException {
        ask("lease", "release next");
        String post;
        do {
            post = posts.poll(1, TimeUnit.MINUTES);
            assertThat(post).isNotNull();
            describe("webhook ", Value.parse(post).raw());
        } while (!post.contains("lease.ended"));
    }

    private void ask(String command, String arguments) {
        Lab.Result result = lab.run("berth " + command + " " + arguments + " --json");
        assertThat(result.output()).as("%s %s: %s", command, arguments, result).startsWith("{");
        describe("berth " + command + " ", Value.parse(result.output()).raw());
    }

    private void describe(String place, Object value) {
        switch (value) {
            // Whether jobs can be confined depends on the machine; the API's list has these fields.
            case Map<?, ?> _ when place.endsWith(".confinement") -> fields.add(place + ": object");
            case Map<?, ?> map ->
                    map.forEach(
                            (key, field) ->
                                    describe(
                                            place + "." + (place.matches(FREE_KEYS) ? "*" : key),
                                            field));
            case List<?> items -> {
                fields.add(place + ": array");
                items.forEach(item -> describe(place + "[]", item));
            }
            case null -> fields.add(place + ": null");
            case Number _ -> fields.add(place + ": number");
            case Boolean _ -> fields.add(place + ": boolean");
            default -> fields.add(place + ": string");
        }
    }
}
