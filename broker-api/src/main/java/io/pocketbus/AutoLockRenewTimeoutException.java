package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** Automatic lock renewal stopped because its maximum duration had passed. */
public final class AutoLockRenewTimeoutException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public AutoLockRenewTimeoutException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public AutoLockRenewTimeoutException(String message, @Nullable Throwable cause) {
        super(message, cause, null, false);
    }
}
