package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** A session's lock has expired or was taken away. Accept the session again with a new receiver. */
public final class SessionLockLostException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public SessionLockLostException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public SessionLockLostException(String message, @Nullable Throwable cause) {
        super(message, cause, "com.microsoft:session-lock-lost", false);
    }
}
