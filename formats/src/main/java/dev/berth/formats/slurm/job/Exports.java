package dev.berth.formats.slurm.job;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What --export lets through of the submitter's variables. */
final class Exports {
    /** What a login would set, which is all that a job has unless ALL is exported. */
    private static final Set<String> OF_A_LOGIN = Set.of("HOME", "USER", "LOGNAME", "SHELL");

    private static final String PLAIN_PATH = "/usr/local/bin:/usr/bin:/bin";

    private Exports() {}

    static Map<String, String> ofLogin(String user, String home) {
        return new TreeMap<>(
                Map.of("HOME", home, "USER", user, "LOGNAME", user, "PATH", PLAIN_PATH));
    }

    static Map<String, String> apply(String list, Map<String, String> submitters) {
        List<String> items = items(list);
        Map<String, String> variables = new LinkedHashMap<>(submitters);
        if (items.stream().noneMatch("ALL"::equalsIgnoreCase)) {
            boolean nothing = list.equalsIgnoreCase("NIL");
            Set<String> named = Set.copyOf(items);
            variables
                    .keySet()
                    .removeIf(
                            name ->
                                    (nothing || !OF_A_LOGIN.contains(name))
                                            && !name.startsWith("SLURM_")
                                            && !named.contains(name));
            variables.putIfAbsent("PATH", PLAIN_PATH);
        }
        for (String item : items) {
            int equals = item.indexOf('=');
            if (equals > 0) {
                variables.put(item.substring(0, equals), item.substring(equals + 1));
            }
        }
        return variables;
    }

    /**
     * A comma within quotes is part of a value. As in Slurm, only quotes round a whole item are
     * removed.
     */
    private static List<String> items(String list) {
        List<String> items = new ArrayList<>();
        int start = 0;
        for (int at = 0; at <= list.length(); at++) {
            if (at == list.length() || list.charAt(at) == ',') {
                String item = list.substring(start, at);
                boolean quoted =
                        item.length() > 1
                                && isQuote(item.charAt(0))
                                && item.indexOf(item.charAt(0), 1) == item.length() - 1;
                items.add(quoted ? item.substring(1, item.length() - 1) : item);
                start = at + 1;
            } else if (isQuote(list.charAt(at))) {
                at = Math.max(at, list.indexOf(list.charAt(at), at + 1));
            }
        }
        return items;
    }

    private static boolean isQuote(char character) {
        return character == '\'' || character == '"';
    }
}
