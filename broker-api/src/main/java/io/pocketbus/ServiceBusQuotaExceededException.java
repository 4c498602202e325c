package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** An entity is full, or another quota of the namespace is used up. */
public final class ServiceBusQuotaExceededException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public ServiceBusQuotaExceededException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public ServiceBusQuotaExceededException(String message, @Nullable Throwable cause) {
        super(message, cause, "amqp:resource-limit-exceeded", false);
    }
}
