package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** The namespace did not accept the credentials. */
public final class ServiceBusAuthenticationException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public ServiceBusAuthenticationException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public ServiceBusAuthenticationException(String message, @Nullable Throwable cause) {
        super(message, cause, "amqp:unauthorized-access", true);
    }
}
