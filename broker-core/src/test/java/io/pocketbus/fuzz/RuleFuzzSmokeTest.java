package io.pocketbus.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Keeps the rule targets working between fuzzing runs, on inputs that are the same each time. */
class RuleFuzzSmokeTest {
    @Test
    void seededMutationsOfValidRulesFindNoFault() {
        Random random = new Random(7);
        for (int round = 0; round < 5000; round++) {
            FilterFuzzer.fuzzerTestOneInput(mutate("i*m>l AND NOT s LIKE 'a%' OR g IN(n,'x')", random));
            ActionFuzzer.fuzzerTestOneInput(mutate("SET m=h+y;REMOVE b;SET s=t-k", random));
        }
    }

    @Test
    void everyOperatorAndConversionCopesWithEveryPairOfTypes() {
        Set<String> names = RuleFuzzing.MESSAGE.applicationProperties().keySet();
        for (String left : names) {
            for (String right : names) {
                for (String operator : List.of("=", "<", " LIKE ")) {
                    FilterFuzzer.fuzzerTestOneInput((left + operator + right).getBytes(UTF_8));
                }
                for (String operator :
                        List.of("+", "-", "*", "/", "%", ";SET z=-", ";SET " + left + "=", ";SET " + left + "=''+")) {
                    ActionFuzzer.fuzzerTestOneInput(("SET x=" + left + operator + right).getBytes(UTF_8));
                }
            }
        }
    }

    private static byte[] mutate(String rule, Random random) {
        byte[] data = rule.getBytes(UTF_8);
        for (int changes = random.nextInt(3); changes >= 0; changes--) {
            data[random.nextInt(data.length)] = (byte) random.nextInt(256);
        }
        return data;
    }
}
