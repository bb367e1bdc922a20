package dev.berth.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;
import java.util.Random;

class NativeTextTest {
    @Test
    void textIsItself() {
        // The last one's low surrogate lies in the range that stands for stray bytes.
        for (String text : List.of("", "plain", "né 日本", "\uD83D\uDC80")) {
            assertThat(NativeText.encode(text)).isEqualTo(ByteString.copyFromUtf8(text));
            assertThat(NativeText.decode(ByteString.copyFromUtf8(text))).isEqualTo(text);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ff",
                "e282",
                "c0af",
                "edb280",
                "eda080edb080",
                "f09f9280ff",
                "fff09f9280",
                "f4908080"
            })
    void brokenTextComesBackByteForByte(String hex) {
        ByteString bytes = ByteString.fromHex(hex);
        assertThat(NativeText.encode(NativeText.decode(bytes))).isEqualTo(bytes);
    }

    @Test
    void anyBytesComeBack() {
        Random random = new Random(1);
        for (int length = 0; length < 500; length++) {
            byte[] bytes = new byte[length];
            random.nextBytes(bytes);
            assertThat(
                            NativeText.encode(NativeText.decode(ByteString.copyFrom(bytes)))
                                    .toByteArray())
                    .isEqualTo(bytes);
        }
    }

    @Test
    void listsKeepEmptyWordsAndRefuseNul() {
        List<String> words = List.of("", "a b", "", "line\n");
        assertThat(NativeText.decodeAll(NativeText.encodeAll(words))).isEqualTo(words);
        assertThat(NativeText.decodeAll(NativeText.encodeAll(List.of()))).isEmpty();
        assertThatThrownBy(() -> NativeText.encodeAll(List.of("a\0b"))).hasMessageContaining("NUL");
    }

    @Test
    void theFirstOfAVariableCounts() {
        assertThat(
                        NativeText.entries(
                                NativeText.variables(List.of("B=1=2", "A=", "B=3", "bare", "=x"))))
                .containsExactly("B=1=2", "A=");
    }
}
