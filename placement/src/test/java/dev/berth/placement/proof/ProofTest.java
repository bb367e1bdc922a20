package dev.berth.placement.proof;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;

/** Holds the placer to the oracles on seeded cases. docs/proof.md says how to run more. */
class ProofTest {
    private static final int CASES = Integer.getInteger("proof.cases", 6000);
    private static final int LARGE_CASES = Integer.getInteger("proof.large", 200);
    private static final int CROWDED_CASES = Integer.getInteger("proof.crowded", 1000);
    private static final long FIRST_SEED = Long.getLong("proof.seed", 0);
    private static final Oracle BRUTE_FORCE = new Oracle(BruteForce::fits, BruteForce::splits);

    @Test
    void oneHostWithAwkwardCores() {
        prove(Scale.CORES, CASES / 2, new Properties(BRUTE_FORCE, true));
    }

    @Test
    void oneHostWithNoCoreToSpare() {
        prove("crowded", CrowdedCases::of, CROWDED_CASES, new Properties(BRUTE_FORCE, true));
    }

    @Test
    void oneHostWithAwkwardLinks() {
        prove(Scale.DEVICES, CASES / 4, new Properties(BRUTE_FORCE, true));
    }

    @Test
    void severalHosts() {
        prove(Scale.HOSTS, CASES / 4, new Properties(BRUTE_FORCE, true));
    }

    @Test
    @Tag("slow")
    void oneLargeHost() {
        prove(
                Scale.LARGE_HOST,
                LARGE_CASES / 2,
                new Properties(new Oracle(Choco::fits, BruteForce::splits), false));
    }

    @Test
    @Tag("slow")
    void manyHosts() {
        prove(
                Scale.MANY_HOSTS,
                LARGE_CASES / 2,
                new Properties(new Oracle(BruteForce::fits, Choco::splits), false));
    }

    private static void prove(Scale scale, int count, Properties properties) {
        prove(scale.toString(), seed -> Case.of(seed, scale), count, properties);
    }

    private static void prove(
            String family, LongFunction<Case> cases, int count, Properties properties) {
        Map<String, Integer> outcomes = new TreeMap<>();
        for (long seed = FIRST_SEED; seed < FIRST_SEED + count; seed++) {
            Case given = cases.apply(seed);
            try {
                outcomes.merge(properties.check(given).name(), 1, Integer::sum);
            } catch (Choco.Undecided _) {
                outcomes.merge("undecided", 1, Integer::sum);
            } catch (AssertionError | RuntimeException failure) {
                AssertionError small = shrink(given, failure, properties);
                // A long run should not keep this back until its other tests end.
                System.out.println(small.getMessage());
                throw small;
            }
        }
        System.out.println(family + ": " + outcomes);
        if (count >= 100) {
            // A generator that drifted to one kind of answer would prove little.
            assertThat(outcomes).containsKeys("NOW", "LATER", "NEVER");
            assertThat(outcomes.get("NOW")).isGreaterThan(count / 5);
            assertThat(outcomes.getOrDefault("undecided", 0)).isLessThan(count / 10);
        }
    }

    /** Simplifies the case for as long as it fails in the same way. */
    static AssertionError shrink(Case given, Throwable failure, Properties properties) {
        for (Case simpler : given.simpler()) {
            try {
                properties.check(simpler);
            } catch (AssertionError | RuntimeException other) {
                if (headline(other).equals(headline(failure))) {
                    return shrink(simpler, other, properties);
                }
            }
        }
        return new AssertionError(failure + "\n" + given, failure);
    }

    static String headline(Throwable failure) {
        return failure.toString().lines().findFirst().orElseThrow();
    }
}
