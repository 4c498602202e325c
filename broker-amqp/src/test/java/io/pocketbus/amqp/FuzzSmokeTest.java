package io.pocketbus.amqp;

import io.pocketbus.amqp.http.AtomFuzzer;
import io.pocketbus.amqp.management.ManagementFuzzer;
import io.pocketbus.fuzz.Choices;
import org.junit.jupiter.api.Test;

/** The targets throw on a fault. */
class FuzzSmokeTest {
    @Test
    void seededHttpRequestsFindNoFault() {
        Choices.runSeeded(500, AtomFuzzer::fuzzerTestOneInput);
    }

    @Test
    void seededManagementRequestsFindNoFault() {
        Choices.runSeeded(500, ManagementFuzzer::fuzzerTestOneInput);
    }
}
