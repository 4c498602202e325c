package io.pocketbus.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The targets throw on a fault. */
class FuzzSmokeTest {
    @Test
    void seededConnectionStringsFindNoFault() {
        Choices.runSeeded(1000, ConnectionStringFuzzer::fuzzerTestOneInput);
    }

    @Test
    void seededEntityPathsFindNoFault() {
        Choices.runSeeded(1000, EntityPathFuzzer::fuzzerTestOneInput);
    }

    @Test
    void seededConfigFilesFindNoFault() {
        assertThat(Choices.runSeeded(500, ConfigFuzzer::fuzzerTestOneInput)).contains("refused", "read back");
    }

    @Test
    void seededSelectorsFindNoFault() {
        assertThat(Choices.runSeeded(3000, SelectorFuzzer::fuzzerTestOneInput))
                .contains("refused", "selects", "does not select");
    }

    @Test
    void seededEditsOfStorageFindNoFault() {
        assertThat(Choices.runSeeded(1000, StorageFuzzer::fuzzerTestOneInput))
                .contains("refused by a codec", "decoded", "served");
    }
}
