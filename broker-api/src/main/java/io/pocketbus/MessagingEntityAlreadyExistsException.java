package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** The name of a new queue, topic, subscription or rule is taken. */
public final class MessagingEntityAlreadyExistsException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public MessagingEntityAlreadyExistsException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public MessagingEntityAlreadyExistsException(String message, @Nullable Throwable cause) {
        super(message, cause, "com.microsoft:entity-already-exists", false);
    }
}
