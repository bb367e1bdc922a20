package dev.berth.formats.condor.classad;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.formats.BadInputException;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

class ClassAdFuzzTest {
    private static final ClassAd AD =
            ClassAd.parse(
                    "[a = 3; b = \"x,y\"; c = {1, 2.5, n}; n = [a = 1; d = b]; loop = loop + a]");
    private static final List<String> ATOMS =
            List.of(
                    "0",
                    "1",
                    "-1",
                    "0.1",
                    "-0.0",
                    "1e300",
                    "9223372036854775807",
                    "-9223372036854775808",
                    "true",
                    "undefined",
                    "error",
                    "\"\"",
                    "\"a, b\"",
                    "\"<\"",
                    "\"1.02\"",
                    "\"(a|\\\\1)*\"",
                    "\"q\\\"\\n\\\\\"",
                    "\"é\\001\"",
                    "a",
                    "b",
                    "c",
                    "n",
                    "loop",
                    "'is'",
                    "MY",
                    "TARGET.a");
    private static final List<String> FORMS =
            List.of(
                    "(@)",
                    "-@",
                    "!@",
                    "~@",
                    "{@, @}",
                    "[a = @; e = @]",
                    "(@).a",
                    "@[@]",
                    "@ ? @ : @");
    private static final List<String> FUNCTIONS = List.copyOf(Functions.names());
    private static final String NOISE = "()[]{}\"'\\.,;:?*+-/|&=!<>^$0123eaxP \n";

    private final Random random = new Random(7);

    @Test
    void whatIsPrintedReadsBackToTheSameValue() {
        int defined = 0;
        for (int round = 0; round < 20_000; round++) {
            defined +=
                    check(Expression.parse(expression(1 + round % 3))) instanceof Value.Error
                            ? 0
                            : 1;
        }
        assertThat(defined).isGreaterThan(5_000);
    }

    @Test
    void damagedTextIsReadOrRefusedWithItsPlace() {
        for (int round = 0; round < 20_000; round++) {
            StringBuilder text = new StringBuilder(expression(2));
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(3), noise(3));
            Expression expression;
            try {
                expression = Expression.parse(text.toString());
            } catch (BadInputException fault) {
                assertThat(fault.getMessage()).contains("column ");
                continue;
            }
            check(expression);
        }
    }

    @Test
    void patternsMatchAsTheJdksDo() {
        for (int round = 0; round < 10_000; round++) {
            String pattern = pattern(3);
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(7), 0, 4)
                    .forEach(letter -> text.append("abB1".charAt(letter)));
            Regex ours = new Regex(RegexParser.parse(pattern, ""), new Budget(Budget.MAX_STEPS));
            assertThat(ours.find(text.toString(), 0))
                    .as("%s in %s", pattern, text)
                    .isEqualTo(Pattern.compile(pattern).matcher(text).find());
            ClassAd ad = ClassAd.builder().put("p", noise(8)).put("t", noise(8)).build();
            assertThat(Expression.parse("replaceAll(p, t, t)").evaluate(ad, ad))
                    .isInstanceOfAny(Value.Text.class, Value.Error.class);
        }
    }

    private static Value check(Expression expression) {
        Value value = expression.evaluate(AD, AD);
        Expression again = Expression.parse(expression.print());
        assertThat(again).isEqualTo(expression);
        assertThat(again.evaluate(AD, AD).print()).as("%s", expression).isEqualTo(value.print());
        ClassAd holder = ClassAd.builder().put("v", value).build();
        if (!value.print().contains("[")) {
            assertThat(ClassAd.parse(holder.printLong()).value("v"))
                    .as("%s", expression)
                    .isEqualTo(value);
            assertThat(ClassAd.parse(holder.toString()).value("v"))
                    .as("%s", expression)
                    .isEqualTo(value);
        }
        return value;
    }

    private String expression(int depth) {
        if (depth == 0) {
            return pick(ATOMS);
        }
        String form =
                switch (random.nextInt(3)) {
                    case 0 -> pick(FORMS);
                    case 1 -> "@ " + pick(List.of(Operator.values())).symbol + " @";
                    default -> pick(FUNCTIONS) + "(@" + ", @".repeat(random.nextInt(3)) + ")";
                };
        return fill(form, () -> expression(random.nextInt(depth)));
    }

    private String pattern(int depth) {
        return depth == 0
                ? pick(
                        List.of(
                                "a", "b", ".", "\\d", "[^a]", "[a-b]", "a*", "b+?", "a++", "^", "$",
                                "\\b", "(?<=a)", "(?<!b)"))
                : fill(
                        pick(
                                List.of(
                                        "@@",
                                        "@@@",
                                        "@|@",
                                        "(@)*",
                                        "(a@){2,3}",
                                        "(?:@)?",
                                        "(?=@)",
                                        "(?!@)",
                                        "(?i:@)")),
                        () -> pattern(random.nextInt(depth)));
    }

    private static String fill(String form, Supplier<String> part) {
        return Pattern.compile("@")
                .matcher(form)
                .replaceAll(_ -> Matcher.quoteReplacement(part.get()));
    }

    private String noise(int most) {
        StringBuilder noise = new StringBuilder();
        random.ints(random.nextInt(most), 0, NOISE.length())
                .forEach(at -> noise.append(NOISE.charAt(at)));
        return noise.toString();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
