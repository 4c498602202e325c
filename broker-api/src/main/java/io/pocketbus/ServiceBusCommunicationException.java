package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** The namespace could not be reached. */
public final class ServiceBusCommunicationException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public ServiceBusCommunicationException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public ServiceBusCommunicationException(String message, @Nullable Throwable cause) {
        super(message, cause, null, true);
    }
}
