package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** The connection to the namespace could not be opened, or was lost. */
public final class ServiceBusConnectionException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public ServiceBusConnectionException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public ServiceBusConnectionException(String message, @Nullable Throwable cause) {
        super(message, cause, null, true);
    }
}
