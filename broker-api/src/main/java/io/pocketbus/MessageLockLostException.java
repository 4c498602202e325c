package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** A message's lock has expired or was taken away. Receive the message again rather than retrying. */
public final class MessageLockLostException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public MessageLockLostException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public MessageLockLostException(String message, @Nullable Throwable cause) {
        super(message, cause, "com.microsoft:message-lock-lost", false);
    }
}
