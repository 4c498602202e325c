package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** The credentials do not grant the right that the operation needs. */
public final class ServiceBusAuthorizationException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public ServiceBusAuthorizationException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public ServiceBusAuthorizationException(String message, @Nullable Throwable cause) {
        super(message, cause, "amqp:unauthorized-access", true);
    }
}
