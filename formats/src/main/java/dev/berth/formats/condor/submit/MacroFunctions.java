package dev.berth.formats.condor.submit;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Expression;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.text.Texts;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** $ENV(), $INT(), $F() and their kin. */
final class MacroFunctions {
    private static final Pattern FILE_PARTS = Pattern.compile("F[fpduwnxbqa]*");
    private static final Pattern FORMAT =
            Pattern.compile(
                    "([^%]*)%([-+ 0#]{0,3}\\d{0,2}(?:\\.\\d{1,2})?)l{0,2}([diuxXoeEfgG])([^%]*)");

    private final Macros macros;
    private final Submitter submitter;
    private final RandomGenerator random = new SplittableRandom();

    MacroFunctions(Macros macros, Submitter submitter) {
        this.macros = macros;
        this.submitter = submitter;
    }

    /** Empty if there is no such function. */
    Optional<String> call(String function, String body) {
        List<String> words = commas(body);
        return switch (function) {
            case "ENV" ->
                    Macros.reference(
                            body,
                            name -> Optional.ofNullable(submitter.environment().get(name)),
                            "UNDEFINED");
            case "INT", "REAL" -> Optional.of(formatted(body, function.equals("INT")));
            case "CHOICE" -> Optional.of(choice(words));
            case "RANDOM_CHOICE" -> Optional.of(words.get(random.nextInt(words.size())));
            case "RANDOM_INTEGER" -> Optional.of(randomInteger(words));
            case "SUBSTR" -> Optional.of(substring(words));
            case "BASENAME" -> Optional.of(baseName(words));
            case "DIRNAME" -> Optional.of(fileParts("p", body));
            case "EVAL", "STRING" -> Optional.of(evaluated(body));
            default ->
                    FILE_PARTS.matcher(function).matches()
                            ? Optional.of(fileParts(function.substring(1), body))
                            : Optional.empty();
        };
    }

    private static List<String> commas(String text) {
        return Stream.of(text.split(",", -1)).map(String::strip).toList();
    }

    /** An argument is a macro's name, or else stands for itself. */
    private String resolved(String word) {
        return macros.value(word.strip()).orElse(word.strip());
    }

    private int whole(String word) {
        return Constants.whole(
                resolved(word), ClassAd.EMPTY, -Integer.MAX_VALUE, Integer.MAX_VALUE);
    }

    private String evaluated(String body) {
        Value value =
                Expression.parse(computable(resolved(body))).evaluate(ClassAd.EMPTY, ClassAd.EMPTY);
        return value instanceof Value.Text(String text) ? text : value.print();
    }

    private static String computable(String text) {
        if (ClusterNumber.isIn(text)) {
            throw Constants.clusterIsUnknown();
        }
        return text;
    }

    private String formatted(String body, boolean isWhole) {
        int comma = body.lastIndexOf(',', body.indexOf('%'));
        String text = resolved(comma < 0 ? body : body.substring(0, comma));
        if (comma < 0 && text.equals(ClusterNumber.MARK)) {
            return text;
        }
        double exact = Constants.number(text, ClassAd.EMPTY);
        double number = isWhole ? (double) (long) exact : exact;
        if (comma < 0) {
            return significant(number, 16);
        }
        String pattern = body.substring(comma + 1).strip();
        Matcher format = FORMAT.matcher(pattern);
        try {
            if (format.matches()) {
                return format.group(1)
                        + printed(number, format.group(2), format.group(3))
                        + format.group(4);
            }
        } catch (IllegalFormatException _) {
            // Reported below, like any other that cannot be used.
        }
        throw new BadInputException(Texts.quote(pattern) + " is not a format such as %03d or %.2f");
    }

    private static String printed(double number, String flags, String letter) {
        int dot = flags.indexOf('.');
        return switch (letter) {
            case "d", "i", "u" ->
                    String.format(
                            Locale.ROOT,
                            "%" + (dot == 0 ? "0" + flags.substring(1) : flags) + "d",
                            (long) number);
            case "x", "X", "o" -> String.format(Locale.ROOT, "%" + flags + letter, (long) number);
            case "g", "G" ->
                    significant(number, dot < 0 ? 6 : Integer.parseInt(flags.substring(dot + 1)));
            default -> String.format(Locale.ROOT, "%" + flags + letter, new BigDecimal(number));
        };
    }

    private static String significant(double number, int digits) {
        return new BigDecimal(number)
                .round(new MathContext(digits))
                .stripTrailingZeros()
                .toPlainString();
    }

    private String choice(List<String> words) {
        List<String> options =
                words.size() == 2 ? commas(resolved(words.get(1))) : words.subList(1, words.size());
        int index = whole(words.getFirst());
        if (index < 0 || index >= options.size()) {
            throw new BadInputException(
                    "$CHOICE has no entry "
                            + index
                            + "; its "
                            + options.size()
                            + " entries count from 0");
        }
        return options.get(index);
    }

    private String randomInteger(List<String> words) {
        long step = words.size() > 2 ? whole(words.get(2)) : 1;
        long least = whole(words.getFirst());
        long span = words.size() > 1 ? whole(words.get(1)) - least : -1;
        if (span < 0 || step < 1) {
            throw new BadInputException(
                    "write $RANDOM_INTEGER(LEAST, MOST) or $RANDOM_INTEGER(LEAST, MOST, STEP)");
        }
        return Long.toString(least + step * random.nextLong(span / step + 1));
    }

    private String substring(List<String> words) {
        if (words.size() < 2 || words.size() > 3) {
            throw new BadInputException(
                    "write $SUBSTR(NAME, START) or $SUBSTR(NAME, START, LENGTH)");
        }
        String text = computable(macros.value(words.getFirst()).orElse(""));
        long from = whole(words.get(1));
        int start = Math.clamp(from < 0 ? text.length() + from : from, 0, text.length());
        long length = words.size() > 2 ? whole(words.get(2)) : text.length();
        return text.substring(
                start,
                Math.clamp(length + (length < 0 ? text.length() : start), start, text.length()));
    }

    private String baseName(List<String> words) {
        String name = fileParts("nx", words.getFirst());
        String suffix = words.size() > 1 ? words.get(1) : "";
        return name.endsWith(suffix) ? name.substring(0, name.length() - suffix.length()) : name;
    }

    private String fileParts(String letters, String name) {
        String path = Setting.unquoted(macros.value(name.strip()).orElse(""));
        path = letters.contains("f") ? FileChecks.resolve(submitter.directory(), path) : path;
        int file = path.lastIndexOf('/') + 1;
        int dot = path.lastIndexOf('.') >= file ? path.lastIndexOf('.') : path.length();
        int folders = (int) letters.chars().filter(letter -> letter == 'd').count();
        int start = folders == 0 && letters.contains("p") ? 0 : file;
        for (int up = 0; up < folders && start > 0; up++) {
            start = path.lastIndexOf('/', start - 2) + 1;
        }
        boolean bare = letters.contains("b");
        String folder = path.substring(start, file);
        String stem = letters.contains("n") ? path.substring(file, dot) : "";
        String extension = letters.contains("x") ? path.substring(dot) : "";
        if (bare && stem.isEmpty() && !extension.isEmpty()) {
            extension = extension.substring(1);
        } else if (bare && stem.isEmpty() && !folder.isEmpty()) {
            folder = folder.substring(0, folder.length() - 1);
        }
        String parts = letters.matches(".*[pdnx].*") ? folder + stem + extension : path;
        String quote = !letters.contains("q") ? "" : letters.contains("a") ? "'" : "\"";
        return quote + parts + quote;
    }
}
