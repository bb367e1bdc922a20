package dev.berth.formats.condor.submit;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The two syntaxes of arguments and of environments. The new ones are in double quotes. */
final class Words {
    private Words() {}

    static boolean isNewSyntax(String text) {
        return text.startsWith("\"");
    }

    static List<String> arguments(String text) {
        if (isNewSyntax(text)) {
            return split(inner(text));
        }
        if (text.replace("\\\"", "").contains("\"")) {
            throw new BadInputException(
                    "Found illegal unescaped double-quote. To keep spaces in an argument, write"
                            + " arguments = \"one 'two and three'\"");
        }
        return List.of(text.replace("\\\"", "\"").split("\\s+", -1));
    }

    static Map<String, String> environment(String text) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String entry :
                isNewSyntax(text) ? split(inner(text)) : List.of(text.split("[;\n]", -1))) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                variables.put(
                        entry.substring(0, equals).stripLeading(), entry.substring(equals + 1));
            } else if (!entry.isBlank()) {
                throw new BadInputException(
                        Texts.quote(entry)
                                + " is not NAME=VALUE; write environment = \"A=1 B='two words'\"");
            }
        }
        return variables;
    }

    /** The new syntax without its outer quotes, as a job's ad has it. */
    static String join(List<String> words) {
        return words.stream()
                .map(
                        word ->
                                word.isEmpty()
                                        ? "''"
                                        : word.replaceAll("[\\s']+", "\0$0\0")
                                                .replace("'", "''")
                                                .replace('\0', '\''))
                .collect(Collectors.joining(" "));
    }

    private static String inner(String text) {
        String inner = Setting.unquoted(text);
        if (inner.length() == text.length() || inner.replace("\"\"", "").contains("\"")) {
            throw new BadInputException(
                    "a value that starts with a double quote must end with one, and any inside must"
                            + " be doubled");
        }
        return inner.replace("\"\"", "\"");
    }

    private static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean quoted = false;
        boolean begun = false;
        int at = 0;
        while (at < text.length()) {
            char next = text.charAt(at++);
            if (!quoted && Character.isWhitespace(next)) {
                if (begun) {
                    words.add(word.toString());
                }
                word.setLength(0);
                begun = false;
                continue;
            }
            begun = true;
            if (next != '\'') {
                word.append(next);
            } else if (quoted && text.startsWith("'", at)) {
                word.append(text.charAt(at++));
            } else {
                quoted = !quoted;
            }
        }
        if (quoted) {
            throw new BadInputException(
                    "a single quote is never closed; inside single quotes, write one as ''");
        }
        if (begun) {
            words.add(word.toString());
        }
        return words;
    }
}
