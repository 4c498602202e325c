package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.runSeeded;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The targets throw on a fault. Their outcomes show that the inputs still get past the syntax. */
class EndpointFuzzSmokeTest {
    @Test
    void seededAdministrationRequestsFindNoFault() {
        assertThat(runSeeded(500, AtomFuzzer::fuzzerTestOneInput)).contains("refused", "PUT", "GET", "DELETE");
    }

    @Test
    void seededManagementRequestsFindNoFault() {
        assertThat(runSeeded(1000, ManagementFuzzer::fuzzerTestOneInput))
                .contains("refused", "add-rule", "schedule-message");
        ManagementFuzzer.fuzzerTearDown();
    }

    @Test
    void seededHeadersAndBatchesFindNoFault() {
        assertThat(runSeeded(1000, RestFuzzer::fuzzerTestOneInput)).contains("refused", "message", "batch");
    }

    @Test
    void seededTokensFindNoFault() {
        assertThat(runSeeded(1000, TokenFuzzer::fuzzerTestOneInput))
                .contains("admitted", "MalformedToken", "InvalidSignature", "ExpiredToken");
    }

    @Test
    void seededCertificateFilesFindNoFault() {
        assertThat(runSeeded(1000, PemFuzzer::fuzzerTestOneInput)).contains("certificate refused", "serves");
    }

    @Test
    void seededAmqpMessagesFindNoFault() throws IOException {
        try {
            assertThat(runSeeded(1000, MessageFuzzer::fuzzerTestOneInput)).contains("rejected", "carried");
        } finally {
            MessageFuzzer.fuzzerTearDown();
        }
    }

    @Test
    void seededSequencesOfFramesFindNoFault() {
        try {
            assertThat(runSeeded(1000, FrameFuzzer::fuzzerTestOneInput)).contains("delivered", "error", "no error");
        } finally {
            FrameFuzzer.fuzzerTearDown();
        }
    }

    @Test
    void seededSocketsFindNoFault() {
        try {
            assertThat(runSeeded(500, SocketFuzzer::fuzzerTestOneInput))
                    .contains("HTTP", "AMQP", "AMQP in a WebSocket", "other");
        } finally {
            SocketFuzzer.fuzzerTearDown();
        }
    }
}
