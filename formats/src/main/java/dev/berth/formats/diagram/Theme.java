package dev.berth.formats.diagram;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The diagram's colours. The rules are plain ones, which viewers other than browsers also follow.
 */
final class Theme {
    private static final List<String> JOBS =
            List.of(
                    "#3d7be0", "#e8872b", "#1fa37a", "#d9559b", "#b59a12", "#22a6c4", "#a5673f",
                    "#76a832");

    static final int JOB_COLOURS = JOBS.size();

    private static final String SHAPES =
            """
            .d-host text{font-family:system-ui,Roboto,Helvetica,Arial,sans-serif;font-size:12px}
            .d-host .d-title{font-size:17px;font-weight:700}
            .d-host .d-name{font-weight:700}
            .d-host .d-small{font-size:10px}
            .d-end{text-anchor:end}.d-centre{text-anchor:middle}
            .d-wire,.d-link,.d-hatch,.d-mark,.d-leased,.d-fence{fill:none}
            .d-wire{stroke-width:1.5}.d-mark{stroke-width:2.5}
            .d-leased{stroke:#9668d8;stroke-width:2;stroke-dasharray:6 3}
            .d-hatch{stroke:#e0524a;stroke-opacity:.3;stroke-width:2}
            .d-fence{stroke:#e0524a;stroke-width:1.5}
            .d-lease{fill:#9668d8}.d-taken{fill:#8493a1}
            .d-wash{fill-opacity:.14}.d-dim{opacity:.45}
            """;

    private static final String COLOURS =
            """
            .d-page{fill:%1$s}.d-panel{fill:%2$s;stroke:%3$s}.d-card{fill:%1$s;stroke:%3$s}
            .d-free{fill:%3$s}.d-system{fill:none;stroke:%5$s;stroke-dasharray:2 2}
            .d-ink{fill:%4$s}.d-faint{fill:%5$s}.d-wire{stroke:%6$s}.d-fork{fill:%2$s;stroke:%6$s}
            .d-chosen{fill:%7$s}.d-mark{stroke:%4$s}.d-bad{fill:%8$s}
            .d-link{stroke:%9$s}.d-fabric{fill:%1$s;stroke:%9$s;stroke-width:2}.d-linked{fill:%9$s}
            """;

    static final String STYLE =
            SHAPES
                    + IntStream.range(0, JOB_COLOURS)
                            .mapToObj(at -> ".d-job" + at + "{fill:" + JOBS.get(at) + "}")
                            .collect(Collectors.joining())
                    + COLOURS.formatted(
                            "#fff", "#f4f6f8", "#d8dee5", "#17222c", "#566573", "#9aa8b5",
                            "#0b6e8a", "#b3261e", "#0f7048")
                    + "@media (prefers-color-scheme:dark){"
                    + COLOURS.formatted(
                            "#161e26", "#1d2731", "#344352", "#e4ebf1", "#96a6b5", "#5d6f80",
                            "#5cc3e0", "#ff9188", "#62d3a0")
                    + "}";

    private Theme() {}
}
