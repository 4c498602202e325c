package io.pocketbus.core;

import io.pocketbus.ServiceBusException;
import org.jspecify.annotations.Nullable;

/**
 * A namespace's {@linkplain Pocketbus.Builder#storage storage} cannot be opened or written. The message names the cause
 * and the remedy. After a failed write the namespace refuses every call until it is closed and built again.
 */
public final class StorageException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the failure. */
    public StorageException(String message, @Nullable Throwable cause) {
        super(message, cause, "amqp:internal-error", false);
    }
}
