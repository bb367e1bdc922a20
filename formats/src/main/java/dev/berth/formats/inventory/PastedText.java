package dev.berth.formats.inventory;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Takes off what mail, web pages and terminals add to text. Every line keeps its number. */
final class PastedText {
    private static final int MAX_PROMPT = 400;

    private static final Pattern ODD_SPACE = Pattern.compile("[\u00a0\u2000-\u200a\u202f\u3000]");
    private static final Pattern INVISIBLE = Pattern.compile("[\u200b\u2060\u00ad]");
    private static final Pattern ESCAPE =
            Pattern.compile(
                    "\\e(?:\\[[0-9;?]{0,30}[A-Za-z]|\\][^\\a\\e\\n]{0,300}(?:\\a|\\e\\\\)|\\(B)");

    /** A colour code whose escape byte was lost, or spelt out by a pager or a log. */
    private static final Pattern BARE_COLOUR =
            Pattern.compile(
                    "(?:\\^\\[|\\\\e|\\\\033|\\\\x1[bB]|\\\\u001[bB]|#033|ESC|[?\ufffd\u241b\u2190])?"
                        + "\\[[0-9;]{0,30}m");

    private static final Pattern QUOTING = Pattern.compile(" {0,3}>(?: ?>){0,30}+ ?");
    private static final Pattern PROMPT =
            Pattern.compile(
                    """
                    \\s*+(?:\\([\\w.-]++\\)\\s*+)?(?:
                        \\[?[\\w.-]++@[\\w.-]++[^$\\#%>=]*+[$\\#%>].*          # me@host:~$
                      | (?:PS\\ )?[A-Za-z]:\\\\[^>]*+>.* | PS\\ /[^>]*+>.*      # Windows
                      | (?:[\\w.~/:-]*+\\$|[%\u276f\u279c])(?:\\s.*)?           # bash-5.1$
                      | (?:[\\w.~/:-]*+[\\#>%]\\s*+|!)?(?:sudo\\s++)?           # a bare command
                        (?:nvidia-smi|rocm-smi|amd-smi|lstopo[\\w-]*+|scontrol|cat)(?:\\s.*)?
                    )\
                    """,
                    Pattern.COMMENTS);
    private static final Pattern DATA =
            Pattern.compile("[=|<{\\t]|:\\s++\\S|GPU\\d|^\\s|^[a-z_]++:");
    private static final Pattern TABLE_RULE =
            Pattern.compile("\\s*+\\|?(?:\\s*+:?-++:?\\s*+\\|){1,2000}+(?:\\s*+:?-++:?)?\\s*+");

    private PastedText() {}

    static String clean(String pasted) {
        String text =
                isAscii(pasted)
                        ? pasted
                        : INVISIBLE
                                .matcher(ODD_SPACE.matcher(pasted).replaceAll(" "))
                                .replaceAll("");
        if (text.indexOf('\033') >= 0) {
            text = ESCAPE.matcher(text).replaceAll("");
        }
        // Colour is always switched off again, which tells it from a list such as [16m].
        if (text.contains("[0m") || text.contains("[00m") || text.contains("[0;0m")) {
            text = BARE_COLOUR.matcher(text).replaceAll("");
        }
        String[] lines = text.split("\n", -1);
        if (!text.stripLeading().startsWith("<")) {
            unquote(lines);
        }
        unfence(lines);
        Matcher prompt = PROMPT.matcher("");
        for (int at = 0; at < lines.length; at++) {
            String line = lines[at];
            if (couldBePrompt(line) && prompt.reset(line).matches()) {
                lines[at] = "";
            } else if (line.stripTrailing().endsWith("| |")
                    && !line.stripLeading().startsWith("|")) {
                // A web page's listing, copied with the empty cells beside each line.
                lines[at] = line.substring(0, line.lastIndexOf("| |")).stripTrailing();
            } else if (at > 0 && lines[at - 1].contains("|") && isTableRule(line)) {
                untable(lines, at);
            }
        }
        return String.join("\n", lines);
    }

    private static boolean isAscii(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) > 0x7f) {
                return false;
            }
        }
        return true;
    }

    /** Spares the pattern nearly every line of a large file: JSON, XML and Key=value. */
    private static boolean couldBePrompt(String line) {
        String bare = line.stripLeading();
        int at = 0;
        while (at < bare.length() && Character.isLetterOrDigit(bare.charAt(at))) {
            at++;
        }
        return line.length() <= MAX_PROMPT
                && (at == bare.length() || "=\"<".indexOf(bare.charAt(at)) < 0);
    }

    private static void unquote(String[] lines) {
        Matcher quoting = QUOTING.matcher("");
        boolean quoted = false;
        for (int at = 0; at < lines.length; at++) {
            if (quoting.reset(lines[at]).lookingAt()) {
                lines[at] = lines[at].substring(quoting.end());
                quoted = true;
            }
        }
        for (int at = 0; quoted && at < lines.length; at++) {
            if (lines[at].stripTrailing().endsWith(" wrote:")) {
                lines[at] = "";
            }
        }
    }

    /** Drops fences, and the sentences around them. What could be data stays, wherever it is. */
    private static void unfence(String[] lines) {
        boolean paired = Arrays.stream(lines).filter(PastedText::isFence).count() % 2 == 0;
        if (Arrays.stream(lines).noneMatch(PastedText::isFence)) {
            return;
        }
        boolean inside = false;
        for (int at = 0; at < lines.length; at++) {
            if (isFence(lines[at])) {
                inside = !inside;
                lines[at] = "";
            } else if (paired && !inside && !DATA.matcher(lines[at]).find()) {
                lines[at] = "";
            }
        }
    }

    private static boolean isFence(String line) {
        String start = line.stripLeading();
        return (start.startsWith("```") || start.startsWith("~~~"))
                && start.matches("[`~]++\\s*+[\\w-]*+\\s*+");
    }

    private static boolean isTableRule(String line) {
        // One cell alone is the rule of a box, such as nvidia-smi draws.
        return TABLE_RULE.matcher(line).matches()
                && line.replace(" ", "").matches(".*[-:]\\|[-:].*");
    }

    /** Turns the Markdown table around this rule into cells with tabs between them. */
    private static void untable(String[] lines, int rule) {
        lines[rule - 1] = cells(lines[rule - 1]);
        lines[rule] = "";
        for (int at = rule + 1; at < lines.length && lines[at].contains("|"); at++) {
            lines[at] = cells(lines[at]);
        }
    }

    private static String cells(String row) {
        String bare = row.strip().replaceAll("^\\||\\|$|\\*\\*|`", "").replace("\\_", "_");
        return Arrays.stream(bare.split("\\|", -1))
                .map(String::strip)
                .collect(Collectors.joining("\t"));
    }
}
