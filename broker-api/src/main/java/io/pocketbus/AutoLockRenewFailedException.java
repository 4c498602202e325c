package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** An automatic lock renewal failed; the cause says why. */
public final class AutoLockRenewFailedException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public AutoLockRenewFailedException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public AutoLockRenewFailedException(String message, @Nullable Throwable cause) {
        super(message, cause, null, false);
    }
}
