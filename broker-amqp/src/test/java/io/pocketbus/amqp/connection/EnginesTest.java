package io.pocketbus.amqp.connection;

import static org.assertj.core.api.Assertions.assertThatCode;

import org.apache.qpid.protonj2.engine.Engine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnginesTest {
    /** Shutting an engine down does this, and swallows the error. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void announcingAChangeOfStateDoesNotOverflowTheStack(boolean skipsSasl) {
        Engine engine = Engines.create(skipsSasl);
        engine.start();

        assertThatCode(engine.pipeline().firstContext()::fireEngineStateChanged).doesNotThrowAnyException();
    }
}
