package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** An operation did not finish in time, or no session became available. */
public final class OperationTimeoutException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public OperationTimeoutException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public OperationTimeoutException(String message, @Nullable Throwable cause) {
        super(message, cause, "com.microsoft:timeout", true);
    }
}
