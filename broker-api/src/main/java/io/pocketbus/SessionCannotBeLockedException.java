package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** Another receiver holds the requested session. */
public final class SessionCannotBeLockedException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public SessionCannotBeLockedException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public SessionCannotBeLockedException(String message, @Nullable Throwable cause) {
        super(message, cause, "com.microsoft:session-cannot-be-locked", true);
    }
}
