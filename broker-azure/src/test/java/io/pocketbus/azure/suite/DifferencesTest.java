package io.pocketbus.azure.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class DifferencesTest {
    @Test
    void theManualListsExactlyTheTestsThatAreSkipped() throws IOException {
        String page = Files.readString(Path.of("../docs/azure.md"));

        assertThat(Pattern.compile("`(\\w+Test\\.\\w+)`")
                        .matcher(page)
                        .results()
                        .map(match -> match.group(1)))
                .containsExactlyInAnyOrderElementsOf(Differences.REASONS.keySet());
    }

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
