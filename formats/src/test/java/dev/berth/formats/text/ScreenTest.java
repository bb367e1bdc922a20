package dev.berth.formats.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

class ScreenTest {
    private static final Screen NARROW = new Screen(40, false);

    private static String painted(OptionalInt columns, Map<String, String> environment) {
        return Screen.of(columns, environment).answer("never: no\n");
    }

    @Test
    void colourNeedsATerminalThatWantsIt() {
        OptionalInt terminal = OptionalInt.of(80);
        assertThat(painted(terminal, Map.of("TERM", "xterm", "NO_COLOR", "")))
                .isEqualTo("\u001b[31mnever\u001b[0m: no\n");
        assertThat(
                        List.of(
                                painted(OptionalInt.empty(), Map.of("TERM", "xterm")),
                                painted(terminal, Map.of("TERM", "xterm", "NO_COLOR", "1")),
                                painted(terminal, Map.of("TERM", "dumb")),
                                painted(terminal, Map.of())))
                .containsOnly("never: no\n");
    }

    @Test
    void whatIsToBeCopiedStaysInOnePiece() {
        String flags = "--gpus=3 --gpu-link=NV --nodes=2 --cpus-per-task=8";
        assertThat(NARROW.fit("  now  on 2 hosts  " + flags + "\n"))
                .isEqualTo("  now  on 2 hosts\n      " + flags + "\n");
        String example = "Example:\n  berth place " + flags + "\n";
        assertThat(NARROW.fit(example)).isEqualTo(example);
    }

    @Test
    void aLineOfColumnsGoesOnUnderItsLast() {
        assertThat(NARROW.fit("  -a  Add the jobs that ended in the last 7 days\n"))
                .isEqualTo("  -a  Add the jobs that ended in the\n      last 7 days\n");
    }

    @Test
    void columnsThatDoNotFitMoveBeneathTheirRow() {
        Table table =
                new Table("NAME", "START", "END", "NOTE")
                        .row(
                                "mine",
                                "2026-12-26 09:00:00 +00:00",
                                "2026-12-26 15:00:00 +00:00",
                                "impaired");
        assertThat(table.render(NARROW))
                .isEqualTo(
                        """
                        NAME  START
                        mine  2026-12-26 09:00:00 +00:00
                            end: 2026-12-26 15:00:00 +00:00;
                            impaired
                        """);
        assertThat(table.render()).hasLineCount(2);
    }

    @Test
    void noWidthIsOverrun() {
        String wide = "\ud83d\ude80".repeat(70);
        Table table = new Table("A", "B", "C").row(wide, wide, wide).row("a").cutting("B");
        for (int columns = 20; columns < 230; columns++) {
            Screen screen = new Screen(columns, false);
            assertThat((table.render(screen) + screen.fit(table.render())).lines())
                    .allMatch(line -> Screen.width(line) <= screen.columns());
        }
    }
}
