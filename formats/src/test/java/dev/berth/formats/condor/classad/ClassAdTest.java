package dev.berth.formats.condor.classad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.FutureTask;

class ClassAdTest {
    private static Value evaluate(String text) {
        return Expression.parse(text).evaluate(ClassAd.EMPTY, ClassAd.EMPTY);
    }

    @Test
    void readsTheOldSyntaxWhereBackslashesAreText() {
        ClassAd ad =
                ClassAd.parse(
                        "\ufeffA = \"\\d \\\"x\\\"\"\r\n\r\n"
                                + "# note\r\n"
                                + "b = \"C:\\\"\r\n"
                                + "C = size(a) + 1\r\n");
        assertThat(ad.value("a")).isEqualTo(new Value.Text("\\d \"x\""));
        assertThat(ad.value("B")).isEqualTo(new Value.Text("C:\\"));
        assertThat(ad.value("c")).isEqualTo(new Value.Whole(7));
        assertThatThrownBy(() -> ClassAd.parse("A = 1\nB = (2"))
                .hasMessage("line 2, column 7: expected ) but the text ends");
    }

    @Test
    void printsBothOfHtcondorsForms() {
        ClassAd ad =
                ClassAd.parse("[b = {G0, undefined}; C = Capability>=8.0; A = \"x\\ny\"; d = 1.5]");
        assertThat(ad.printLong())
                .isEqualTo(
                        "A = eval(\"\\\"x\\n"
                                + "y\\\"\")\n"
                                + "b = { G0,undefined }\n"
                                + "C = Capability >= 8.0\n"
                                + "d = 1.5\n");
        assertThat(ad.printJson().replaceAll("\n *", ""))
                .isEqualTo(
                        "{\"A\": \"x\\n"
                            + "y\",\"b\": [\"\\/Expr(G0)\\/\",null],\"C\": \"\\/Expr(Capability >="
                            + " 8.000000000000000E+00)\\/\",\"d\": 1.5}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            quoteCharacter = '`',
            textBlock =
                    """
                    a = 1       → column 3: expected an operator such as && but found '='; to compare, write ==, >= or <=
                    a > 1 and b → column 7: expected an operator such as && but found 'and'; to require both, write &&
                    a > 20G     → column 5: '20G' is not a number; write it in decimal and without a unit
                    a == “x”    → column 6: '“' is a curly quote; use a straight "
                    99999999999999999999 → column 1: the number 99999999999999999999 is too large
                    """)
    void aFaultHasItsPlaceAndFix(String text, String message) {
        assertThatThrownBy(() -> Expression.parse(text)).hasMessage(message);
    }

    @Test
    void tellsItsReferencesAndClauses() {
        Expression expression =
                Expression.parse("(MY.a > 1 && (b || TARGET.C)) && [d = e; f = d].f");
        assertThat(expression.references()).containsExactly("a", "b", "C", "e");
        assertThat(Expression.allOf(expression.clauses().subList(0, 2)).print())
                .isEqualTo("MY.a > 1 && (b || TARGET.C)");
    }

    @Test
    void theClockIsThereOnlyWhenGiven() {
        assertThat(evaluate("isError(time()) && isError(random())").isTrue()).isTrue();
        assertThat(
                        Expression.parse("time() + CurrentTime + random(1)")
                                .evaluate(ClassAd.EMPTY, ClassAd.EMPTY, Instant.ofEpochSecond(4)))
                .isEqualTo(new Value.Whole(8));
    }

    @Test
    void workThatExplodesIsAnErrorThatCannotBeCaught() {
        for (String doubling :
                List.of(
                        "@ + @",
                        "strcat(@, @)",
                        "{@, @}",
                        "join(@, @, @)",
                        "replaceAll(\"\", @, @)")) {
            ClassAd.Builder ad = ClassAd.builder().put("a0", "text");
            for (int i = 1; i <= 40; i++) {
                ad.put("a" + i, Expression.parse(doubling.replace("@", "a" + (i - 1))));
            }
            assertThat(Expression.parse("isError(a40)").evaluate(ad.build(), ClassAd.EMPTY))
                    .isEqualTo(new Value.Error());
        }
        assertThat(evaluate("regexp(\"(a+)+b\", \"" + "a".repeat(50) + "\")"))
                .isEqualTo(new Value.Error());
        assertThat(evaluate("regexp(\"((){9999}){9999}\", \"\")")).isEqualTo(new Value.Error());
    }

    @Test
    void nothingOverflowsASmallStack() throws Exception {
        FutureTask<Void> task = new FutureTask<>(ClassAdTest::nestEverything, null);
        new Thread(null, task, "small stack", 384 << 10).start();
        task.get();
    }

    private static void nestEverything() {
        for (String opening :
                List.of("(", "{", "[a=", "-", "f(", "a[", "a?b:", "a||b&&c|d^e&f==g<h+(")) {
            assertThatThrownBy(() -> Expression.parse(opening.repeat(100_000)))
                    .hasMessageContaining("the limit is 100 levels");
        }
        assertThatThrownBy(() -> Expression.parse("a" + ".b".repeat(100_000)))
                .hasMessageContaining("100 levels");
        assertThatThrownBy(() -> Expression.parse(" ".repeat(5 << 20)))
                .hasMessageContaining("too long");
        assertThat(evaluate("1" + "+1".repeat(100_000))).isEqualTo(new Value.Whole(100_001));
        assertThat(evaluate("strcat(".repeat(100) + "1" + ")".repeat(100)))
                .isEqualTo(new Value.Text("1"));
        assertThat(evaluate("regexp(\"^(a|b)*$\", \"" + "ab".repeat(20_000) + "\")").isTrue())
                .isTrue();
        assertThat(
                        evaluate(
                                "[s = \"strcat(eval(s), "
                                        + "(".repeat(90)
                                        + "1"
                                        + ")".repeat(91)
                                        + "\"; t = eval(s)].t"))
                .isEqualTo(new Value.Error());
        ClassAd.Builder chain = ClassAd.builder();
        for (int i = 0; i < 5_000; i++) {
            chain.put("a" + i, Expression.parse("strcat(a" + (i + 1) + ")"));
        }
        assertThat(chain.build().value("a0")).isEqualTo(new Value.Error());
    }
}
