package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** The namespace is throttling requests. */
public final class ServiceBusServerBusyException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public ServiceBusServerBusyException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public ServiceBusServerBusyException(String message, @Nullable Throwable cause) {
        super(message, cause, "com.microsoft:server-busy", true);
    }
}
