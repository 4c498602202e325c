package io.pocketbus.test;

import io.pocketbus.core.Pocketbus;
import java.util.function.BooleanSupplier;

/**
 * How assertions look at a namespace.
 *
 * @param bus the namespace
 * @param waits whether they first wait until its consumers are idle
 */
record Viewer(Pocketbus bus, boolean waits) {
    void awaitIdle() {
        if (waits) {
            Waiting.beforeAssertion(bus);
        }
    }

    /** Tells whether an entity exists, which a handler may be about to create. */
    boolean finds(BooleanSupplier exists) {
        if (exists.getAsBoolean()) {
            return true;
        }
        awaitIdle();
        return exists.getAsBoolean();
    }
}
