package io.pocketbus.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The target throws on a fault. Its outcomes show that the inputs still get past the syntax. */
class ExplorerFuzzSmokeTest {
    @Test
    void seededBodiesFindNoFault() {
        assertThat(Choices.runSeeded(3000, ExplorerFuzzer::fuzzerTestOneInput))
                .contains("refused", "POST messages", "POST entities", "PATCH entity", "POST rule", "POST faults");
    }
}
