package dev.berth.cli.condor;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Expression;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The flags that HTCondor's listing commands share, and the printing that they ask for: -long,
 * -json, -attributes, -af, -format, -constraint and -limit. One object serves one run.
 */
final class AdListing {
    /** Lines for a command's help. */
    static final String HELP =
            """
              -constraint EXPR         Only those for which the expression is true
              -limit N                 At most so many
              -long, -json             Whole ads
              -attributes A,B,...      Only these attributes of whole ads
              -af[:jlhVr,tng] EXPR...  Values: j job id, l labels, h headings, V quoted, r unevaluated,
                                       and between them , commas, t tabs, n new lines, g a gap between ads
              -format FORMAT EXPR      A value, as printf would print it
            """;

    private enum Form {
        USUAL,
        LONG,
        JSON,
        VALUES,
        FORMATTED
    }

    private final List<Expression> constraints = new ArrayList<>();
    private final Set<String> attributes = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final AutoFormat values = new AutoFormat();
    private final List<PrintFormat> formats = new ArrayList<>();
    private Form form = Form.USUAL;
    private String formFlag = "";
    private int limit = Integer.MAX_VALUE;

    /**
     * Whether the word is this flag as HTCondor reads it: one or two dashes, and at least the first
     * {@code shortest} letters of the name.
     */
    static boolean isFlag(String word, String name, int shortest) {
        String bare = word.substring(word.startsWith("--") ? 2 : Math.min(1, word.length()));
        return word.startsWith("-") && bare.length() >= shortest && name.startsWith(bare);
    }

    /** Removes and returns the value that must follow a flag. */
    static String valueOf(String flag, Deque<String> rest) {
        if (rest.isEmpty()) {
            throw new BadInputException(Texts.shorten(flag) + " needs a value; see -help");
        }
        return rest.removeFirst();
    }

    /** The error for a flag that nothing took. */
    static BadInputException unsupported(String flag) {
        return new BadInputException(
                "the option "
                        + Texts.quote(flag)
                        + " is not supported; -help lists those that are");
    }

    /**
     * Takes the word if it is one of the shared flags, and its values from the front of {@code
     * rest}. Returns whether it did.
     */
    boolean take(String word, Deque<String> rest) {
        int colon = word.indexOf(':');
        String flag = colon < 0 ? word : word.substring(0, colon);
        String modifiers = colon < 0 ? "" : word.substring(colon + 1);
        if (isFlag(flag, "af", 2) || isFlag(flag, "autoformat", 5)) {
            choose(Form.VALUES, flag);
            values.modify(modifiers);
            if (rest.isEmpty() || rest.getFirst().startsWith("-")) {
                throw new BadInputException(flag + " needs at least one attribute, as in -af Name");
            }
            while (!rest.isEmpty() && !rest.getFirst().startsWith("-")) {
                String text = rest.removeFirst();
                values.add(text, parse(flag, text));
            }
        } else if (isFlag(word, "json", 2)
                || (isFlag(flag, "long", 1) && modifiers.equals("json"))) {
            choose(Form.JSON, word);
        } else if (isFlag(word, "long", 1)) {
            choose(Form.LONG, word);
        } else if (isFlag(word, "format", 1)) {
            choose(Form.FORMATTED, word);
            formats.add(new PrintFormat(valueOf(word, rest), parse(word, valueOf(word, rest))));
        } else if (isFlag(word, "constraint", 3)) {
            constraints.add(parse(word, valueOf(word, rest)));
        } else if (isFlag(word, "attributes", 2)) {
            attributes.addAll(List.of(valueOf(word, rest).split("[,\\s]+", -1)));
        } else if (isFlag(word, "limit", 2)) {
            String number = valueOf(word, rest);
            if (!number.matches("[0-9]{1,9}")) {
                throw new BadInputException(word + " needs a count, not " + Texts.quote(number));
            }
            limit = Integer.parseInt(number);
        } else {
            return false;
        }
        return true;
    }

    private void choose(Form chosen, String flag) {
        boolean isWhole = chosen == Form.LONG || chosen == Form.JSON;
        if (isWhole && (form == Form.LONG || form == Form.JSON)) {
            form = chosen == Form.JSON ? chosen : form;
            return;
        }
        if (form != Form.USUAL && form != chosen) {
            throw new BadInputException(flag + " contradicts " + formFlag + "; give one of them");
        }
        form = chosen;
        formFlag = flag;
    }

    private static Expression parse(String flag, String text) {
        try {
            return Expression.parse(text);
        } catch (BadInputException fault) {
            throw fault.at(flag);
        }
    }

    /** Whether a flag asked for {@link #print} in place of the command's own table. */
    boolean printsAds() {
        return form != Form.USUAL;
    }

    boolean hasConstraint() {
        return !constraints.isEmpty();
    }

    /** False only if no -constraint can see this attribute except by way of another. */
    boolean constraintMayRead(String name) {
        return constraints.stream()
                .map(test -> test.print().toLowerCase(Locale.ROOT))
                .anyMatch(
                        text ->
                                text.contains(name.toLowerCase(Locale.ROOT))
                                        || text.contains("eval")
                                        || text.contains("["));
    }

    /** Whether the ad meets every -constraint. */
    boolean selects(ClassAd ad) {
        return constraints.stream().allMatch(test -> test.evaluate(ad, ClassAd.EMPTY).isTrue());
    }

    int limit() {
        return limit;
    }

    /** The ads that meet every -constraint, up to the -limit. */
    List<ClassAd> select(List<ClassAd> ads) {
        return ads.stream().filter(this::selects).limit(limit).toList();
    }

    /** All of these ads in the form that was asked for. No ads print as nothing, even in JSON. */
    String print(List<ClassAd> ads) {
        if (ads.isEmpty()) {
            return "";
        }
        return switch (form) {
            case USUAL, LONG ->
                    ads.stream()
                            .map(ad -> projected(ad).printLong().stripTrailing() + "\n\n")
                            .collect(Collectors.joining());
            case JSON ->
                    ads.stream()
                            .map(ad -> projected(ad).printJson().stripTrailing())
                            .collect(Collectors.joining("\n,\n", "[\n", "\n]\n"));
            case VALUES -> values.print(ads);
            case FORMATTED ->
                    ads.stream()
                            .flatMap(ad -> formats.stream().map(format -> format.print(ad)))
                            .collect(Collectors.joining());
        };
    }

    private ClassAd projected(ClassAd ad) {
        if (attributes.isEmpty()) {
            return ad;
        }
        ClassAd.Builder some = ClassAd.builder();
        for (String name : ad.names()) {
            if (attributes.contains(name)) {
                ad.expression(name).ifPresent(expression -> some.put(name, expression));
            }
        }
        return some.build();
    }
}
