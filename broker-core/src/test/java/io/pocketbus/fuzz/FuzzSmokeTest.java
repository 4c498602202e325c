package io.pocketbus.fuzz;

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
        Choices.runSeeded(500, ConfigFuzzer::fuzzerTestOneInput);
    }
}
