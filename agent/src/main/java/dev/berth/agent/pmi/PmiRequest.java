package dev.berth.agent.pmi;

import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * One request, and the form of its answer. Version 1 is a line of {@code name=value} words. Version
 * 2 is a length in six characters and then {@code name=value;} fields, in which a semicolon is
 * doubled. A conversation in either opens with a line.
 */
record PmiRequest(boolean isLine, Map<String, String> fields) {
    static final int MAX_BYTES = 64 << 10;
    private static final int LENGTH_WIDTH = 6;

    /** Removes the first request from the text, if all of it is there. */
    static Optional<PmiRequest> take(StringBuilder text) throws ProtocolException {
        if (text.length() < LENGTH_WIDTH) {
            return Optional.empty();
        }
        String start = text.substring(0, LENGTH_WIDTH);
        boolean isLine = start.startsWith("cmd=") || start.startsWith("mcmd=");
        if (!isLine && !start.matches(" *\\d+ *")) {
            throw new ProtocolException("wrote something other than PMI to PMI_FD");
        }
        int end = isLine ? text.indexOf("\n") + 1 : LENGTH_WIDTH + Integer.parseInt(start.strip());
        if ((end == 0 ? text.length() : end) > MAX_BYTES) {
            throw new ProtocolException(
                    "sent a PMI request of more than " + (MAX_BYTES >> 10) + " KiB");
        }
        if (end == 0 || end > text.length()) {
            return Optional.empty();
        }
        Map<String, String> fields =
                isLine
                        ? words(text.substring(0, end - 1))
                        : fields(text.substring(LENGTH_WIDTH, end));
        text.delete(0, end);
        return Optional.of(new PmiRequest(isLine, fields));
    }

    private static Map<String, String> words(String line) {
        Map<String, String> fields = new HashMap<>();
        for (String word : line.split(" ", -1)) {
            add(fields, word);
        }
        return fields;
    }

    private static Map<String, String> fields(String body) {
        Map<String, String> fields = new HashMap<>();
        StringBuilder field = new StringBuilder();
        int at = 0;
        while (at < body.length()) {
            boolean doubled = body.startsWith(";;", at);
            if (body.charAt(at) == ';' && !doubled) {
                add(fields, field.toString());
                field.setLength(0);
            } else {
                field.append(body.charAt(at));
            }
            at += doubled ? 2 : 1;
        }
        return fields;
    }

    private static void add(Map<String, String> fields, String field) {
        int equals = field.indexOf('=');
        if (equals > 0) {
            fields.put(field.substring(0, equals), field.substring(equals + 1));
        }
    }

    String command() {
        return fields.getOrDefault("cmd", field("mcmd"));
    }

    /** Empty if it is missing. */
    String field(String name) {
        return fields.getOrDefault(name, "");
    }

    /** Each field is {@code name=value}. Only version 1 names its answers irregularly. */
    String answer(String lineCommand, String... fields) {
        return isLine
                ? "cmd=" + lineCommand + " " + String.join(" ", fields) + "\n"
                : response(fields);
    }

    /** An answer in version 2. */
    String response(String... fields) {
        StringBuilder body = new StringBuilder("cmd=" + command() + "-response;");
        if (!field("thrid").isEmpty()) {
            body.append("thrid=").append(field("thrid")).append(';');
        }
        for (String field : fields) {
            body.append(field.replace(";", ";;")).append(';');
        }
        String length = Integer.toString(body.length());
        return length + " ".repeat(LENGTH_WIDTH - length.length()) + body;
    }
}
