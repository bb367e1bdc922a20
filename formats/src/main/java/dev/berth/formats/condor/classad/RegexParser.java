package dev.berth.formats.condor.classad;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads a regular expression in PCRE's dialect, which is HTCondor's. */
final class RegexParser {
    static final int MAX_LENGTH = 10_000;
    static final int MAX_DEPTH = 30;

    /** A piece of a pattern. */
    sealed interface Piece {}

    record Letter(IntPredicate test, int cost) implements Piece {}

    /** Holds or not at a place in the text, and takes up nothing. */
    record Anchor(BiPredicate<String, Integer> test) implements Piece {}

    record Run(List<Piece> pieces) implements Piece {}

    record Either(List<Piece> options) implements Piece {}

    record Repeat(Piece body, int least, int most, boolean greedy) implements Piece {}

    record Capture(int group, Piece body) implements Piece {}

    record Echo(int group, boolean caseBlind) implements Piece {}

    /** Matched apart and never retried. The kind is as written: =, !, {@code <=, <! or >}. */
    record Look(String kind, Piece body) implements Piece {}

    private static final Pattern COUNT = Pattern.compile("[*+?]|\\{(\\d{1,9})(,(\\d{0,9}))?}");
    private static final Pattern OPENING =
            Pattern.compile("\\?(?:(<?[=!]|>)|(P?<\\w+>)|([imsx]*)(?:-([imsx]*))?([:)]))");
    private static final Pattern NAMED_SET = Pattern.compile("\\[:([a-z]+):]");
    private static final Pattern HEX = Pattern.compile("(\\p{XDigit}{1,2})|\\{(\\p{XDigit}{1,4})}");

    /** Each pair of letters is a range. */
    private static final Map<String, String> SETS =
            Map.ofEntries(
                    Map.entry("digit", "09"),
                    Map.entry("alpha", "azAZ"),
                    Map.entry("alnum", "azAZ09"),
                    Map.entry("upper", "AZ"),
                    Map.entry("lower", "az"),
                    Map.entry("word", "azAZ09__"),
                    Map.entry("space", "\t\r  "),
                    Map.entry("blank", "\t\t  "),
                    Map.entry("xdigit", "09afAF"),
                    Map.entry("punct", "!/:@[`{~"),
                    Map.entry("print", " ~"),
                    Map.entry("graph", "!~"));

    private static final Map<Character, String> SHORT_SETS =
            Map.of('d', "digit", 'w', "word", 's', "space", 'h', "blank");

    private final String source;
    private String options;
    private int at;
    private int groups;

    private RegexParser(String source, String options) {
        this.source = source;
        this.options =
                options.toLowerCase(Locale.ROOT)
                        .replaceAll("[^imsx]", "")
                        .chars()
                        .distinct()
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining());
    }

    static Piece parse(String source, String options) {
        RegexParser parser = new RegexParser(source, options);
        if (source.length() > MAX_LENGTH) {
            throw parser.fault("is longer than " + MAX_LENGTH + " characters");
        }
        Piece whole = parser.either(0);
        if (parser.at < source.length()) {
            throw parser.fault("has a ) without a (");
        }
        return new Capture(0, whole);
    }

    private Piece either(int depth) {
        if (depth > MAX_DEPTH) {
            throw fault("nests more than " + MAX_DEPTH + " groups");
        }
        List<Piece> choices = new ArrayList<>();
        do {
            List<Piece> pieces = new ArrayList<>();
            while (more() && source.charAt(at) != '|' && source.charAt(at) != ')') {
                pieces.add(repeated(atom(depth)));
            }
            choices.add(new Run(pieces));
        } while (accept('|'));
        return new Either(choices);
    }

    private boolean more() {
        while (options.contains("x")
                && at < source.length()
                && Character.isWhitespace(source.charAt(at))) {
            at++;
        }
        return at < source.length();
    }

    private Piece repeated(Piece body) {
        MatchResult count = more() ? take(COUNT) : null;
        if (count == null) {
            return body;
        }
        int least = count.group().equals("+") ? 1 : 0;
        int most = count.group().equals("?") ? 1 : Integer.MAX_VALUE;
        if (count.group(1) != null) {
            least = Integer.parseInt(count.group(1));
            most =
                    count.group(2) == null
                            ? least
                            : count.group(3).isEmpty() ? most : Integer.parseInt(count.group(3));
        }
        if (least > most) {
            throw fault("has a count that runs backwards");
        }
        return accept('+')
                ? new Look(">", new Repeat(body, least, most, true))
                : new Repeat(body, least, most, !accept('?'));
    }

    private Piece atom(int depth) {
        char next = next();
        boolean lines = options.contains("m");
        boolean dotAll = options.contains("s");
        return switch (next) {
            case '(' -> group(depth);
            case '[' -> set();
            case '.' -> new Letter(letter -> dotAll || letter != '\n', 1);
            case '^' ->
                    new Anchor(
                            (text, place) ->
                                    place == 0 || (lines && text.charAt(place - 1) == '\n'));
            case '$' -> lineEnd(lines);
            case '*', '+', '?' ->
                    throw fault("has a " + next + " with nothing to repeat; .* means any text");
            case '\\' -> escape();
            default -> letters(List.of(letter -> letter == next), false);
        };
    }

    private static Piece lineEnd(boolean anyLine) {
        return new Anchor(
                (text, place) ->
                        place == text.length()
                                || (text.charAt(place) == '\n'
                                        && (anyLine || place == text.length() - 1)));
    }

    private Piece group(int depth) {
        String outerOptions = options;
        MatchResult opening = take(OPENING);
        if (opening == null && accept('?')) {
            throw fault("has a kind of (? group that is not supported");
        }
        if (opening != null && opening.group(5) != null) {
            String off = Objects.requireNonNullElse(opening.group(4), "");
            options = (options + opening.group(3)).replaceAll("[-" + off + "]", "");
            if (opening.group(5).equals(")")) {
                return new Run(List.of());
            }
        }
        int number = opening == null || opening.group(2) != null ? ++groups : 0;
        Piece body = either(depth + 1);
        if (!accept(')')) {
            throw fault("has a ( without a )");
        }
        options = outerOptions;
        if (opening != null && opening.group(1) != null) {
            return new Look(opening.group(1), body);
        }
        return number > 0 ? new Capture(number, body) : body;
    }

    private Piece escape() {
        char next = next();
        if (next >= '1' && next <= '9') {
            return new Echo(next - '0', options.contains("i"));
        }
        return switch (next) {
            case 'A' -> new Anchor((_, place) -> place == 0);
            case 'z' -> new Anchor((text, place) -> place == text.length());
            case 'Z' -> lineEnd(false);
            case 'b', 'B' ->
                    new Anchor(
                            (text, place) ->
                                    (inWord(text, place - 1) != inWord(text, place))
                                            == (next == 'b'));
            default -> {
                at -= 2;
                yield letters(List.of(member(false)), false);
            }
        };
    }

    private static boolean inWord(String text, int place) {
        return place >= 0 && place < text.length() && Lexer.isWordPart(text.charAt(place));
    }

    private Piece set() {
        boolean negated = accept('^');
        List<IntPredicate> members = new ArrayList<>();
        do {
            MatchResult named = take(NAMED_SET);
            members.add(named == null ? member(true) : namedSet(named.group(1)));
        } while (!accept(']'));
        return letters(members, negated);
    }

    /** A letter, a short set such as \d, or in brackets a range. */
    private IntPredicate member(boolean ranges) {
        if (source.startsWith("\\", at) && at + 1 < source.length()) {
            char code = source.charAt(at + 1);
            String name = SHORT_SETS.get(Character.toLowerCase(code));
            if (name != null) {
                at += 2;
                return Character.isUpperCase(code) ? namedSet(name).negate() : namedSet(name);
            }
        }
        char first = letter();
        char last = ranges && !source.startsWith("-]", at) && accept('-') ? letter() : first;
        if (last < first) {
            throw fault("has a range that runs backwards");
        }
        return letter -> letter >= first && letter <= last;
    }

    private char letter() {
        if (!accept('\\')) {
            return next();
        }
        char code = next();
        MatchResult hex = code == 'x' ? take(HEX) : null;
        if (hex != null) {
            return (char) Integer.parseInt(hex.group(hex.group(1) == null ? 2 : 1), 16);
        }
        int known = "fnrt".indexOf(code);
        if (known < 0 && Character.isLetterOrDigit(code)) {
            throw fault("has \\" + code + ", which is not supported");
        }
        return known < 0 ? code : "\f\n\r\t".charAt(known);
    }

    private IntPredicate namedSet(String name) {
        String ranges = SETS.get(name);
        if (ranges == null) {
            throw fault("names an unknown set of characters");
        }
        return letter -> {
            for (int i = 0; i < ranges.length(); i += 2) {
                if (letter >= ranges.charAt(i) && letter <= ranges.charAt(i + 1)) {
                    return true;
                }
            }
            return false;
        };
    }

    private Piece letters(List<IntPredicate> members, boolean negated) {
        boolean caseBlind = options.contains("i");
        IntPredicate test =
                letter -> {
                    for (IntPredicate member : members) {
                        if (caseBlind
                                ? member.test(Character.toLowerCase(letter))
                                        || member.test(Character.toUpperCase(letter))
                                : member.test(letter)) {
                            return !negated;
                        }
                    }
                    return negated;
                };
        return new Letter(test, members.size());
    }

    private @Nullable MatchResult take(Pattern form) {
        Matcher matcher = form.matcher(source).region(at, source.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }

    private char next() {
        if (at == source.length()) {
            throw fault("ends too soon; close each [ and double a last \\");
        }
        return source.charAt(at++);
    }

    private boolean accept(char wanted) {
        boolean there = at < source.length() && source.charAt(at) == wanted;
        at += there ? 1 : 0;
        return there;
    }

    private BadInputException fault(String what) {
        return new BadInputException("the pattern " + Texts.quote(source) + " " + what);
    }
}
