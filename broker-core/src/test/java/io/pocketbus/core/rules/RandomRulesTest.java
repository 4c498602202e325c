package io.pocketbus.core.rules;

import static io.pocketbus.core.rules.Trial.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.core.Rules;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Seeded comparisons with {@link NaiveFilters}. */
class RandomRulesTest {
    private final Random random = new Random(20_270_101);

    @Test
    void randomFiltersComeOutAsTheNaiveEvaluatorSays() {
        Set<String> outcomes = new HashSet<>();
        for (int round = 0; round < 10_000; round++) {
            NaiveFilters naive = new NaiveFilters(random);
            NaiveFilters.Term filter = naive.predicate(3);
            Trial trial = new Trial(naive.message());

            assertThat(trial.outcomeOf(filter.sql()))
                    .as("%s on %s", filter.sql(), trial.message().applicationProperties())
                    .isEqualTo(filter.outcome());
            outcomes.add(filter.outcome());
        }
        assertThat(outcomes).containsExactlyInAnyOrder("true", "false", "unknown", "error");
    }

    @Test
    void likeAgreesWithARegularExpression() {
        for (int round = 0; round < 20_000; round++) {
            String value = randomText("aaab\n");
            String pattern = randomText("aab%%%_\n");

            assertThat(Rules.matches("v LIKE '" + pattern + "'", on("v", value).message()))
                    .as("'%s' LIKE '%s'", value, pattern)
                    .isEqualTo(NaiveFilters.like(value, pattern));
        }
    }

    private String randomText(String alphabet) {
        return random.ints(random.nextInt(7), 0, alphabet.length())
                .mapToObj(i -> alphabet.substring(i, i + 1))
                .collect(Collectors.joining());
    }
}
