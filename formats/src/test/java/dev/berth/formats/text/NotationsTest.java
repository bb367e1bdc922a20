package dev.berth.formats.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.berth.formats.BadInputException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;

class NotationsTest {
    @ParameterizedTest
    @CsvSource({
        "512, 512, 512M, 512M",
        "16gb, 16384, 16G, 16G",
        "1.5TiB, 1572864, 1536G, 1.5T",
        "1K, 1, 1M, 1M",
        "24564M, 24564, 24564M, 23.9G",
        "0, 0, 0, 0"
    })
    void sizes(String text, long mib, String exact, String approximate) {
        assertThat(Sizes.parseMib(text)).isEqualTo(mib);
        assertThat(Sizes.printMib(mib)).isEqualTo(exact);
        assertThat(Sizes.approximateMib(mib)).isEqualTo(approximate);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "lots", "-1G", "1X", "99999999999999999999P"})
    void wrongSizesAndTimes(String text) {
        assertThatThrownBy(() -> Sizes.parseMib(text)).isInstanceOf(BadInputException.class);
        assertThatThrownBy(() -> Durations.parse(text)).isInstanceOf(BadInputException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "90, 1:30:00, 01:30:00, 1h30m",
        "2:05, 2:05, 00:02:05, 2m5s",
        "36:00:01, 1-12:00:01, 1-12:00:01, 1d12h1s",
        "2-3, 2-03:00:00, 2-03:00:00, 2d3h",
        "0-1:30, 1:30:00, 01:30:00, 1h30m",
        "1-0:0:9, 1-00:00:09, 1-00:00:09, 1d9s",
        "90m, 1:30:00, 01:30:00, 1h30m",
        "2D, 2-00:00:00, 2-00:00:00, 2d"
    })
    void times(String text, String squeue, String sacct, String units) {
        Duration duration = Durations.parse(text);
        assertThat(Durations.printSqueue(duration)).isEqualTo(squeue);
        assertThat(Durations.printSacct(duration)).isEqualTo(sacct);
        assertThat(Durations.print(duration)).isEqualTo(units);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UNLIMITED", "infinite", "-1", "0", "0:00"})
    void noTimeLimit(String text) {
        assertThat(Durations.parseLimit(text)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "gpu[08-10,12],login | gpu08 gpu09 gpu10 gpu12 login",
                "n[9-10],a1 | n9 n10 a1",
                "n[1,02],n | n1 n02 n"
            })
    void hostLists(String list, String names) {
        assertThat(String.join(" ", HostLists.expand(list))).isEqualTo(names);
        assertThat(HostLists.compress(HostLists.expand(names))).isEqualTo(list);
    }

    @Test
    void hostListsMultiplyOut() {
        assertThat(HostLists.expand("r[1-2]n[1-2]x"))
                .containsExactly("r1n1x", "r1n2x", "r2n1x", "r2n2x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a[1", "a]", "a[]", "a[3-1]", "a[1-99999999999]", "a[1-999][1-999]"})
    void wrongHostLists(String text) {
        assertThatThrownBy(() -> HostLists.expand(text)).isInstanceOf(BadInputException.class);
    }

    @Test
    void shellWords() {
        assertThat(ShellWords.split("a\\ b 'c \\d'e \"\\\"\\x$y\" '' f#g # h"))
                .containsExactly("a b", "c \\de", "\"\\x$y", "", "f#g");
        List<String> words = List.of("--gpus=a|b", "it's", "", "#", "-c8");
        assertThat(ShellWords.join(words)).isEqualTo("--gpus='a|b' 'it'\\''s' '' '#' -c8");
        assertThat(ShellWords.split(ShellWords.join(words))).isEqualTo(words);
        assertThatThrownBy(() -> ShellWords.split("a 'b")).hasMessageContaining("never closed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void filesReadTheSameHoweverSaved(String charset) {
        byte[] bytes = "\ufeffaé\r\nb\r".getBytes(Charset.forName(charset));
        assertThat(Texts.decode(bytes, "f", 99)).isEqualTo("aé\nb\n");
    }

    @Test
    void filesThatAreNotTextSayWhy() {
        assertThatThrownBy(() -> Texts.decode("a\nbé c".getBytes(ISO_8859_1), "f", 99))
                .hasMessage("f:2: this is not UTF-8 text; save it as UTF-8");
        assertThatThrownBy(() -> Texts.decode(new byte[9], "f", 99)).hasMessageContaining("binary");
        assertThatThrownBy(() -> Texts.decode(new byte[9], "f", 8)).hasMessageContaining("limit");
    }

    @Test
    void tablesAlignAndDisarmTheirCells() {
        assertThat(new Table("A", "B").row("long", "\033[2J\n").row("x", "").render())
                .isEqualTo("A     B\nlong  \\x1b[2J\\n\nx\n");
    }

    @Test
    void spellingOffersOnlyWhatIsNear() {
        List<String> known = List.of("sockets", "memory", "cores_per_socket");
        assertThat(Spelling.nearest("memroy", known)).contains("memory");
        assertThat(Spelling.nearest("cores", known)).contains("cores_per_socket");
        assertThat(Spelling.nearest("colour", known)).isEmpty();
    }
}
