package dev.porthole.sqlguard.internal.contents;

import dev.porthole.core.mask.Kind;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A test that the values of one kind pass.
 *
 * @param chance how often a value of the same form but of no such kind passes too
 */
record Check(Kind kind, double chance, Predicate<String> test) {
    /** So that three values suffice where one in ten passes by chance, and two make a doubt. */
    private static final double SURE = 0.0011;

    private static final double DOUBTFUL = 0.011;
    private static final int FIRST_FEW = 8;

    /** What different values say of their column; null if most fail, or if so many could pass by chance. */
    @Nullable
    Verdict weigh(List<String> values) {
        int passed = 0;
        int failed = 0;
        for (String value : values) {
            if (test.test(value)) {
                passed++;
            } else if (++failed >= passed + FIRST_FEW) {
                return null;
            }
        }
        if (passed <= failed) {
            return null;
        }
        double luck = luck(passed, failed);
        return luck > DOUBTFUL ? null : new Verdict(kind, luck <= SURE);
    }

    /** The binomial chance of so many passes or more. */
    private double luck(int passed, int failed) {
        int count = passed + failed;
        double term = Math.pow(chance, count);
        double sum = term;
        for (int failures = 1; failures <= failed; failures++) {
            term *= (1 - chance) / chance * (count - failures + 1) / failures;
            sum += term;
        }
        return sum;
    }
}
