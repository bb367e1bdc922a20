package dev.berth.formats.answer;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.Allocator.Assessment;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;

class AnswerTextTest {
    private static final Placer PLACER = new Placer();
    private static final ClusterView LAB =
            read(
                    """
                    hosts:
                      - name: a[1-2]
                        site: east
                        features: ib
                        sockets: 2
                        cores_per_socket: 4
                        memory: 64G
                        devices:
                          - {kind: gpu, model: A100, memory: 40G, cpus: 0-3, count: 2}
                          - {kind: gpu, model: A100, memory: 40G, cpus: 4-7}
                        links: [{between: [gpu0, gpu1], link: PIX}]
                      - {name: b, site: east, cores_per_socket: 4, memory: 8G, devices: [{kind: nic, model: ConnectX-6}]}
                      - name: c
                        site: west
                        cores_per_socket: 2
                        memory: 8G
                        devices: [{kind: gpu, model: T4, memory: 16G, shards: 4}, {kind: nic, model: ConnectX-6}]
                        out_of_service: new fans
                    """);

    private static ClusterView read(String text) {
        return ClusterSources.read(List.of(Source.of("f", text.getBytes(UTF_8))));
    }

    private static Assessment assess(ClusterView view, String flags, Claim... holders) {
        Request request = RequestFlags.parse(flags);
        return new Assessment(view, request, PLACER.explain(view, request), List.of(holders));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            quoteCharacter = '`',
            textBlock =
                    """
                    --site=east --gres=gpu,nic → No host at east has both a GPU and a NIC. a[1-2] each have 3 GPUs and no NIC. b has no GPU and 1 NIC.
                    --gpus=3 --gpu-link=PIX    → No host has 3 GPUs linked by PIX or closer. a[1-2] each have 3 GPUs, but not linked that closely.
                    --gpus=h100:1              → No GPU is of type 'h100'; there are A100 and T4.
                    -N2 --gpus=7               → No 2 hosts together have 7 GPUs.
                    -N3 --gres=gpu:2           → The job needs 3 hosts, and only 2 have 2 GPUs.
                    --gpus-per-task=1 -n9      → Even together, the hosts do not have room for 9 tasks and a GPU for each task.
                    -N9                        → The job needs 9 hosts, and only 4 exist.
                    -n99                       → Even together, the hosts do not have room for 99 tasks.
                    -w b --mem=9G              → Host b does not have 9G of memory. b has 8G of memory.
                    -C ib&!ib                  → There is no host matching -C 'ib&!ib'.
                    -C ib*3 -N3                → There are not enough hosts matching -C 'ib*3'.
                    --gres=shard:2             → Every host that could take it is out of service.
                    -c2 --cpus-per-gpu=2 -G1   → -c2 and --cpus-per-gpu=2 cannot be used together; keep one
                    -w d                       → -w d: no host is named 'd'; the hosts are a[1-2],b,c
                    """)
    void saysWhy(String flags, String opening) {
        assertThat(new AnswerText(assess(LAB, flags)).why()).startsWith(opening);
    }

    @Test
    void namesWhoHoldsWhatIsNeeded() {
        Placement first = assess(LAB, "-w a1 --gpus=2").answer().placement().orElseThrow();
        Claim claim =
                new Claim(
                        new Holder.OfJob(7),
                        first,
                        Instant.EPOCH,
                        Optional.empty(),
                        Optional.empty());
        AnswerText text = new AnswerText(assess(LAB.take(first), "-w a1 --gpus=3", claim));
        assertThat(text.why())
                .isEqualTo(
                        "Host a1 cannot spare 3 GPUs. a1 has 1 GPU free. Held by job 7: gpu0+gpu1"
                                + " on a1.");
        assertThat(text.line()).isEqualTo("Host a1 cannot spare 3 GPUs; held by job 7");
        assertThat(new AnswerText(assess(LAB, "-w c")).line())
                .isEqualTo("c is out of service (new fans)");
    }

    @Test
    void saysThatAClaimPastItsEndIsInDoubt() {
        Claim late = running(7, LAB, Optional.of(Instant.ofEpochSecond(600).plus(Claim.CLEARING)));
        Assessment assessment =
                assess(LAB.take(late.placement()), "-w a1 -G3", late)
                        .at(Instant.ofEpochSecond(700));
        assertThat(
                        new AnswerText(
                                        assessment,
                                        List.of(),
                                        ZoneId.of("Europe/Paris"),
                                        Optional.empty())
                                .why())
                .contains(
                        "job 7, which should have ended at 01:10 CET and is in doubt (`berth cancel"
                                + " --force 7` frees it)");
    }

    @Test
    void doesNotCallAMissingPermissionAnOutage() {
        ClusterView view =
                LAB.with(
                        LAB.host("b")
                                .withOutages(
                                        List.of(
                                                new Outage(
                                                        "nic0",
                                                        "project p lacks the permission"
                                                                + " Component.SmartNIC"))));
        assertThat(new AnswerText(assess(view, "-w b --gres=nic:1")).why())
                .contains(
                        "nic0 on b is not permitted: project p lacks the permission"
                                + " Component.SmartNIC.");
    }

    @Test
    void saysWhenTimeLimitsFreeWhatIsNeeded() {
        Claim first = running(7, LAB, Optional.of(Instant.ofEpochSecond(600).plus(Claim.CLEARING)));
        ClusterView half = LAB.take(first.placement());
        Claim second =
                running(8, half, Optional.of(Instant.ofEpochSecond(5400).plus(Claim.CLEARING)));
        Claim endless = running(8, half, Optional.empty());
        ClusterView view = half.take(second.placement());
        Instant now = Instant.ofEpochSecond(1);
        assertThat(new AnswerText(assess(view, "-w a1 -G3", first, second).at(now)).why())
                .contains("Held by job 7 for up to 10m more: gpu", "job 8 for up to 1h30m more")
                .endsWith("Time limits free what it needs on a1 within 1h30m.");
        assertThat(new AnswerText(assess(view, "-w a1 -G3", first, endless).at(now)).why())
                .contains("Held by job 8, which has no time limit: gpu")
                .doesNotContain("Time limits");
    }

    private static Claim running(long job, ClusterView view, Optional<Instant> end) {
        Placement placement = assess(view, "-w a1 -G1").answer().placement().orElseThrow();
        return new Claim(new Holder.OfJob(job), placement, Instant.EPOCH, end, Optional.empty());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            textBlock =
                    """
                    --site=esat   → --site=east
                    -C ibb -c2    → -C ib -c2
                    --gres=gpus:2 → --gres=gpu:2
                    -C quantum    → --ntasks=1
                    """)
    void suggestsWhatWasMeant(String flags, String meant) {
        Suggestion first =
                assess(LAB, flags).answer().explanation().orElseThrow().suggestions().getFirst();
        assertThat(RequestFlags.parse(RequestFlags.print(first)).shape())
                .isEqualTo(RequestFlags.parse(meant).shape());
    }

    @Test
    void suggestsSharingWhenNoHostIsIdle() {
        ClusterView view = LAB.take(assess(LAB, "-N3").answer().placement().orElseThrow());
        assertThat(new AnswerText(assess(view, "--exclusive")).explanation())
                .endsWith("now  without --exclusive  --ntasks=1\n");
    }

    @Test
    void cpusForEachOfNoGpusAskForNothing() {
        assertThat(assess(LAB, "--cpus-per-gpu=4 --gres=gpu:0").answer().placement())
                .isEqualTo(assess(LAB, "").answer().placement());
    }

    @Test
    void pinsTasksToListedNumaNodes() {
        Placement placement =
                assess(LAB, "-w a1 -n2 -c4 --cpu-bind=map_ldom:1,0")
                        .answer()
                        .placement()
                        .orElseThrow();
        assertThat(placement.hosts().getFirst().tasks())
                .extracting(task -> task.affinity().toArray())
                .containsExactly(new int[] {4, 5, 6, 7}, new int[] {0, 1, 2, 3});
    }

    @Test
    void namesTheDefaultPartitionWhenThatIsWhatLacks() {
        ClusterView view =
                read(
                        "hosts: [{name: a}, {name: b, devices: [{kind: gpu}]}]\n"
                            + "partitions: [{name: cpu, hosts: a, default: true}, {name: all}]");
        assertThat(new AnswerText(assess(view, "--gpus=1")).full())
                .startsWith("never: No host in partition cpu has a GPU.")
                .contains("--gpus=1 --partition=all");
    }

    @Test
    void drawsTheHostAndWritesTheJson() {
        Assessment assessment = assess(LAB, "--gpus=2 -c4 --mem=1G");
        assertThat(new AnswerText(assessment).full())
                .isEqualTo(
                        """
                        now: a1: 4 cores (CPUs 0-3), 1G of memory, gpu0+gpu1 (A100, link PIX)

                        a1                 # this job   . free
                        |- socket 0        cores ####  CPUs 0-3
                        |  `- PCIe switch
                        |     |- # gpu0    A100, 40G
                        |     `- # gpu1    A100, 40G
                        `- socket 1        cores ....  CPUs 4-7
                           `- . gpu2       A100, 40G
                        """);
        assertThat(AnswerJson.write(assessment).replace('"', '\''))
                .isEqualTo(
                        "{'verdict':'now','notes':[],'hosts':[{'name':'a1','cpus':[0,1,2,3],'memory_mib':1024,"
                            + "'memory_mib_by_numa_node':{'0':1024},'devices':['gpu0','gpu1'],"
                            + "'tasks':[{'rank':0,'cpus':[0,1,2,3],'devices':['gpu0','gpu1']}]}]}");
        assertThat(AnswerJson.write(assess(LAB, "--gpu-share=10G"))).contains("\"share\":0.25");
    }

    @Test
    @Tag("slow")
    void staysShortOnALargeAndVariedCluster() {
        StringBuilder file = new StringBuilder("hosts:\n");
        for (int rack = 0; rack < 100; rack++) {
            file.append(
                    "  - {name: 'r%dn[1-100]', devices: [{kind: gpu, model: M%d, count: %d}]}\n"
                            .formatted(rack, rack % 20, 1 + rack % 8));
        }
        String text = new AnswerText(assess(read(file.toString()), "--gres=gpu:9")).full();
        assertThat(text.lines()).hasSizeLessThan(13).allMatch(line -> line.length() <= 100);
    }

    @Test
    @Tag("slow")
    void printedConflictsAndSuggestionsGetTheVerdictThatTheyClaim() {
        List<String> flags =
                new ArrayList<>(
                        List.of(
                                "-N2",
                                "-n5",
                                "-c3",
                                "--gpus=3",
                                "--gpus-per-task=1",
                                "--gres=gpu:a100:2,nic",
                                "--mem=32G",
                                "--gpu-mem=20G",
                                "--gpu-link=PIX",
                                "--nic-link=PHB",
                                "--site=west",
                                "-C ib",
                                "-x a1",
                                "--exclusive",
                                "--even",
                                "--gpu-share=0.5",
                                "--gres-flags=enforce-binding",
                                "--gpus-per-node='t4:2|a100:4'",
                                "--ntasks-per-socket=1",
                                "--hint=nomultithread"));
        Random random = new Random(3);
        int explained = 0;
        for (int round = 0; round < 300; round++) {
            Collections.shuffle(flags, random);
            String line = String.join(" ", flags.subList(0, 1 + random.nextInt(4)));
            Assessment assessment = assess(LAB, line);
            assertThat(new AnswerText(assessment).full())
                    .as(line)
                    .doesNotContain(" .\n", "null", "has ,");
            if (assessment.answer().explanation().isEmpty()) {
                continue;
            }
            explained++;
            var explanation = assessment.answer().explanation().get();
            assertThat(verdict(RequestFlags.print(explanation.conflict())))
                    .as(line)
                    .isIn(Verdict.LATER, Verdict.NEVER);
            for (Suggestion suggestion : explanation.suggestions()) {
                assertThat(verdict(RequestFlags.print(suggestion)))
                        .as(line)
                        .isEqualTo(suggestion.verdict());
            }
        }
        assertThat(explained).isGreaterThan(50);
    }

    private static Verdict verdict(String flags) {
        return PLACER.brief(LAB, RequestFlags.parse(flags)).verdict();
    }

    @Test
    void cpusThatAreOnlyCountedAreNeverNamed() {
        Hardware node =
                Hardware.builder().cores(1, 8, 1).cpusAreNameless(true).memoryMib(4096).build();
        Assessment assessment =
                assess(
                        ClusterView.empty(Cluster.of(List.of(Host.of("node", node)))),
                        "-n2 -c3 --mem=1G");
        assertThat(new AnswerText(assessment, List.of()).full())
                .contains("node: 6 CPUs, 1", "6 this job, 2 free", "3 CPUs")
                .containsOnlyOnce("cannot choose a pod's cores")
                .doesNotContain("socket", "0-");
        assertThat(AnswerJson.write(assessment))
                .contains(
                        "\"cpus\":[],\"cpu_count\":6",
                        "\"cpus\":[],\"cpu_count\":3",
                        "cannot choose")
                .doesNotContain("by_node");
    }
}
