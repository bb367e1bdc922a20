package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.util.concurrent.Uninterruptibles;

import dev.berth.controller.store.Postgres;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two controllers on PostgreSQL and three hosts, as real processes, under a stream of jobs and of
 * faults. The verdict comes from what the jobs themselves wrote. {@code -Dberth.faults=200} makes
 * the long run.
 */
final class FaultRunIT {
    private static final int FAULTS = Integer.getInteger("berth.faults", 7);
    private static final List<String> CONTROLLERS = List.of("c1", "c2");
    private static final List<String> HOSTS = List.of("h1", "h2", "h3");

    /** The lock is the card: a second job that was given it cannot take it. */
    private static final String JOB =
            """
            #!/bin/bash
            #SBATCH --output=/dev/null
            echo "start $1 $SLURM_JOB_ID" >> records
            for card in ${SLURM_JOB_GPUS//,/ }; do
              exec {lock}> "lock.$SLURMD_NODENAME.$card"
              flock -n $lock || echo "clash $1 $SLURMD_NODENAME $card" >> records
            done
            [ -n "$lock" ] && sleep $((RANDOM % 3)).$((RANDOM % 10)) && echo "end $1" >> records
            """;

    private static final String SUBMITTER =
            """
            for ((number = 0; ; number++)); do
              [ -e stop ] && break
              if sbatch --gres=gpu:$((RANDOM % 2 + 1)) job.sh $1-$number >/dev/null 2>>refusals; then echo "accepted $1-$number" >> records; fi
              sleep 0.7
            done
            touch stopped.$1
            """;

    private enum Fault {
        KILL,
        PAUSE,
        PARTITION
    }

    @RegisterExtension final Lab lab = new Lab();

    private final Map<String, Integer> tally = new ConcurrentSkipListMap<>();
    private final Map<Fault, List<Long>> takeovers = new EnumMap<>(Fault.class);
    private Network network;

    private String on(String host, String command) {
        return "BERTH_HOME=$PWD/" + host + " " + network.in(host, command);
    }

    @Test
    void noJobIsLostOrRunTwiceAndNoCardIsGivenTwice() throws Exception {
        assumeTrue(
                lab.run("unshare --net ip link add switch type bridge").status() == 0,
                "it needs root and iproute2");
        try (Network made =
                        new Network(
                                lab, Stream.concat(CONTROLLERS.stream(), HOSTS.stream()).toList());
                Postgres database =
                        new Postgres(made.address(Network.HUB), made.entry(Network.HUB))) {
            network = made;
            try {
                start(database.freshDatabase());
                int ofHosts = FAULTS * 3 / 7;
                CompletableFuture<Void> hosts =
                        CompletableFuture.runAsync(
                                () -> harmHosts(ofHosts), Thread::startVirtualThread);
                harmControllers(FAULTS - ofHosts, database);
                hosts.join();
                lab.output("touch stop");
                lab.await("[ $(ls stopped.* | wc -l) = 3 ]");
                for (int minutes = 0;
                        minutes < 10
                                && lab.run(
                                                        "for _ in $(seq 60); do "
                                                                + on("h1", "squeue -h")
                                                                + " > queue && [ ! -s queue ] &&"
                                                                + " exit 0; sleep 1; done; exit 1")
                                                .status()
                                        != 0;
                        minutes++) {
                    System.out.println("The queue is still draining");
                }
                judge();
            } finally {
                lab.run("touch stop; for pid in $(cat [ch]?/daemon.pid); do kill -KILL $pid; done");
                lab.keep("[ch]?/daemon.log records refusals", "fault-run");
            }
        }
    }

    private void start(String url) {
        lab.write(
                "cluster.yaml",
                "hosts: [{name: h, sockets: 1, cores_per_socket: 4, devices: [{kind: gpu}, {kind:"
                        + " gpu}, {kind: gpu}, {kind: gpu}]}]");
        lab.write("job.sh", JOB);
        lab.write("submit.sh", SUBMITTER);
        lab.output(
                CONTROLLERS.stream()
                                .map(
                                        name ->
                                                on(
                                                                name,
                                                                "berth up --no-jobs --db='"
                                                                        + url
                                                                        + "' --listen="
                                                                        + network.address(name))
                                                        + " &")
                                .collect(Collectors.joining())
                        + " wait -n && wait -n");
        lab.await("[ $(" + on("c1", "berth members") + " | grep -c 10.74) = 2 ]");
        String join = lab.output(on("c1", "berth token"));
        lab.output(
                HOSTS.stream()
                                .map(
                                        name ->
                                                on(
                                                                name,
                                                                join
                                                                        + " --cluster cluster.yaml"
                                                                        + " --name="
                                                                        + name)
                                                        + " &")
                                .collect(Collectors.joining())
                        + " wait -n && wait -n && wait -n");
        HOSTS.forEach(
                name -> lab.output(on(name, "bash submit.sh " + name) + " >/dev/null 2>&1 &"));
    }

    private void harmHosts(int count) {
        Random random = new Random(1);
        for (int turn = 0; turn < count; turn++) {
            String host = HOSTS.get(random.nextInt(HOSTS.size()));
            Fault fault = Fault.values()[turn % Fault.values().length];
            harm(fault, host, "host");
            // Now and then for long enough that the controller takes it for silent.
            sleep(turn % 10 == 9 ? 20_000 : random.nextInt(5000));
            heal(fault, host);
            sleep(random.nextInt(4000));
        }
    }

    private void harmControllers(int count, Postgres database) throws IOException {
        Random random = new Random(2);
        for (int turn = 0; turn < count; turn++) {
            sleep(1000 + random.nextInt(2000));
            String leader = agreedLeader();
            String standby = CONTROLLERS.get(1 - CONTROLLERS.indexOf(leader));
            Fault fault = Fault.values()[turn % Fault.values().length];
            if (turn % 20 == 3) {
                tally.merge("database kill", 1, Integer::sum);
                database.stop();
                sleep(random.nextInt(5000));
                database.start();
            } else if (turn % 10 == 7) {
                harm(fault, standby, "standby");
                sleep(random.nextInt(3000));
                heal(fault, standby);
            } else {
                harm(fault, leader, "leader");
                long began = System.nanoTime();
                lab.await(
                        on(standby, "berth members")
                                + " | grep -q 'leader .* "
                                + network.address(standby)
                                + "'");
                takeovers
                        .computeIfAbsent(fault, _ -> new ArrayList<>())
                        .add((System.nanoTime() - began) / 1_000_000);
                sleep(random.nextInt(2000));
                heal(fault, leader);
            }
        }
    }

    private String agreedLeader() {
        String ask = "berth members | grep leader";
        lab.await(on("c1", ask) + " > leader && " + on("c2", ask) + " | cmp -s - leader");
        return lab.output("cat leader").contains(network.address("c1")) ? "c1" : "c2";
    }

    private void harm(Fault fault, String name, String part) {
        tally.merge(part + " " + fault.name().toLowerCase(Locale.ROOT), 1, Integer::sum);
        switch (fault) {
            case KILL -> lab.output("kill -KILL $(cat " + name + "/daemon.pid)");
            case PAUSE -> lab.output("kill -STOP $(cat " + name + "/daemon.pid)");
            case PARTITION -> network.cutOff(name);
        }
    }

    private void heal(Fault fault, String name) {
        switch (fault) {
            case KILL ->
                    lab.await(
                            "! grep -qs '^State:.[^Z]' /proc/$(cat "
                                    + name
                                    + "/daemon.pid)/task/*/status && "
                                    + on(name, "berth up"));
            case PAUSE -> lab.output("kill -CONT $(cat " + name + "/daemon.pid)");
            case PARTITION -> network.reconnect(name);
        }
    }

    private static void sleep(long millis) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(millis));
    }

    private void judge() {
        Map<String, List<String>> tokens = new HashMap<>();
        Set<String> ids = new HashSet<>();
        for (String line : lab.output("cat records").lines().toList()) {
            String[] words = line.split(" ", -1);
            tokens.computeIfAbsent(words[0], _ -> new ArrayList<>()).add(words[1]);
            if (words[0].equals("start")) {
                ids.add(words[2]);
            }
        }
        List<String> started = tokens.get("start");
        Set<String> ended = Set.copyOf(tokens.get("end"));
        List<String> lost =
                tokens.get("accepted").stream().filter(token -> !ended.contains(token)).toList();
        int doubleRuns = started.size() - Set.copyOf(started).size();
        List<String> clashes = tokens.getOrDefault("clash", List.of());
        System.out.printf(
                "Faults: %s%nAcknowledged %d, run without an acknowledgement %d, lost %d, run twice"
                        + " %d, cards given twice %d%n",
                tally,
                tokens.get("accepted").size(),
                ended.size() - tokens.get("accepted").size() + lost.size(),
                lost.size(),
                doubleRuns,
                clashes.size());
        takeovers.forEach(
                (fault, millis) -> {
                    Collections.sort(millis);
                    System.out.printf(
                            "Takeover after %s: median %d ms, longest %d ms, of %d%n",
                            fault, millis.get(millis.size() / 2), millis.getLast(), millis.size());
                });
        assertThat(lab.run("grep 'went away' refusals").output())
                .as("submissions left in doubt by a failover")
                .isEmpty();
        assertThat(lost).as("lost").isEmpty();
        assertThat(doubleRuns).as("run twice").isZero();
        assertThat(clashes).as("cards given twice").isEmpty();
        assertThat(ids).as("each job has an id of its own").hasSameSizeAs(started);
        assertThat(lab.output(on("h1", "sacct -nXP -S now-1days -o State") + " | sort | uniq -c"))
                .isEqualTo(started.size() + " COMPLETED");
    }
}
