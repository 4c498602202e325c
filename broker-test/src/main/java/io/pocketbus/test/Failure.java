package io.pocketbus.test;

import io.pocketbus.core.faults.Effect;

/** The transient errors that {@link Faults} can inject. */
public enum Failure {
    /** {@code ServiceBusServerBusyException}, as when Azure throttles. */
    SERVER_BUSY(Effect.SERVER_BUSY),
    /** {@code OperationTimeoutException}. */
    TIMEOUT(Effect.TIMEOUT),
    /** {@code ServiceBusConnectionException}. The locks stay; {@link Faults#dropConnection} takes them too. */
    CONNECTION(Effect.CONNECTION);

    final Effect effect;

    Failure(Effect effect) {
        this.effect = effect;
    }
}
