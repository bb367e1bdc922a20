package dev.berth.formats.answer;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.condor.CardAds;
import dev.berth.formats.condor.CardPredicates;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.Allocator.Assessment;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;

class CardFiltersTest {
    private static final Placer PLACER = new Placer(CardPredicates.INSTANCE);
    private static final ClusterView LAB =
            read(
                    """
                    hosts:
                      - name: mixed
                        devices:
                          - {kind: gpu, model: RTX 3090, memory: 24G, capability: 8.6, count: 2, attributes: {Cooling: water}}
                          - {kind: gpu, model: V100, memory: 32G, capability: 7.0}
                          - {kind: gpu, model: TITAN X, memory: 12G, capability: 5.2}
                      - {name: old1, devices: [{kind: gpu, model: K80, memory: 12G, uuid: GPU-11111111-aa}]}
                      - {name: old2, devices: [{kind: gpu, model: K80, memory: 12G, uuid: GPU-22222222-aa}]}
                    """);

    private static ClusterView read(String text) {
        return ClusterSources.read(List.of(Source.of("f", text.getBytes(UTF_8))));
    }

    private static Answer answer(String flags) {
        return PLACER.explain(LAB, RequestFlags.parse(flags));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            quoteCharacter = '`',
            textBlock =
                    """
                    -G1 --require-gpus='Capabilty > 5'        → INVALID → did you mean Capability? The properties are Capability, GlobalMemoryMb,
                    -G1 --require-gpus='CUDACapability > 5'   → INVALID → did you mean Capability?
                    -G1 --require-gpus='Memory > 5'           → INVALID → did you mean GlobalMemoryMb?
                    -G1 --require-gpus='Coolin == 1'          → INVALID → did you mean Cooling?
                    -G1 --require-gpus='DeviceName == A100'   → INVALID → text goes in double quotes
                    -G1 --require-gpus='regex("a", Id)'       → INVALID → did you mean regexp?
                    -G1 --require-gpus='regexp("(", Id)'      → INVALID → has a ( without a )
                    -G1 --require-gpus='random() > 0.5'       → INVALID → random() cannot be used here
                    -G1 --require-gpus='Capability >'         → INVALID → column 13: expected a value
                    --require-gpus='Capability > 5'           → INVALID → none is asked for; add --gpus=N
                    -G1 --require-gpus='Capability >= 9'      → NEVER   → No GPU is known to meet Capability >= 9; their Capability is 5.2, 7.0 or 8.6, or unknown. Capability is unknown for 2 GPUs
                    -G1 --require-gpus='GlobalMemoryMb > 1e5' → NEVER   → No GPU meets GlobalMemoryMb > 100000.0; their GlobalMemoryMb is 12288, 24576 or 32768.
                    -G4 --require-gpus='GlobalMemoryMb > 2e4' → NEVER   → rules out 3 of the 6 GPUs, whose GlobalMemoryMb is 12288.
                    -G4 --require-gpus='GlobalMemoryMb > 2e4' → NEVER   → mixed has 3 GPUs like that.
                    -G1 --require-gpus='Capability > 8 && GlobalMemoryMb > 3e4' → NEVER → No GPU meets all the clauses at once.
                    -G1 --require-gpus=ECCEnabled             → NEVER   → ECCEnabled is unknown for every GPU
                    -G1 --require-gpus='Capability > "8"'     → NEVER   → write numbers without quotes
                    -G1 --require-gpus='Id == "GPU-3"'        → NEVER   → their Id is "GPU-11111111" or "GPU-22222222", or unknown.
                    -N2 -G2 --require-gpus='Id == "GPU-22222222"' → NEVER → old[1-2] each have at most 1 GPU like that.
                    -G2 --require-gpus='cooling == "Water"'   → NOW     → mixed
                    -G1 --require-gpus='Id == "GPU-22222222"' → NOW     → old2
                    """)
    void tellsTheCausesApart(String flags, Verdict verdict, String words) {
        Answer answer = answer(flags);
        assertThat(answer.verdict()).isEqualTo(verdict);
        assertThat(
                        new AnswerText(
                                        new Assessment(
                                                LAB, RequestFlags.parse(flags), answer, List.of()))
                                .why())
                .contains(words);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            quoteCharacter = '`',
            textBlock =
                    """
                    -G3 --require-gpus='Capability >= 8' → 2 GPUs instead
                    -G1 --require-gpus='Capability >= 9 && GlobalMemoryMb > 2e4' → without Capability >= 9
                    -G1 --require-gpus='ECCEnabled && Capability > 7 && ClockMhz > 1' → without ECCEnabled && ClockMhz > 1
                    """)
    void suggestsWhatWorks(String flags, String change) {
        Suggestion first = answer(flags).explanation().orElseThrow().suggestions().getFirst();
        assertThat(Remarks.change(first)).isEqualTo(change);
        assertThat(answer(RequestFlags.print(first)).verdict()).isEqualTo(Verdict.NOW);
    }

    @Test
    void explainsFromTheExampleHostsAlone() {
        Request request = RequestFlags.parse("-G3 --require-gpus='Capability >= 8'");
        ClusterView sent =
                ClusterView.empty(
                        Cluster.of(List.of(LAB.host("mixed").host(), LAB.host("old1").host())));
        assertThat(
                        new AnswerText(
                                        new Assessment(
                                                sent,
                                                request,
                                                PLACER.explain(LAB, request),
                                                List.of()))
                                .why())
                .contains("Capability >= 8 rules out 4 of the 6 GPUs");
    }

    @Test
    void twoFiltersPrintAsOneFlag() {
        assertThat(
                        RequestFlags.print(
                                Request.of(
                                        CardPredicates.filter("a || b"),
                                        CardPredicates.filter("c"))))
                .isEqualTo("--require-gpus='(a || b) && (c)'");
    }

    @Test
    void nvidiaSmiGivesTheDriverAndErrorCorrection() {
        ClusterView view =
                read(
                        """
                        <nvidia_smi_log><cuda_version>12.2</cuda_version><gpu id="00000000:3B:00.0">
                        <product_name>Tesla T4</product_name><ecc_mode><current_ecc>Enabled</current_ecc></ecc_mode>
                        </gpu></nvidia_smi_log>
                        """);
        assertThat(CardAds.of(view.host(0).host().hardware().devices().getFirst()).printLong())
                .isEqualTo(
                        """
                        DeviceName = "Tesla T4"
                        DevicePciBusId = "0000:3B:00.0"
                        DriverVersion = 12.2
                        ECCEnabled = true
                        MaxSupportedVersion = 12020
                        """);
    }
}
