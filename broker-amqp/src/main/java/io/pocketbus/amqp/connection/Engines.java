package io.pocketbus.amqp.connection;

import org.apache.qpid.protonj2.engine.Engine;
import org.apache.qpid.protonj2.engine.EngineFactory;
import org.apache.qpid.protonj2.engine.EngineHandler;
import org.apache.qpid.protonj2.engine.EngineHandlerContext;

/** Makes the protonj2 engine of a connection. */
final class Engines {
    private Engines() {}

    /** An engine that expects SASL would hold a client that skips it to SASL's small frames. */
    static Engine create(boolean skipsSasl) {
        Engine engine = skipsSasl ? EngineFactory.PROTON.createNonSaslEngine() : EngineFactory.PROTON.createEngine();
        engine.pipeline().addLast("end", new EndOfPipeline());
        return engine;
    }

    /**
     * Without this, protonj2 passes a change of state from the end of its pipeline to itself until the stack overflows.
     * It swallows the error, so all that shows is that closing a connection stalls every other for milliseconds.
     */
    private static final class EndOfPipeline implements EngineHandler {
        @Override
        public void handleEngineStateChanged(EngineHandlerContext context) {}
    }
}
