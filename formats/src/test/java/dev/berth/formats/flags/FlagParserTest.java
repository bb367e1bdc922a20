package dev.berth.formats.flags;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Sizes;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

class FlagParserTest {
    private static final Flag ALL = Flag.plain("all", "Everything").withShort('a');
    private static final Flag CPUS = Flag.valued("cpus", "N", "CPUs").withShort('c');
    private static final Flag MEM = Flag.valued("mem", "SIZE", "Memory").withAlias("ram");
    private static final List<Flag> FLAGS =
            List.of(
                    ALL,
                    CPUS,
                    MEM,
                    Flag.plain("noheader", "").withShort('h'),
                    Flag.valued("mem-per-cpu", "SIZE", ""),
                    Flag.optional("kill", "0|1", "Stop early").withShort('K'));
    private static final FlagParser PARSER = FlagParser.anyOrder(FLAGS);

    private static Arguments parse(String line) {
        return PARSER.parse(ShellWords.split(line));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    -c8 -c 9 --cpus=1 --cpus 2 | cpus=8 cpus=9 cpus=1 cpus=2 []
                    -ahc8 x                    | all= noheader= cpus=8 [x]
                    -ac 8 -ha                  | all= cpus=8 noheader= all= []
                    -ah                        | all= noheader= []
                    --cp 3 --mem-p=1G --al     | cpus=3 mem-per-cpu=1G all= []
                    --mem 1 --ram=2 --ra 3     | mem=1 mem=2 mem=3 []
                    --kill 1 --kill=0 -K 2 -K1 | kill= kill=0 kill= kill=1 [1, 2]
                    -c -a --mem --all -c --    | cpus=-a mem=--all cpus=-- []
                    --mem= --mem=a=b -ca=b     | mem= mem=a=b cpus=a=b []
                    x -a - y -- -c --mem       | all= [x, -, y, -c, --mem]
                    -c -- x -a --              | cpus=-- all= [x]
                    @file -c '${HOME}' '"q"'   | cpus=${HOME} [@file, "q"]
                    """)
    void readsAsGetoptDoes(String line, String expected) {
        Arguments arguments = parse(line);
        String flags =
                arguments.matches().stream()
                        .map(match -> match.flag().name() + "=" + match.value())
                        .collect(Collectors.joining(" "));
        assertThat(flags + " " + arguments.operands()).isEqualTo(expected);
        String texts =
                arguments.matches().stream().map(Match::text).collect(Collectors.joining(" "));
        assertThat(parse(texts).matches()).isEqualTo(arguments.matches());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    --cups=3     | unknown flag --cups; did you mean --cpus?
                    --bogus x    | unknown flag --bogus; --help lists the flags
                    -z           | unknown flag -z; --help lists the flags
                    -az -c1      | unknown flag -z; --help lists the flags
                    -mem=1G      | unknown flag -mem; did you mean --mem?
                    –mem=1G      | unknown flag –mem; did you mean --mem?
                    --me=1       | --me could be any of --mem, --mem-per-cpu
                    --all=1      | --all takes no value; write just --all
                    -a -c        | -c needs a value; write --cpus=N
                    """)
    void saysWhatIsWrong(String line, String message) {
        assertThatThrownBy(() -> parse(line))
                .isInstanceOf(BadInputException.class)
                .hasMessage(message);
        assertThat(parse("x")).isEqualTo(new Arguments(List.of(), List.of("x")));
    }

    @Test
    void leavesACommandItsOwnFlags() {
        Arguments arguments =
                FlagParser.stoppingAtOperand(FLAGS).parse(List.of("-a", "ls", "-c", "--", "--x"));
        assertThat(arguments.operands()).containsExactly("ls", "-c", "--", "--x");
        assertThat(arguments.has(CPUS)).isFalse();
    }

    @Test
    void strongerSourcesWinAndFaultsKeepTheirPlace() {
        Arguments script = PARSER.parse(List.of("-c1", "--mem", "lots", "-a"), "job.sh:2");
        Arguments all = parse("-c2 -c3").over(Arguments.of(ALL, "1", "SBATCH_ALL")).over(script);
        assertThat(all.values(CPUS)).containsExactly("2", "3");
        assertThat(all.value(CPUS)).contains("3");
        assertThat(all.match(ALL).map(Match::place)).contains("SBATCH_ALL");
        assertThat(all.match(MEM).map(Match::layer)).contains(2);
        assertThatThrownBy(() -> all.value(MEM, Sizes::parseMib))
                .hasMessageStartingWith("job.sh:2: --mem=lots: 'lots' is not a size");
        assertThatThrownBy(() -> PARSER.parse(List.of("--nope"), "job.sh:3"))
                .isInstanceOf(UnknownFlagException.class)
                .hasMessageStartingWith("job.sh:3: unknown flag --nope");
    }

    @Test
    void threadsSeeOnlyTheirOwnFlags() {
        assertThat(IntStream.range(0, 500).parallel().mapToObj(n -> parse("-c" + n).values(CPUS)))
                .isEqualTo(IntStream.range(0, 500).mapToObj(n -> List.of("" + n)).toList());
    }

    @Test
    void helpListsTheDescribedFlags() {
        assertThat(PARSER.help("tool [FLAGS]", "Does it.", "tool -a"))
                .isEqualTo(
                        """
                        Usage: tool [FLAGS]

                        Does it.

                        Example:
                          tool -a

                        Flags:
                          -a, --all         Everything
                          -c, --cpus=N      CPUs
                              --mem=SIZE    Memory
                          -K, --kill[=0|1]  Stop early
                        """);
    }
}
