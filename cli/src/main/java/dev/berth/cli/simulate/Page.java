package dev.berth.cli.simulate;

import com.google.common.html.HtmlEscapers;

import dev.berth.formats.text.Texts;

import java.util.List;

/** A report as one HTML page, which runs no script and fetches nothing. */
final class Page {
    private static final String HEAD =
            """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <style>
            :root { color-scheme: light dark; --page: #fff; --ink: #1c2128; --soft: #57606a; --rule: #dde2e7 }
            .s0 { color: #0969da } .s1 { color: #c4560a } .s2 { color: #1a7f37 } .s3 { color: #a93fb5 }
            .s4 { color: #8a6d00 } .s5 { color: #0a7f8c } .s6 { color: #cf222e } .s7 { color: #57606a }
            @media (prefers-color-scheme: dark) {
              :root { --page: #11151a; --ink: #e4e9ee; --soft: #9aa5b1; --rule: #2d353e }
              .s0 { color: #58a6ff } .s1 { color: #ffa657 } .s2 { color: #56d364 } .s3 { color: #e29bf0 }
              .s4 { color: #e3cf57 } .s5 { color: #4fd0dd } .s6 { color: #ff7b72 } .s7 { color: #aab4bf }
            }
            .s1, .s5 { stroke-dasharray: 7 3 } .s2, .s6 { stroke-dasharray: 2 3 } .s3, .s7 { stroke-dasharray: 9 3 2 3 }
            body { background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
              max-width: 74rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
            h1 { font-size: 1.5rem; margin: 0 } h2 { font-size: 1.15rem; margin-top: 2rem }
            p { color: var(--soft) }
            .legend { display: flex; flex-wrap: wrap; gap: .25rem 1.5rem; list-style: none; padding: 0 }
            .legend svg { width: 32px; height: 10px; margin-right: .5rem }
            .plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 26rem), 1fr)); gap: 1.5rem }
            figure { margin: 0 } figcaption { font-weight: 600 }
            text { fill: var(--soft); font-size: 12px }
            .grid { stroke: var(--rule) } .line { fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linejoin: round }
            .figures { overflow-x: auto }
            table { border-collapse: collapse; font-variant-numeric: tabular-nums }
            th, td { padding: .2rem 0 .2rem 2rem; text-align: right; border-bottom: 1px solid var(--rule); white-space: pre }
            th:first-child { padding-left: 0; text-align: left }
            th[scope=row] { font-weight: 400 } th[scope=col] { padding-top: 1.2rem; border-color: var(--soft) }
            </style>
            """;

    private Page() {}

    static String write(Comparison comparison) {
        StringBuilder page = new StringBuilder(HEAD);
        String title = "Simulation of " + escape(comparison.workload());
        page.append("<title>" + title + "</title>\n<main>\n<h1>" + title + "</h1>\n");
        page.append(
                "<p>The jobs were " + escape(comparison.method()) + ".</p>\n<ul class=\"legend\">");
        for (int at = 0; at < comparison.columns().size(); at++) {
            page.append(
                            "<li><svg aria-hidden=\"true\"><path class=\"line s"
                                    + at % Plot.STYLES
                                    + "\" d=\"M0 5H32\"/></svg>")
                    .append(escape(comparison.columns().get(at).name()))
                    .append("</li>");
        }
        page.append("</ul>\n<div class=\"plots\">\n");
        for (Result.Curve curve : Result.Curve.values()) {
            page.append(Plot.figure(comparison, curve));
        }
        page.append("</div>\n<h2>Figures</h2>\n<div class=\"figures\" tabindex=\"0\"><table>\n");
        comparison.grids().forEach(grid -> write(page, grid));
        page.append("</table></div>\n");
        List<String> remarks = comparison.remarks();
        if (!remarks.isEmpty()) {
            page.append("<h2>Notes</h2>\n<ul>\n");
            remarks.forEach(remark -> page.append("<li>" + escape(remark) + "</li>\n"));
            page.append("</ul>\n");
        }
        return page.append("</main>\n</html>\n").toString();
    }

    private static void write(StringBuilder page, Comparison.Grid grid) {
        page.append("<tbody><tr>");
        grid.rows()
                .getFirst()
                .forEach(heading -> page.append("<th scope=\"col\">" + escape(heading) + "</th>"));
        page.append("</tr>\n");
        for (List<String> row : grid.rows().subList(1, grid.rows().size())) {
            page.append("<tr><th scope=\"row\">" + escape(row.getFirst()) + "</th>");
            row.subList(1, row.size())
                    .forEach(cell -> page.append("<td>" + escape(cell) + "</td>"));
            page.append("</tr>\n");
        }
        page.append("</tbody>\n");
    }

    static String escape(String text) {
        return HtmlEscapers.htmlEscaper().escape(Texts.printable(text));
    }
}
