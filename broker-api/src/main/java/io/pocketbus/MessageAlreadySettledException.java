package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** The message has already been completed, abandoned, deferred or dead-lettered. */
public final class MessageAlreadySettledException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public MessageAlreadySettledException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public MessageAlreadySettledException(String message, @Nullable Throwable cause) {
        super(message, cause, null, false);
    }
}
