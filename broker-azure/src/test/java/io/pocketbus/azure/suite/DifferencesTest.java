package io.pocketbus.azure.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

class DifferencesTest {
    @Test
    void everySkippedTestExists() throws ClassNotFoundException {
        for (String test : Differences.REASONS.keySet()) {
            int dot = test.indexOf('.');
            assertThat(Class.forName("io.pocketbus.behaviour." + test.substring(0, dot))
                            .getDeclaredMethods())
                    .extracting(Method::getName)
                    .contains(test.substring(dot + 1));
        }
    }
}
