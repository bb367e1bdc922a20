package dev.berth.formats.condor.submit;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A submit file's keys, each of which is also a macro. Values are expanded when they are used. */
final class Macros {
    private static final int MAX_DEPTH = 40;
    private static final int MAX_LENGTH = 1 << 20;
    private static final int MAX_KEYS = 2_000;

    /** For a whole submission, in characters. */
    private static final long MAX_WORK = 200_000_000;

    private static final long MAX_WORK_OF_A_VALUE = 8L * MAX_LENGTH;
    private static final int WORK_OF_A_MACRO = 30;
    private static final Pattern START = Pattern.compile("\\$(\\$|[A-Za-z_]{0,20})\\(");
    private static final Pattern NAME = Pattern.compile("[\\w.+]+");

    private final Map<String, Setting> defined = new LinkedHashMap<>();
    private final Map<String, String> builtIn = new HashMap<>();
    private final Set<String> used = new HashSet<>();
    private final MacroFunctions functions;
    private Map<String, Setting> ofItem = Map.of();
    private int depth;
    private long work;
    private long workBeforeValue;

    Macros(Submitter submitter) {
        functions = new MacroFunctions(this, submitter);
    }

    /** Keys are blind to case, and +Name is MY.Name. */
    static String folded(String key) {
        return (key.startsWith("+") ? "my." + key.substring(1) : key).toLowerCase(Locale.ROOT);
    }

    /** A key that refers to itself means its earlier value. */
    void define(Setting setting) {
        workBeforeValue = work;
        String name = folded(setting.key());
        Setting earlier = defined.remove(name);
        Matcher itself =
                Pattern.compile("(?i)\\$\\(" + Pattern.quote(name) + "(?::([^()]*))?\\)")
                        .matcher(setting.value());
        StringBuilder value = new StringBuilder();
        while (itself.find()) {
            String before =
                    earlier != null
                            ? earlier.value()
                            : Objects.requireNonNullElse(itself.group(1), "");
            itself.appendReplacement(value, Matcher.quoteReplacement(before));
            spend(before.length(), value);
        }
        defined.put(name, setting.withValue(itself.appendTail(value).toString().strip()));
        if (defined.size() > MAX_KEYS) {
            throw new BadInputException("too many keys; the limit is " + MAX_KEYS);
        }
    }

    void provide(Object value, String... names) {
        for (String name : names) {
            builtIn.put(folded(name), value.toString());
        }
    }

    /** A queue statement's variables, which hide keys of the same names. */
    void setItem(List<Setting> variables) {
        Map<String, Setting> byName = new LinkedHashMap<>();
        variables.forEach(variable -> byName.put(folded(variable.key()), variable));
        ofItem = byName;
    }

    /** All that hold now, the latest last. */
    List<Setting> settings() {
        List<Setting> all = new ArrayList<>(defined.size() + ofItem.size());
        defined.forEach(
                (name, setting) -> {
                    if (!ofItem.containsKey(name)) {
                        all.add(setting);
                    }
                });
        all.addAll(ofItem.values());
        work += all.size();
        return all;
    }

    List<Setting> unused() {
        return defined.values().stream()
                .filter(setting -> !used.contains(folded(setting.key())))
                .toList();
    }

    /** Expanded; empty if there is no such macro. */
    Optional<String> value(String name) {
        String key = folded(name);
        used.add(key);
        Setting setting = ofItem.getOrDefault(key, defined.get(key));
        return setting == null
                ? Optional.ofNullable(builtIn.get(key))
                : Optional.of(expand(setting.value()));
    }

    String expand(String text) {
        workBeforeValue = depth == 0 ? work : workBeforeValue;
        if (++depth > MAX_DEPTH) {
            throw new BadInputException(
                    "macros are nested more than "
                            + MAX_DEPTH
                            + " deep; do two refer to each other?");
        }
        StringBuilder result = new StringBuilder();
        Matcher start = START.matcher(text);
        int done = 0;
        while (start.find(done)) {
            int end = closing(text, start.end());
            if (end < 0) {
                break;
            }
            result.append(text, done, start.start());
            result.append(call(start.group(1), text.substring(start.end(), end)));
            done = end + 1;
            spend(WORK_OF_A_MACRO, result);
        }
        result.append(text, done, text.length());
        spend(text.length() + result.length(), result);
        depth--;
        return result.toString();
    }

    private String call(String function, String body) {
        if (function.equals("$")) {
            throw new BadInputException(
                    "$$("
                            + Texts.shorten(body)
                            + ") is not supported, since a job's words are fixed before its host is"
                            + " chosen. For a plain dollar sign write $(DOLLAR)");
        }
        String inner = expand(body);
        Optional<String> result =
                function.isEmpty()
                        ? reference(inner, name -> value(name).filter(text -> !text.isEmpty()), "")
                        : functions.call(function, inner);
        // What is no macro, such as a shell's $(ls -l), stays.
        return result.orElseGet(() -> "$" + function + "(" + inner + ")");
    }

    /** For NAME or NAME:DEFAULT; empty if it is neither. */
    static Optional<String> reference(
            String body, Function<String, Optional<String>> source, String missing) {
        int colon = body.indexOf(':');
        String name = colon < 0 ? body : body.substring(0, colon);
        return NAME.matcher(name).matches()
                ? Optional.of(
                        source.apply(name).orElse(colon < 0 ? missing : body.substring(colon + 1)))
                : Optional.empty();
    }

    private static int closing(String text, int from) {
        int open = 1;
        for (int at = from; at < text.length(); at++) {
            if (text.charAt(at) == '(') {
                open++;
            } else if (text.charAt(at) == ')' && --open == 0) {
                return at;
            }
        }
        return -1;
    }

    private void spend(int amount, StringBuilder value) {
        work += amount;
        if (value.length() > MAX_LENGTH) {
            throw new BadInputException("the value grows past the limit of 1 MiB");
        }
        if (work - workBeforeValue > MAX_WORK_OF_A_VALUE) {
            throw new BadInputException("the value expands through too many macros");
        }
        if (work > MAX_WORK) {
            throw new BadInputException(
                    "the macros expand to too much text; submit fewer jobs at a time");
        }
    }
}
