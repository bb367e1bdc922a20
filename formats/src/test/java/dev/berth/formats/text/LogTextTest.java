package dev.berth.formats.text;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.junit.jupiter.api.Test;

final class LogTextTest {
    private static String plain(String text, boolean isCut) {
        return LogText.plain(text.getBytes(UTF_8), isCut);
    }

    @Test
    void escapesGoAndProgressBarsKeepTheirLastState() {
        assertThat(plain("\033[1;31mred\033[0m\tx\r\n\r\n\033]0;title\007 10%\r 90%\r", false))
                .isEqualTo("red\tx\n\n 90%");
    }

    @Test
    void binaryIsSpeltOut() {
        assertThat(LogText.plain(new byte[] {0, 0, 0, 7, -1, 27, 'a'}, false))
                .isEqualTo("\\x00\\x07\ufffd\\x1ba");
    }

    @Test
    void aBrokenFirstLineGoesUnlessItIsTheOnlyOne() {
        assertThat(plain("oken\nwhole\n", true)).isEqualTo("whole");
        assertThat(plain("oken\n", true)).isEqualTo("oken");
    }
}
