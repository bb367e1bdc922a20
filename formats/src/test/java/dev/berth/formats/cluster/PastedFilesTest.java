package dev.berth.formats.cluster;

import static dev.berth.formats.cluster.ImporterSamples.exported;
import static dev.berth.formats.cluster.ImporterSamples.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.formats.BadInputException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

import java.util.Map;
import java.util.function.UnaryOperator;

class PastedFilesTest {
    private static final String MATRIX = text("nvidia-topo.txt");
    private static final Map<String, UnaryOperator<String>> PASTES =
            Map.of(
                    "mail", text -> "On Monday, Ada wrote:\n" + text.replaceAll("(?m)^", "> > "),
                    "colour", text -> "\033[4m" + text.replaceFirst("\n", "\033[0m\n"),
                    "colour with no escape", text -> "[4m" + text.replaceFirst("\n", "[0m\n"),
                    "spaces", text -> text.replace("\t", "    "),
                    "no-break spaces", text -> text.replace(' ', '\u00a0'),
                    "Windows",
                            text ->
                                    "\ufeffPS C:\\Users\\ada> type x\r\n"
                                            + text.replace("\n", "\r\n"),
                    "prompts", text -> "(base) [ada@n1 ~]$ tool -x\n" + text + "\nada@n1:~$ ",
                    "fences",
                            text -> "Here is what I get:\n\n```text\n" + text + "\n```\nThanks!\n");

    @ParameterizedTest
    @MethodSource("dev.berth.formats.cluster.ImporterSamples#names")
    void aPasteReadsLikeTheCleanFile(String name) {
        String clean = outcome(text(name));
        PASTES.forEach(
                (how, paste) ->
                        assertThat(outcome(paste.apply(text(name)))).as(how).isEqualTo(clean));
    }

    /** Some samples mean nothing alone, and must then be refused however they were pasted. */
    private static String outcome(String text) {
        try {
            return exported(text);
        } catch (BadInputException refusal) {
            return "refused";
        }
    }

    @Test
    void aMarkdownTableReadsLikeTheMatrix() {
        String table =
                """
                |          | GPU0 | GPU1 | CPU Affinity |
                |:---------|------|------|-------------:|
                | **GPU0** | X    | PIX  | 0-7          |
                | **GPU1** | PIX  | X    | 0-7          |
                """;
        assertThat(exported(table))
                .isEqualTo(exported("GPU0 GPU1 CPU Affinity\nGPU0 X PIX 0-7\nGPU1 PIX X 0-7\n"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            textBlock =
                    """
                    4-7,12-15;  -7,12-15;   f0:5: '-7,12-15' is not a list
                    4-7,12-15;  2-7,12-15;  f0:5: these CPUs partly overlap
                    4-7,12-15;  ~4-7,12-15; f0:6: this line fits no column
                    NV4;        NV2;        f0:4: GPU1 to GPU0 is NV4 here but NV2
                    PXB;        ~PXB;       f0:3: this row does not fit
                    PXB;        PBX;        f0:3: 'PBX' is not a link
                    """)
    void damageIsRefusedWithItsLine(String good, String bad, String message) {
        String damaged =
                "$ nvidia-smi topo -m\n" + MATRIX.replaceFirst(good, bad.replace('~', '\n'));
        assertThatThrownBy(() -> exported(damaged)).hasMessageStartingWith(message);
    }

    @Test
    void outputThatIsCutShortOrOfTwoHostsIsRefused() {
        assertThatThrownBy(() -> exported(MATRIX.substring(0, MATRIX.lastIndexOf("GPU2"))))
                .hasMessageContaining("GPU2 has no row");
        assertThatThrownBy(() -> exported(MATRIX + MATRIX)).hasMessageContaining("HOST=FILE");
        assertThatThrownBy(() -> exported(text("nvidia-query.xml").substring(0, 300)))
                .hasMessageContaining("cut short");
        assertThatThrownBy(() -> exported(text("nvidia-list.txt").substring(0, 110)))
                .hasMessageStartingWith("f0:2: ");
    }

    @Test
    void xmlDefinesNoEntities() {
        String xml =
                text("nvidia-query.xml")
                        .replace("SYSTEM \"nvsmi_device_v12.dtd\"", "[<!ENTITY card \"L40S\">]")
                        .replace("NVIDIA L40S", "&card;");
        assertThatThrownBy(() -> exported(xml))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("f0:6: ");
    }

    @Test
    void anUnknownFormatIsToldTheKnownOnes() {
        assertThatThrownBy(() -> exported("Dear all,\nit is broken.\n"))
                .hasMessageContaining("nvidia-smi -q -x");
    }
}
